#include "ffi.h"

#include <math.h>
#include <string.h>

#include "core/lanczos.h"
#include "core/large_product.h"
#include "core/linalg.h"
#include "core/products.h"
#include "core/quasi.h"
#include "core/tridiagonal.h"
#include "simd/kernels.h"

SEXP ffi_kernel_variants(void) {
  const kernel_set *variants[MAX_VARIANTS];
  const int count = available_kernels(variants);
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (int i = 0; i < count; i++) {
    SET_STRING_ELT(names, i, Rf_mkChar(variants[i]->name));
  }
  UNPROTECT(1);
  return names;
}

SEXP ffi_use_kernels(SEXP name) {
  const kernel_set *variants[MAX_VARIANTS];
  const int count = available_kernels(variants);
  const char *previous = simd->name;
  for (int i = 0; i < count; i++) {
    if (strcmp(variants[i]->name, CHAR(Rf_asChar(name))) == 0) {
      simd = variants[i];
      return Rf_mkString(previous);
    }
  }
  Rf_error("This machine has no such kernels.");
}

SEXP ffi_forbid_threads(void) {
  forbid_threads();
  return R_NilValue;
}

static strided as_strided(SEXP a) {
  return (strided){REAL_RO(a), 1, Rf_nrows(a)};
}

/* a a', for `a` of size m by k. */
static SEXP large_square(int m, int k, strided a, SEXP threads) {
  workspace ws = workspace_for(threads);
  SEXP c = PROTECT(zero_matrix(m, m));
  add_large_square(&ws, m, k, a, REAL(c));
  mirror_lower(m, REAL(c));
  UNPROTECT(1);
  return c;
}

SEXP ffi_row_gram(SEXP a, SEXP threads) {
  return large_square(Rf_nrows(a), Rf_ncols(a), as_strided(a), threads);
}

SEXP ffi_product(SEXP a, SEXP b, SEXP transpose_a, SEXP threads) {
  const bool cross = Rf_asLogical(transpose_a);
  const int m = cross ? Rf_ncols(a) : Rf_nrows(a);
  const int n = Rf_ncols(b);
  const int k = Rf_nrows(b);
  if (k != (cross ? Rf_nrows(a) : Rf_ncols(a))) {
    Rf_error("The matrices do not conform.");
  }
  const bool large = is_large_product(m, n, k);
  const strided left = cross ? transposed(as_strided(a)) : as_strided(a);
  if (large && cross && a == b) {
    return large_square(m, k, left, threads);
  }
  SEXP c = PROTECT(large ? zero_matrix(m, n) : Rf_allocMatrix(REALSXP, m, n));
  if (large) {
    workspace ws = workspace_for(threads);
    add_large_product(&ws, m, n, k, left, as_strided(b), REAL(c), m);
  } else if (m > 0 && n > 0) {
    (cross ? cross_product : product)(m, n, k, REAL(a), REAL(b), REAL(c));
  }
  UNPROTECT(1);
  return c;
}

SEXP ffi_leading_eigen(SEXP a, SEXP count, SEXP threads) {
  workspace ws = workspace_for(threads);
  const int n = Rf_nrows(a);
  const int k = Rf_asInteger(count);
  const ptrdiff_t cells = (ptrdiff_t)n * n;
  const double *entries = REAL_RO(a);
  double range[2] = {0, 0};
  if (!simd->widen_range(cells, entries, range)) {
    Rf_error("The matrix is not finite.");
  }
  /* The solvers square the entries. */
  const double size = fmax(-range[0], range[1]);
  const double unit = size > 1e50 || size < 1e-50 ? fmax(size, 1e-300) : 1;
  if (unit != 1) {
    double *scaled = TAKE(&ws, double, cells);
    add_multiple(cells, 1 / unit, entries, scaled);
    entries = scaled;
  }
  const char *names[] = {"values", "vectors", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *values = new_vector_in(result, 0, k);
  double *vectors = new_matrix_in(result, 1, n, k);
  if (!lanczos_eigen(&ws, n, k, entries, values, vectors)) {
    check_status(reduced_eigen(&ws, n, k, entries, values, vectors),
                 "finding eigenvectors");
  }
  scale_values(k, unit, values);
  UNPROTECT(1);
  return result;
}

SEXP ffi_quasi_directions(SEXP p, SEXP first, SEXP count) {
  SEXP result =
      PROTECT(Rf_allocMatrix(REALSXP, Rf_asInteger(p), Rf_asInteger(count)));
  quasi_directions(Rf_nrows(result), Rf_asInteger(first), Rf_ncols(result),
                   REAL(result));
  UNPROTECT(1);
  return result;
}
