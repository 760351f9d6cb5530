/* Sums of products of rows with later rows. */
#include "ffi.h"

#include "simd/kernels.h"

enum { PHASES = 12 };

/* Each column's sums at lags 0 to `lags`. With the column followed by zeros,
 * one matrix product gives c[i, j], the sum over t of v[PHASES t + i] v[PHASES
 * t + j], and lag k is the sum of c[j + k, j]. */
SEXP ffi_lag_products(SEXP u, SEXP lags) {
  workspace ws = workspace_open(1);
  const ptrdiff_t n = Rf_nrows(u);
  const int count = Rf_asInteger(lags) + 1;
  const ptrdiff_t height = padded(count + PHASES);
  float *v = TAKE(&ws, float, n + height);
  float *c = TAKE(&ws, float, height *PHASES);
  SEXP result = PROTECT(zero_matrix(count, Rf_ncols(u)));
  for (ptrdiff_t column = 0; column < Rf_ncols(u); column++) {
    const double *values = REAL_RO(u) + column * n;
    double *sums = REAL(result) + column * count;
    for (ptrdiff_t i = 0; i < n; i++) {
      v[i] = (float)values[i];
    }
    simd->multiply_f(height, PHASES, (n + PHASES - 1) / PHASES, v, PHASES, v,
                     PHASES, 1, c, height, false);
    for (ptrdiff_t j = 0; j < PHASES; j++) {
      for (int k = 0; k < count; k++) {
        sums[k] += c[j + k + j * height];
      }
    }
  }
  UNPROTECT(1);
  return result;
}

/* The sum of y[t] y[t + 1]'. */
SEXP ffi_lag_one_products(SEXP y) {
  const int n = Rf_nrows(y);
  const int p = Rf_ncols(y);
  SEXP sums = zero_matrix(p, p);
  simd->add_cross_d(p, p, n - 1, REAL_RO(y), n, REAL_RO(y) + 1, n, REAL(sums),
                    p);
  return sums;
}
