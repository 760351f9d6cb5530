#include "ffi.h"

#include <string.h>

static SEXP find_element(SEXP list, const char *name, int required) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  if (required) {
    Rf_error("The element `%s` is missing.", name);
  }
  return R_NilValue;
}

SEXP list_element(SEXP list, const char *name) {
  return find_element(list, name, TRUE);
}

SEXP optional_element(SEXP list, const char *name) {
  return find_element(list, name, FALSE);
}

workspace workspace_for(SEXP threads) {
  return workspace_open(Rf_asInteger(threads));
}

const double *optional(SEXP values) {
  return Rf_isNull(values) ? NULL : REAL_RO(values);
}

static SEXP zeroed(SEXP values) {
  memset(REAL(values), 0, sizeof(double) * (size_t)XLENGTH(values));
  return values;
}

SEXP zero_matrix(int rows, int columns) {
  return zeroed(Rf_allocMatrix(REALSXP, rows, columns));
}

double *new_matrix_in(SEXP list, int slot, int rows, int columns) {
  return REAL(SET_VECTOR_ELT(list, slot, zero_matrix(rows, columns)));
}

double *new_vector_in(SEXP list, int slot, R_xlen_t length) {
  return REAL(
      SET_VECTOR_ELT(list, slot, zeroed(Rf_allocVector(REALSXP, length))));
}
