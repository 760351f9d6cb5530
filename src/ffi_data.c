#include "ffi_table.h"

#include <math.h>
#include <string.h>

#include "data/sums.h"
#include "simd/kernels.h"

SEXP ffi_column_ranges(SEXP data, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const char *names[] = {"range", "finite", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *ranges = new_matrix_in(result, 0, 2, x.p);
  SET_VECTOR_ELT(result, 1, Rf_allocVector(LGLSXP, x.p));
  column_ranges(&ws, &x, ranges, LOGICAL(VECTOR_ELT(result, 1)));
  UNPROTECT(1);
  return result;
}

SEXP ffi_incomplete_rows(SEXP data) {
  workspace ws = workspace_open(1);
  const table x = table_from(&ws, data);
  SEXP flags = PROTECT(Rf_allocVector(LGLSXP, x.n));
  memset(LOGICAL(flags), 0, sizeof(int) * (size_t)x.n);
  flag_incomplete(&x, LOGICAL(flags));
  UNPROTECT(1);
  return flags;
}

SEXP ffi_column_checksums(SEXP data, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  SEXP sums = PROTECT(Rf_allocVector(REALSXP, x.p));
  column_checksums(&ws, &x, REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP ffi_column_middles(SEXP data) {
  workspace ws = workspace_open(1);
  const table x = table_from(&ws, data);
  SEXP middles = PROTECT(Rf_allocVector(REALSXP, x.p));
  column_middles(&x, REAL(middles));
  UNPROTECT(1);
  return middles;
}

SEXP ffi_map_rows(SEXP data, SEXP center, SEXP map, SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = map_from(&x, center, map);
  SEXP y = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n, to.width));
  map_rows(&ws, &x, &to, REAL(y));
  UNPROTECT(1);
  return y;
}

SEXP ffi_centred_rows(SEXP data, SEXP shift, SEXP factor) {
  workspace ws = workspace_open(1);
  const table x = table_from(&ws, data);
  const affine_map to = {REAL_RO(shift), filled(&ws, x.p, Rf_asReal(factor)),
                         NULL, x.p};
  const char *names[] = {"rows", "mean", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, Rf_allocMatrix(REALSXP, (int)x.n, x.p));
  double *means = new_vector_in(result, 1, x.p);
  centred_rows(&ws, &x, &to, REAL(VECTOR_ELT(result, 0)), means);
  UNPROTECT(1);
  return result;
}

SEXP ffi_cross_rows(SEXP data, SEXP center, SEXP h, SEXP groups, SEXP count,
                    SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = {REAL_RO(center), NULL, NULL, x.p};
  SEXP sums = PROTECT(zero_matrix(x.p, Rf_ncols(h) * Rf_asInteger(count)));
  cross_sums(&ws, &x, &to, REAL_RO(h), Rf_ncols(h),
             Rf_isNull(groups) ? NULL : INTEGER_RO(groups), Rf_asInteger(count),
             REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP ffi_moment_sums(SEXP data, SEXP center, SEXP map, SEXP radial,
                     SEXP threads) {
  workspace ws = workspace_for(threads);
  const table x = table_from(&ws, data);
  const affine_map to = map_from(&x, center, map);
  const char *names[] = {"norms", "sums", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *norms = Rf_asLogical(radial) ? new_vector_in(result, 0, x.n) : NULL;
  moment_sums(&ws, &x, &to, norms,
              new_matrix_in(result, 1, to.width, to.width + 1));
  UNPROTECT(1);
  return result;
}

/* Each column's mean absolute value, with the largest `share` cut down. */
SEXP ffi_winsorised_sizes(SEXP x, SEXP share) {
  workspace ws = workspace_open(1);
  const int n = Rf_nrows(x);
  const int kept = (int)ceil(n * (1 - Rf_asReal(share)));
  double *sizes = TAKE(&ws, double, n);
  SEXP means = PROTECT(Rf_allocVector(REALSXP, Rf_ncols(x)));
  for (R_xlen_t j = 0; j < XLENGTH(means); j++) {
    const double *values = REAL_RO(x) + j * n;
    for (int i = 0; i < n; i++) {
      sizes[i] = fabs(values[i]);
    }
    rPsort(sizes, n, kept - 1);
    double sum = (n - kept) * sizes[kept - 1];
    for (int i = 0; i < kept; i++) {
      sum += sizes[i];
    }
    REAL(means)[j] = sum / n;
  }
  UNPROTECT(1);
  return means;
}

SEXP ffi_row_squares(SEXP u) {
  const int n = Rf_nrows(u);
  SEXP squares = PROTECT(Rf_allocVector(REALSXP, n));
  simd->row_squares(n, Rf_ncols(u), REAL_RO(u), n, REAL(squares));
  UNPROTECT(1);
  return squares;
}
