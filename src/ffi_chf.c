#include "ffi.h"

#include "chf/criterion.h"
#include "chf/routes.h"

static chf_problem problem_from(workspace *ws, SEXP y, SEXP basis, bool exact) {
  return chf_problem_for(ws, Rf_nrows(y), Rf_ncols(y), Rf_ncols(basis), REAL(y),
                         exact);
}

/* Fills the first three slots of `result`, from a copy of `basis`. */
static chf_point point_in(SEXP result, SEXP basis) {
  const int d = Rf_ncols(basis);
  SET_VECTOR_ELT(result, 0, Rf_duplicate(basis));
  return (chf_point){0, REAL(VECTOR_ELT(result, 0)),
                     new_matrix_in(result, 1, Rf_nrows(basis), d),
                     new_matrix_in(result, 2, d, d)};
}

SEXP ffi_chf_evaluate(SEXP y, SEXP basis, SEXP exact, SEXP threads) {
  workspace ws = workspace_for(threads);
  const chf_problem problem = problem_from(&ws, y, basis, Rf_asLogical(exact));
  const char *names[] = {"basis",     "gradient",       "curvature", "value",
                         "by_signal", "by_square_norm", "by_weight", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  chf_point point = point_in(result, basis);
  const chf_rows rows = {new_matrix_in(result, 4, Rf_nrows(y), problem.d),
                         new_vector_in(result, 5, problem.n),
                         new_vector_in(result, 6, problem.n)};
  chf_evaluate(&ws, &problem, &point, &rows);
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(point.value));
  UNPROTECT(1);
  return result;
}

SEXP ffi_chf_descend(SEXP y, SEXP start, SEXP control) {
  workspace ws = workspace_for(list_element(control, "threads"));
  const chf_problem problem = problem_from(&ws, y, start, false);
  const char *names[] = {"basis",      "gradient",  "curvature", "value",
                         "iterations", "converged", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  chf_point point = point_in(result, start);
  bool converged = false;
  const int steps = chf_descend(
      &ws, &problem, &point, Rf_asInteger(list_element(control, "max_iter")),
      Rf_asReal(list_element(control, "tol")), &converged);
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(point.value));
  SET_VECTOR_ELT(result, 4, Rf_ScalarInteger(steps));
  SET_VECTOR_ELT(result, 5, Rf_ScalarLogical(converged));
  UNPROTECT(1);
  return result;
}

SEXP ffi_chf_moments(SEXP v, SEXP threads) {
  workspace ws = workspace_for(threads);
  const int n = Rf_nrows(v);
  const int d = Rf_ncols(v);
  const char *names[] = {"h", "curvature", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  chf_moments(&ws, n, d, REAL(v), new_matrix_in(result, 0, n, d),
              new_matrix_in(result, 1, d, d));
  UNPROTECT(1);
  return result;
}

SEXP ffi_chf_forces(SEXP y, SEXP v, SEXP threads) {
  workspace ws = workspace_for(threads);
  const chf_problem problem = problem_from(&ws, y, v, false);
  const int n = Rf_nrows(y);
  const char *names[] = {"force", "jacobian", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *force = new_matrix_in(result, 0, n, problem.d);
  double *jacobian = new_matrix_in(result, 1, n, problem.d * problem.d);
  chf_forces(&ws, &problem, REAL(v), force, jacobian);
  UNPROTECT(1);
  return result;
}

SEXP ffi_mean_kernel(SEXP y, SEXP threads) {
  workspace ws = workspace_for(threads);
  return Rf_ScalarReal(mean_kernel(&ws, Rf_nrows(y), Rf_ncols(y), REAL(y)));
}
