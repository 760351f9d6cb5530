#include "ffi_table.h"

#include <string.h>

#include "outliers/blame.h"
#include "outliers/isolation.h"
#include "outliers/splits.h"
#include "outliers/spread.h"
#include "outliers/tail_axes.h"

/* A protected list that starts with `count` zeroed vectors of one length, whose
 * data go to `to`. */
static SEXP protected_columns(const char **names, int count, int length,
                              double **to) {
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  for (int slot = 0; slot < count; slot++) {
    to[slot] = new_vector_in(result, slot, length);
  }
  return result;
}

SEXP ffi_column_spreads(SEXP x) {
  workspace ws = workspace_open(1);
  const int n = Rf_nrows(x);
  const char *names[] = {"median",   "step",       "tied", "scale",
                         "skewness", "negentropy", ""};
  double *to[6];
  SEXP result = protected_columns(names, 6, Rf_ncols(x), to);
  for (ptrdiff_t j = 0; j < Rf_ncols(x); j++) {
    poll_interrupt();
    const spread s = column_spread(&ws, REAL_RO(x) + j * n, n);
    to[0][j] = s.median;
    to[1][j] = s.step;
    to[2][j] = s.tied;
    to[3][j] = s.scale;
    to[4][j] = s.skewness;
    to[5][j] = s.negentropy;
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_tail_axes(SEXP y, SEXP start) {
  workspace ws = workspace_open(1);
  SEXP axes = PROTECT(Rf_duplicate(start));
  check_status(tail_axes(&ws, REAL_RO(y), Rf_nrows(y), Rf_ncols(y),
                         Rf_ncols(axes), REAL(axes)),
               "finding the components");
  UNPROTECT(1);
  return axes;
}

SEXP ffi_isolation(SEXP data, SEXP seen, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  SEXP references = list_element(seen, "references");
  const view v = {
      map_from(&x, list_element(seen, "center"), list_element(seen, "map")),
      REAL_RO(list_element(seen, "weights")),
      Rf_asReal(list_element(seen, "short_side")),
      REAL_RO(references),
      Rf_nrows(references),
      Rf_asInteger(list_element(seen, "neighbours"))};
  SEXP distances = PROTECT(Rf_allocVector(REALSXP, x.n));
  isolation(&ws, &x, &v, REAL(distances));
  UNPROTECT(1);
  return distances;
}

SEXP ffi_farthest_columns(SEXP data, SEXP center, SEXP map, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = map_from(&x, center, map);
  const char *names[] = {"column", "square", ""};
  double *out[2];
  SEXP result = protected_columns(names, 2, (int)x.n, out);
  farthest_columns(&ws, &x, &to, out[0], out[1]);
  UNPROTECT(1);
  return result;
}

SEXP ffi_squared_lengths(SEXP data, SEXP center, SEXP map, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = map_from(&x, center, map);
  SEXP squares = PROTECT(Rf_allocVector(REALSXP, x.n));
  squared_lengths(&ws, &x, &to, REAL(squares));
  UNPROTECT(1);
  return squares;
}

SEXP ffi_best_splits(SEXP y, SEXP starts, SEXP noise, SEXP limit) {
  workspace ws = workspace_open(1);
  const split_problem problem = {REAL_RO(y), Rf_nrows(y), Rf_ncols(y),
                                 REAL_RO(noise), Rf_asReal(limit)};
  const char *names[] = {"size", "explained", "mean",       "sd",
                         "last", "first",     "directions", ""};
  double *to[6];
  SEXP result = protected_columns(names, 6, Rf_ncols(starts), to);
  SET_VECTOR_ELT(result, 6, Rf_duplicate(starts));
  double *directions = REAL(VECTOR_ELT(result, 6));
  for (ptrdiff_t j = 0; j < Rf_ncols(starts); j++) {
    poll_interrupt();
    const split s = best_split(&ws, &problem, directions + j * problem.r);
    to[0][j] = s.size;
    to[1][j] = s.explained;
    to[2][j] = s.mean;
    to[3][j] = s.sd;
    to[4][j] = s.last;
    to[5][j] = s.first;
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_blame_variables(SEXP y, SEXP effects, SEXP ordinary, SEXP threads) {
  workspace ws = workspace_for(threads);
  const blame_problem problem = {REAL_RO(y),        Rf_nrows(y),
                                 Rf_nrows(effects), Rf_ncols(y),
                                 REAL_RO(effects),  Rf_asReal(ordinary)};
  SEXP blamed = PROTECT(Rf_allocMatrix(INTSXP, Rf_nrows(y), MOST_BLAMED));
  memset(INTEGER(blamed), 0, sizeof(int) * (size_t)XLENGTH(blamed));
  blame_variables(&ws, &problem, INTEGER(blamed));
  UNPROTECT(1);
  return blamed;
}
