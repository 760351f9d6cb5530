#include "ffi.h"

#include "sparse/pair_screen.h"
#include "sparse/pursuit.h"

SEXP ffi_screen_pairs(SEXP x, SEXP cumulants, SEXP leads, SEXP keep,
                      SEXP threads) {
  const char *names[] = {"partners", "statistics", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  const int rows = Rf_asInteger(keep);
  const int columns = Rf_asInteger(leads);
  const pair_screen screen = {
      .x = REAL(x),
      .n = Rf_nrows(x),
      .p = Rf_ncols(x),
      .leads = columns,
      .keep = rows,
      .partners = new_matrix_in(result, 0, rows, columns),
      .statistics = new_matrix_in(result, 1, rows, columns)};
  workspace ws = workspace_for(threads);
  screen_pairs(&ws, &screen, REAL(cumulants), REAL(cumulants) + screen.p);
  UNPROTECT(1);
  return result;
}

static set_pursuit pursuit_of(SEXP x, SEXP sets, SEXP index) {
  return (set_pursuit){.x = REAL(x),
                       .n = Rf_nrows(x),
                       .p = Rf_ncols(x),
                       .frequencies = REAL(list_element(index, "frequencies")),
                       .metric = REAL(list_element(index, "metric")),
                       .size = Rf_nrows(sets),
                       .count = Rf_ncols(sets),
                       .sets = INTEGER(sets)};
}

SEXP ffi_climb_sets(SEXP x, SEXP sets, SEXP directions, SEXP scan, SEXP index,
                    SEXP threads) {
  set_pursuit pursuit = pursuit_of(x, sets, index);
  pursuit.scan = REAL(scan);
  pursuit.scan_count = Rf_length(scan) / pursuit.size;
  const char *names[] = {"directions", "values", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *climbed = REAL(SET_VECTOR_ELT(result, 0, Rf_duplicate(directions)));
  workspace ws = workspace_for(threads);
  climb_sets(&ws, &pursuit, climbed, new_vector_in(result, 1, pursuit.count));
  UNPROTECT(1);
  return result;
}

SEXP ffi_extend_sets(SEXP x, SEXP sets, SEXP directions, SEXP index,
                     SEXP threads) {
  const set_pursuit pursuit = pursuit_of(x, sets, index);
  SEXP additions = PROTECT(zero_matrix(2, Rf_ncols(sets)));
  workspace ws = workspace_for(threads);
  extend_sets(&ws, &pursuit, REAL(directions), REAL(additions));
  UNPROTECT(1);
  return additions;
}
