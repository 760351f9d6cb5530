#include "ffi.h"

#include "methods/cumulant.h"
#include "methods/hessian.h"
#include "methods/imak.h"
#include "methods/mipp.h"
#include "methods/sdp.h"
#include "methods/sngca.h"

static int count_in(SEXP control, const char *name) {
  return Rf_asInteger(list_element(control, name));
}

static double number_in(SEXP control, const char *name) {
  return Rf_asReal(list_element(control, name));
}

/* Reads its settings and fits. */
typedef int method(workspace *ws, const method_input *in, SEXP control,
                   method_output *out);

static SEXP run_method(method *fit, SEXP y, SEXP d, SEXP start, SEXP control) {
  const method_input in = {REAL(y),         optional(start),
                           Rf_nrows(y),     Rf_ncols(y),
                           Rf_asInteger(d), count_in(control, "max_iter")};
  const char *names[] = {"basis",    "values", "iterations",
                         "movement", "extra",  ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  method_output out = {new_matrix_in(result, 0, in.p, in.d),
                       new_vector_in(result, 1, in.p),
                       new_vector_in(result, 4, 2), 1, 0};
  workspace ws = workspace_for(list_element(control, "threads"));
  check_status(fit(&ws, &in, control, &out), "the estimator");
  SET_VECTOR_ELT(result, 2, Rf_ScalarInteger(out.iterations));
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(out.movement));
  UNPROTECT(1);
  return result;
}

static int cumulant(workspace *ws, const method_input *in, SEXP control,
                    method_output *out) {
  return fit_cumulant(ws, in, number_in(control, "tol"), out);
}

static int hessian(workspace *ws, const method_input *in, SEXP control,
                   method_output *out) {
  const hessian_settings settings = {count_in(control, "points"),
                                     number_in(control, "radius"),
                                     number_in(control, "tol")};
  return fit_hessian(ws, in, &settings, out);
}

static int mipp(workspace *ws, const method_input *in, SEXP control,
                method_output *out) {
  return fit_mipp(ws, in, count_in(control, "functions"),
                  number_in(control, "threshold"), out);
}

static int imak(workspace *ws, const method_input *in, SEXP control,
                method_output *out) {
  SEXP widths = list_element(control, "widths");
  const imak_settings settings = {REAL(widths), Rf_length(widths),
                                  count_in(control, "kernels"),
                                  number_in(control, "ridge")};
  return fit_imak(ws, in, &settings, out);
}

static sampling_settings sampling_in(SEXP control) {
  return (sampling_settings){count_in(control, "functions"),
                             count_in(control, "steps"),
                             optional(list_element(control, "colour"))};
}

static int sngca(workspace *ws, const method_input *in, SEXP control,
                 method_output *out) {
  const sampling_settings sampling = sampling_in(control);
  sngca_settings settings = {in->d, count_in(control, "probes"),
                             count_in(control, "solver_steps")};
  return adapt_structure(ws, in, &sampling, solve_sngca_round, &settings, out);
}

static int sdp(workspace *ws, const method_input *in, SEXP control,
               method_output *out) {
  const sampling_settings sampling = sampling_in(control);
  sdp_settings settings = {in->d, count_in(control, "solver_steps"),
                           number_in(control, "delta"), 0, 0};
  const int status =
      adapt_structure(ws, in, &sampling, solve_sdp_round, &settings, out);
  out->extra[0] = settings.lower;
  out->extra[1] = settings.upper;
  return status;
}

#define METHOD_ENTRY(name)                                                     \
  SEXP ffi_##name##_fit(SEXP y, SEXP d, SEXP start, SEXP control) {            \
    return run_method(name, y, d, start, control);                             \
  }
METHOD_ENTRY(cumulant)
METHOD_ENTRY(hessian)
METHOD_ENTRY(mipp)
METHOD_ENTRY(imak)
METHOD_ENTRY(sngca)
METHOD_ENTRY(sdp)
