#include "ffi.h"

#include "methods/methods.h"

static SEXP run_method(method *fit, SEXP y, SEXP d, SEXP start, SEXP control) {
  const method_input in = {
      .y = REAL(y),
      .start = optional(start),
      .n = Rf_nrows(y),
      .p = Rf_ncols(y),
      .d = Rf_asInteger(d),
      .max_iter = Rf_asInteger(optional_element(control, "max_iter")),
      .points = Rf_asInteger(optional_element(control, "points")),
      .functions = Rf_asInteger(optional_element(control, "functions")),
      .kernels = Rf_asInteger(optional_element(control, "kernels")),
      .steps = Rf_asInteger(optional_element(control, "steps")),
      .solver_steps = Rf_asInteger(optional_element(control, "solver_steps")),
      .probes = Rf_asInteger(optional_element(control, "probes")),
      .tol = Rf_asReal(optional_element(control, "tol")),
      .radius = Rf_asReal(optional_element(control, "radius")),
      .threshold = Rf_asReal(optional_element(control, "threshold")),
      .ridge = Rf_asReal(optional_element(control, "ridge")),
      .delta = Rf_asReal(optional_element(control, "delta")),
      .widths = optional(optional_element(control, "widths")),
      .width_count = Rf_length(optional_element(control, "widths")),
      .to_working = optional(optional_element(control, "to_working")),
      .to_white = optional(optional_element(control, "to_white"))};
  const char *names[] = {"basis",    "values", "iterations",
                         "movement", "extra",  ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  method_output out = {new_matrix_in(result, 0, in.p, in.d),
                       new_vector_in(result, 1, in.p),
                       new_vector_in(result, 4, 2), 1, 0};
  workspace ws = workspace_for(list_element(control, "threads"));
  fit(&ws, &in, &out);
  SET_VECTOR_ELT(result, 2, Rf_ScalarInteger(out.iterations));
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(out.movement));
  UNPROTECT(1);
  return result;
}

#define METHOD_ENTRY(name)                                                     \
  SEXP ffi_##name##_fit(SEXP y, SEXP d, SEXP start, SEXP control) {            \
    return run_method(fit_##name, y, d, start, control);                       \
  }
METHOD_ENTRY(cumulant)
METHOD_ENTRY(hessian)
METHOD_ENTRY(mipp)
METHOD_ENTRY(imak)
METHOD_ENTRY(sngca)
METHOD_ENTRY(sdp)
