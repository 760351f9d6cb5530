#include "ffi.h"

#include <string.h>

#include "inference/region.h"
#include "inference/rivals.h"

static chart chart_of(SEXP basis, SEXP rest) {
  return (chart){REAL_RO(basis), REAL_RO(rest), Rf_nrows(basis),
                 Rf_ncols(basis)};
}

SEXP ffi_tilt_between(SEXP basis, SEXP rest, SEXP other) {
  workspace ws = workspace_open(1);
  const chart at = chart_of(basis, rest);
  SEXP tilt = PROTECT(zero_matrix(at.p - at.d, at.d));
  tilt_between(&ws, &at, REAL_RO(other), REAL(tilt));
  UNPROTECT(1);
  return tilt;
}

SEXP ffi_apply_tilt(SEXP basis, SEXP rest, SEXP tilt) {
  workspace ws = workspace_open(1);
  const chart at = chart_of(basis, rest);
  SEXP moved = PROTECT(zero_matrix(at.p, at.d));
  apply_tilt(&ws, &at, REAL_RO(tilt), REAL(moved));
  UNPROTECT(1);
  return moved;
}

SEXP ffi_ellipsoid_sizes(SEXP tilts, SEXP across, SEXP within) {
  workspace ws = workspace_open(1);
  SEXP sizes = PROTECT(Rf_allocVector(REALSXP, Rf_ncols(tilts)));
  ellipsoid_sizes(&ws, Rf_nrows(across), Rf_nrows(within), REAL_RO(across),
                  REAL_RO(within), Rf_ncols(tilts), REAL_RO(tilts),
                  REAL(sizes));
  UNPROTECT(1);
  return sizes;
}

typedef struct {
  SEXP holds;
  const chart *at;
} r_region;

static bool r_region_holds(void *data, const double *basis) {
  const r_region *region = data;
  SEXP candidate = PROTECT(zero_matrix(region->at->p, region->at->d));
  memcpy(REAL(candidate), basis, sizeof(double) * (size_t)XLENGTH(candidate));
  SEXP call = PROTECT(Rf_lang2(region->holds, candidate));
  const bool held = Rf_asLogical(Rf_eval(call, R_BaseEnv)) == TRUE;
  UNPROTECT(2);
  return held;
}

SEXP ffi_edge_along(SEXP holds, SEXP basis, SEXP rest, SEXP ray, SEXP guess) {
  workspace ws = workspace_open(1);
  const chart at = chart_of(basis, rest);
  r_region region = {holds, &at};
  return Rf_ScalarReal(edge_along(&ws, &at, REAL_RO(ray), Rf_asReal(guess),
                                  r_region_holds, &region));
}

SEXP ffi_row_log_ratios(SEXP u) {
  workspace ws = workspace_open(1);
  const rows scores = rows_from(&ws, REAL_RO(u), Rf_nrows(u), Rf_ncols(u));
  const char *names[] = {"evidence", "rows", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *evidence = new_vector_in(result, 0, scores.p);
  double *ratios = new_matrix_in(result, 1, Rf_nrows(u), scores.p);
  for (int k = 0; k < scores.p; k++) {
    evidence[k] = row_log_ratios(&ws, column_of(&scores, k), scores.n,
                                 ratios + k * scores.n);
  }
  UNPROTECT(1);
  return result;
}
