/* Shared by the entry points, the only code that sees R objects. R checks the
 * arguments first. */
#ifndef NGCA_FFI_H
#define NGCA_FFI_H

#define R_NO_REMAP
#include <Rinternals.h>

#include "core/workspace.h"

#define ENTRY(name, count, ...) SEXP ffi_##name(__VA_ARGS__);
#include "entries.h"
#undef ENTRY

/* The named element of a list, which must be there. */
SEXP list_element(SEXP list, const char *name);

/* The same, but R's NULL if it is not. */
SEXP optional_element(SEXP list, const char *name);

/* Opens a workspace with the thread count in `threads`. */
workspace workspace_for(SEXP threads);

/* The numbers in a vector, or NULL for R's. */
const double *optional(SEXP values);

/* A zeroed matrix, which the caller protects. */
SEXP zero_matrix(int rows, int columns);

/* Puts a zeroed matrix or vector in a slot of a protected list. */
double *new_matrix_in(SEXP list, int slot, int rows, int columns);
double *new_vector_in(SEXP list, int slot, R_xlen_t length);

#endif
