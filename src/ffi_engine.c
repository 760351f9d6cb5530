#include "ffi.h"

#include <string.h>

#include "core/products.h"
#include "core/quasi.h"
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

SEXP ffi_product(SEXP a, SEXP b, SEXP transpose_a) {
  const bool cross = Rf_asLogical(transpose_a);
  const int m = cross ? Rf_ncols(a) : Rf_nrows(a);
  const int n = Rf_ncols(b);
  const int k = Rf_nrows(b);
  if (k != (cross ? Rf_nrows(a) : Rf_ncols(a))) {
    Rf_error("The matrices do not conform.");
  }
  SEXP c = PROTECT(Rf_allocMatrix(REALSXP, m, n));
  if (m > 0 && n > 0) {
    (cross ? cross_product : product)(m, n, k, REAL(a), REAL(b), REAL(c));
  }
  UNPROTECT(1);
  return c;
}

SEXP ffi_quasi_directions(SEXP p, SEXP first, SEXP count) {
  SEXP result =
      PROTECT(Rf_allocMatrix(REALSXP, Rf_asInteger(p), Rf_asInteger(count)));
  quasi_directions(Rf_nrows(result), Rf_asInteger(first), Rf_ncols(result),
                   REAL(result));
  UNPROTECT(1);
  return result;
}
