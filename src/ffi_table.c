#include "ffi_table.h"

static int list_columns(SEXP values, column *out) {
  const ptrdiff_t n = Rf_nrows(values);
  const int count = Rf_isMatrix(values) ? Rf_ncols(values) : 1;
  for (int j = 0; out && j < count; j++) {
    if (TYPEOF(values) == REALSXP) {
      out[j].real = REAL_RO(values) + j * n;
    } else {
      out[j].whole = INTEGER_RO(values) + j * n;
    }
  }
  return count;
}

/* Lists the columns of each part in `out`, unless NULL, and counts them. */
static int list_parts(SEXP parts, column *out) {
  int count = 0;
  for (R_xlen_t i = 0; i < XLENGTH(parts); i++) {
    count += list_columns(VECTOR_ELT(parts, i), out ? out + count : NULL);
  }
  return count;
}

table table_from(workspace *ws, SEXP x) {
  SEXP parts = list_element(x, "parts");
  SEXP rows = list_element(x, "rows");
  SEXP chosen = list_element(x, "columns");
  column *all = TAKE(ws, column, list_parts(parts, NULL));
  list_parts(parts, all);
  const int p = Rf_length(chosen);
  column *columns = TAKE(ws, column, p);
  for (int j = 0; j < p; j++) {
    columns[j] = all[INTEGER_ELT(chosen, j) - 1];
  }
  SEXP covariates = list_element(x, "covariates");
  return (table){.n = Rf_asInteger(list_element(x, "n")),
                 .p = p,
                 .skipped = Rf_asInteger(list_element(x, "skipped")),
                 .columns = columns,
                 .covariates = optional(covariates),
                 .effects = optional(list_element(x, "effects")),
                 .m = Rf_isNull(covariates) ? 0 : Rf_ncols(covariates),
                 .weights = optional(list_element(x, "weights")),
                 .rows = Rf_isNull(rows) ? NULL : INTEGER_RO(rows)};
}

affine_map map_from(const table *x, SEXP center, SEXP map) {
  if (Rf_length(center) != x->p || Rf_nrows(map) != x->p) {
    Rf_error("The map does not conform to the data.");
  }
  if (Rf_isMatrix(map)) {
    return (affine_map){REAL_RO(center), NULL, REAL_RO(map), Rf_ncols(map)};
  }
  return (affine_map){REAL_RO(center), REAL_RO(map), NULL, x->p};
}
