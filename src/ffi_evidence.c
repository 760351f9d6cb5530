#include "ffi_table.h"

#include <math.h>

#include "data/margins.h"
#include "search/grow.h"
#include "search/polish.h"

SEXP ffi_basis_evidence(SEXP y, SEXP basis) {
  workspace ws = workspace_open(1);
  const rows whitened = rows_from(&ws, REAL(y), Rf_nrows(y), Rf_ncols(y));
  SEXP evidence = PROTECT(Rf_allocVector(REALSXP, Rf_ncols(basis)));
  for (int k = 0; k < Rf_ncols(basis); k++) {
    REAL(evidence)[k] = evidence_of(&ws, &whitened, REAL(basis), k);
    poll_interrupt();
  }
  UNPROTECT(1);
  return evidence;
}

SEXP ffi_margin_nodes(void) {
  SEXP nodes = PROTECT(Rf_allocVector(REALSXP, NODES));
  for (int node = 0; node < NODES; node++) {
    REAL(nodes)[node] = node_position(node);
  }
  UNPROTECT(1);
  return nodes;
}

SEXP ffi_margin_sums(SEXP data, SEXP center, SEXP map, SEXP log_ratios,
                     SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = map_from(&x, center, map);
  const rows ratios = rows_from(&ws, REAL(log_ratios), NODES, to.width);
  SEXP sums = PROTECT(zero_matrix(SLOPE_SUMS + x.p, to.width));
  margin_sums(&ws, &x, &to, &ratios, REAL(sums));
  UNPROTECT(1);
  return sums;
}

/* For each column, the first of its sums in data/margins.h. */
SEXP ffi_margin_counts(SEXP u) {
  workspace ws = workspace_open(1);
  const ptrdiff_t n = Rf_nrows(u);
  SEXP result = PROTECT(zero_matrix(CURVATURE_SUM, Rf_ncols(u)));
  for (ptrdiff_t j = 0; j < Rf_ncols(u); j++) {
    const workspace_mark mark = ws.top;
    double *sums = REAL(result) + j * CURVATURE_SUM;
    float counts[NODES];
    sums[OFF_GRID_SUM] =
        bin_values(rows_from(&ws, REAL(u) + j * n, n, 1).x, n, counts);
    for (int node = 0; node < NODES; node++) {
      sums[node] = counts[node];
    }
    workspace_release(&ws, mark);
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_ascent_steps(SEXP frame, SEXP gradients, SEXP curvatures) {
  const int q = Rf_nrows(frame);
  SEXP steps = Rf_duplicate(gradients);
  for (ptrdiff_t j = 0; j < Rf_ncols(frame); j++) {
    ascent_step(q, REAL(frame) + j * q, REAL(curvatures)[j], 1,
                REAL(steps) + j * q);
  }
  return steps;
}

SEXP ffi_judge_margins(SEXP counts, SEXP sizes, SEXP q, SEXP shapes_only) {
  workspace ws = workspace_open(1);
  const int k = Rf_ncols(counts);
  const rows binned = rows_from(&ws, REAL(counts), NODES, k);
  const char *names[] = {"evidence", "log_ratios", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *evidence = new_vector_in(result, 0, k);
  double *log_ratios = new_matrix_in(result, 1, NODES, k);
  for (int j = 0; j < k; j++) {
    selection_penalty penalty =
        penalty_for((ptrdiff_t)ceil(REAL(sizes)[j]), Rf_asInteger(q));
    penalty.shapes_only = Rf_asLogical(shapes_only);
    float log_ratio[NODES];
    evidence[j] = judge_many(column_of(&binned, j), &penalty, log_ratio);
    for (int node = 0; node < NODES; node++) {
      *log_ratios++ = log_ratio[node];
    }
  }
  UNPROTECT(1);
  return result;
}
