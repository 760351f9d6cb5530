#include "ffi.h"

#include <string.h>

#include "search/block.h"
#include "search/grow.h"
#include "search/marginal.h"

SEXP ffi_search(SEXP y, SEXP known, SEXP d, SEXP stop_at_noise, SEXP cutoffs,
                SEXP control) {
  workspace ws = workspace_for(list_element(control, "threads"));
  const int p = Rf_ncols(y);
  const rows whitened = white_rows(&ws, REAL(y), Rf_nrows(y), p);
  const search_plan plan = {
      REAL(cutoffs), Rf_asReal(list_element(control, "effort")),
      Rf_ncols(known), Rf_asInteger(d), Rf_asLogical(stop_at_noise)};
  double *basis = TAKE(&ws, double, (ptrdiff_t)p *p);
  double *evidence = TAKE(&ws, double, p);
  for (R_xlen_t i = 0; i < XLENGTH(known); i++) {
    basis[i] = REAL(known)[i];
  }
  const int count = grow_subspace(&ws, &whitened, &plan, basis, evidence);
  const char *names[] = {"basis", "evidence", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  memcpy(new_matrix_in(result, 0, p, count), basis,
         sizeof(double) * (size_t)p * (size_t)count);
  memcpy(new_vector_in(result, 1, count), evidence,
         sizeof(double) * (size_t)count);
  UNPROTECT(1);
  return result;
}

SEXP ffi_is_crowded(SEXP y) {
  workspace ws = workspace_open(1);
  const rows whitened = white_rows(&ws, REAL_RO(y), Rf_nrows(y), Rf_ncols(y));
  return Rf_ScalarLogical(is_crowded(&ws, &whitened));
}

SEXP ffi_marginal_evidence(SEXP u) {
  workspace ws = workspace_open(1);
  const int n = Rf_nrows(u);
  const selection_penalty none = penalty_for(n, 1);
  SEXP result = PROTECT(Rf_allocVector(REALSXP, Rf_ncols(u)));
  for (R_xlen_t j = 0; j < XLENGTH(result); j++) {
    const workspace_mark mark = ws.top;
    const rows column = rows_from(&ws, REAL(u) + j * n, n, 1);
    REAL(result)[j] = judge_marginal(column.x, &none, NULL).evidence;
    workspace_release(&ws, mark);
  }
  UNPROTECT(1);
  return result;
}
