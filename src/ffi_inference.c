#include "ffi.h"

#include "inference/acov.h"
#include "inference/sandwich.h"
#include "inference/turns.h"

SEXP ffi_measure_turns(SEXP scores, SEXP rotation, SEXP rule, SEXP evidence) {
  workspace ws = workspace_open(1);
  const int d = Rf_ncols(scores);
  const rows u = rows_from(&ws, REAL_RO(scores), Rf_nrows(scores), d);
  const rows v = rows_times(&ws, &u, REAL_RO(rotation), d);
  const axes_rule used = {REAL(list_element(rule, "held")),
                          REAL(list_element(rule, "information"))};
  const char *names[] = {
      "scores",           "pull", "share", "variance", "turn_variance",
      "product_variance", "flat", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *parts[7];
  for (int i = 0; i < 7; i++) {
    parts[i] = new_matrix_in(result, i, i == 0 ? SCORE_LENGTH : d, d);
  }
  turn_errors out = {parts[0], parts[1], parts[2], parts[3],
                     parts[4], parts[5], parts[6]};
  measure_turns(&ws, &v, &used, REAL_RO(evidence), &out);
  UNPROTECT(1);
  return result;
}

SEXP ffi_axis_scores(SEXP scores, SEXP components) {
  workspace ws = workspace_open(1);
  const int n = Rf_nrows(components);
  const rows v = rows_from(&ws, REAL_RO(components), n, Rf_ncols(components));
  float *h = TAKE(&ws, float, v.stride);
  SEXP result = zero_matrix(n, v.p);
  double *value = REAL(result);
  for (int j = 0; j < v.p; j++) {
    axis_score(REAL_RO(scores) + (ptrdiff_t)j * SCORE_LENGTH, n,
               column_of(&v, j), h);
    for (int i = 0; i < n; i++) {
      *value++ = h[i];
    }
  }
  return result;
}

SEXP ffi_score_root(SEXP z, SEXP v, SEXP u, SEXP h, SEXP jacobians, SEXP sums) {
  workspace ws = workspace_open(1);
  const score_rows given = {
      Rf_nrows(z),       Rf_ncols(z), Rf_ncols(v), !Rf_isMatrix(jacobians),
      REAL_RO(z),        REAL_RO(v),  REAL_RO(u),  REAL_RO(h),
      REAL_RO(jacobians)};
  const int units = Rf_isNull(sums) ? 0 : Rf_nrows(sums);
  SEXP root = PROTECT(units > 0 ? Rf_duplicate(sums)
                                : zero_matrix(Rf_nrows(z), given.q * given.d));
  score_root(&ws, &given, units, REAL(root));
  UNPROTECT(1);
  return root;
}

SEXP ffi_solve_influence(SEXP jacobian, SEXP influence) {
  workspace ws = workspace_open(1);
  SEXP root = PROTECT(Rf_duplicate(influence));
  solve_influence(&ws, Rf_nrows(root), Rf_ncols(root), REAL_RO(jacobian),
                  REAL(root));
  UNPROTECT(1);
  return root;
}

SEXP ffi_loading_blocks(SEXP root, SEXP loadings) {
  workspace ws = workspace_open(1);
  const int p = Rf_nrows(loadings);
  const int q = Rf_ncols(loadings);
  const int d = Rf_ncols(root) / q;
  SEXP blocks = PROTECT(Rf_alloc3DArray(REALSXP, p, d, d));
  loading_blocks(&ws, Rf_nrows(root), q, d, REAL_RO(root), p, REAL_RO(loadings),
                 REAL(blocks));
  UNPROTECT(1);
  return blocks;
}

SEXP ffi_chf_factor(SEXP moments, SEXP q, SEXP known) {
  workspace ws = workspace_open(1);
  SEXP curvature = list_element(moments, "curvature");
  const criterion_moments m = {Rf_ncols(curvature), REAL_RO(curvature),
                               REAL_RO(list_element(moments, "second")),
                               REAL_RO(list_element(moments, "linear"))};
  SEXP factor = PROTECT(zero_matrix(m.d, m.d));
  chf_factor(&ws, &m, Rf_asInteger(q), Rf_asLogical(known), REAL(factor));
  UNPROTECT(1);
  return factor;
}

SEXP ffi_whitening_covariance(SEXP v, SEXP roots, SEXP signal, SEXP rest) {
  workspace ws = workspace_open(1);
  const whitened_model m = {Rf_nrows(v),    Rf_nrows(signal), Rf_ncols(v),
                            REAL_RO(roots), REAL_RO(signal),  REAL_RO(rest),
                            REAL_RO(v)};
  const int size = Rf_ncols(v) * Rf_ncols(rest);
  SEXP result = PROTECT(zero_matrix(size, size));
  whitening_covariance(&ws, &m, REAL(result));
  UNPROTECT(1);
  return result;
}
