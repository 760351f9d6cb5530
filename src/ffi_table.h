/* R's tables and maps, as the passes take them. */
#ifndef NGCA_FFI_TABLE_H
#define NGCA_FFI_TABLE_H

#include "ffi.h"

#include "data/pass.h"

table table_from(workspace *ws, SEXP x);

/* `map` is a matrix, or a vector that stands for a diagonal one. */
affine_map map_from(const table *x, SEXP center, SEXP map);

#endif
