#include "ffi.h"

#include "axes/orient.h"
#include "axes/shape.h"

SEXP ffi_orient(SEXP scores, SEXP turnable, SEXP threads) {
  workspace ws = workspace_for(threads);
  const int d = Rf_ncols(scores);
  const rows u = white_rows(&ws, REAL_RO(scores), Rf_nrows(scores), d);
  const char *names[] = {"rotation",    "dependence", "evidence", "skewness",
                         "information", "held",       ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *rotation = new_matrix_in(result, 0, d, d);
  axes_rule rule = {.information = new_vector_in(result, 4, d),
                    .held = new_vector_in(result, 5, d)};
  orient_axes(&ws, &u, Rf_asInteger(turnable), rotation,
              new_matrix_in(result, 1, d, d), &rule);
  double *evidence = new_vector_in(result, 2, d);
  describe_axes(&ws, REAL_RO(scores), u.n, d, rotation, evidence,
                new_vector_in(result, 3, d));
  UNPROTECT(1);
  return result;
}
