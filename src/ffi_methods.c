#include "ffi.h"

#include "methods/cumulant.h"
#include "methods/hessian.h"
#include "methods/imak.h"
#include "methods/mipp.h"
#include "methods/sdp.h"
#include "methods/sngca.h"
#include "methods/test_functions.h"

static int count_in(SEXP control, const char *name) {
  return Rf_asInteger(list_element(control, name));
}

static double number_in(SEXP control, const char *name) {
  return Rf_asReal(list_element(control, name));
}

static const double *optional(SEXP matrix) {
  return Rf_isNull(matrix) ? NULL : REAL(matrix);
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

static sdp_settings sdp_in(SEXP control, int d) {
  return (sdp_settings){d, count_in(control, "solver_steps"),
                        number_in(control, "delta"), 0, 0};
}

static int sdp(workspace *ws, const method_input *in, SEXP control,
               method_output *out) {
  const sampling_settings sampling = sampling_in(control);
  sdp_settings settings = sdp_in(control, in->d);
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

/* The parts of SNGCA, so that each can be checked alone. */

SEXP ffi_stein_matrices(SEXP y, SEXP size, SEXP steps) {
  const method_input in = {.y = REAL(y), .n = Rf_nrows(y), .p = Rf_ncols(y)};
  workspace ws = workspace_open(1);
  test_pool pool = open_pool(&ws, &in, Rf_asInteger(size), 0.5);
  const char *names[] = {"u", "g", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  pool.moments = new_matrix_in(result, 1, in.p, pool.count);
  adapted_directions(&ws, in.p, 0, NULL, 1, 0, pool.count, pool.directions);
  stein_matrices(&ws, &pool, Rf_asInteger(steps),
                 new_matrix_in(result, 0, in.p, pool.count));
  UNPROTECT(1);
  return result;
}

static stein_system system_of(SEXP u, SEXP g) {
  return (stein_system){REAL(u), REAL(g), Rf_nrows(u), Rf_ncols(u)};
}

SEXP ffi_convex_projection(SEXP u, SEXP g, SEXP probes, SEXP steps) {
  const stein_system system = system_of(u, g);
  workspace ws = workspace_open(1);
  SEXP weights =
      PROTECT(Rf_allocMatrix(REALSXP, system.count, Rf_ncols(probes)));
  check_status(convex_projection(&ws, &system, Rf_ncols(probes), REAL(probes),
                                 Rf_asInteger(steps), REAL(weights)),
               "the convex projection");
  UNPROTECT(1);
  return weights;
}

SEXP ffi_rounding_ellipsoid(SEXP vectors) {
  const int p = Rf_nrows(vectors);
  workspace ws = workspace_open(1);
  SEXP shape = PROTECT(Rf_allocMatrix(REALSXP, p, p));
  check_status(
      rounding_ellipsoid(&ws, p, Rf_ncols(vectors), REAL(vectors), REAL(shape)),
      "the rounding ellipsoid");
  UNPROTECT(1);
  return shape;
}

SEXP ffi_solve_relaxation(SEXP u, SEXP g, SEXP d, SEXP control) {
  const stein_system system = system_of(u, g);
  sdp_settings settings = sdp_in(control, Rf_asInteger(d));
  workspace ws = workspace_open(1);
  const char *names[] = {"projector", "lower", "upper", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  check_status(solve_sdp_round(&ws, &system, NULL, 0, &settings,
                               new_matrix_in(result, 0, system.p, system.p)),
               "the semidefinite relaxation");
  SET_VECTOR_ELT(result, 1, Rf_ScalarReal(settings.lower));
  SET_VECTOR_ELT(result, 2, Rf_ScalarReal(settings.upper));
  UNPROTECT(1);
  return result;
}
