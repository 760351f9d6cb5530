#include "ffi.h"

#include <string.h>

SEXP list_element(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  Rf_error("The element `%s` is missing.", name);
}

workspace workspace_for(SEXP threads) {
  return workspace_open(Rf_asInteger(threads));
}

static double *zeroed_in(SEXP list, int slot, SEXP values) {
  SET_VECTOR_ELT(list, slot, values);
  double *entries = REAL(values);
  for (R_xlen_t i = 0, n = XLENGTH(values); i < n; i++) {
    entries[i] = 0;
  }
  return entries;
}

double *new_matrix_in(SEXP list, int slot, int rows, int columns) {
  return zeroed_in(list, slot, Rf_allocMatrix(REALSXP, rows, columns));
}

double *new_vector_in(SEXP list, int slot, R_xlen_t length) {
  return zeroed_in(list, slot, Rf_allocVector(REALSXP, length));
}

void check_status(int status, const char *task) {
  if (status != 0) {
    Rf_error("Numerical failure in %s (code %d).", task, status);
  }
}
