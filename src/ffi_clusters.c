#include "ffi.h"

#include "clusters/em.h"
#include "clusters/kmeans.h"

SEXP ffi_k_means(SEXP y, SEXP k, SEXP tries) {
  workspace ws = workspace_open(1);
  SEXP labels = PROTECT(Rf_allocVector(INTSXP, Rf_nrows(y)));
  k_means(&ws, REAL(y), Rf_nrows(y), Rf_ncols(y), Rf_asInteger(k),
          Rf_asInteger(tries), INTEGER(labels));
  UNPROTECT(1);
  return labels;
}

static double number_in(SEXP list, const char *name) {
  return Rf_asReal(list_element(list, name));
}

static double *copy_in(SEXP list, int slot, SEXP from, const char *name) {
  SET_VECTOR_ELT(list, slot, Rf_duplicate(list_element(from, name)));
  return REAL(VECTOR_ELT(list, slot));
}

/* With `labels`, the parameters in `model` only give their sizes. */
SEXP ffi_t_mixture(SEXP y, SEXP model, SEXP labels, SEXP control) {
  workspace ws = workspace_for(list_element(control, "threads"));
  const int n = Rf_nrows(y);
  const char *names[] = {
      "shares",         "means",   "scatters",   "labels",    "posteriors",
      "log_likelihood", "entropy", "iterations", "converged", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  t_mixture mixture = {.shares = copy_in(result, 0, model, "shares"),
                       .means = copy_in(result, 1, model, "means"),
                       .scatters = copy_in(result, 2, model, "scatters"),
                       .ridge = REAL(list_element(model, "ridge")),
                       .noise = REAL(list_element(model, "noise")),
                       .df = number_in(model, "df"),
                       .pooling = number_in(model, "pooling"),
                       .evening = number_in(model, "evening"),
                       .p = Rf_ncols(y),
                       .k = Rf_length(list_element(model, "shares"))};
  SET_VECTOR_ELT(result, 3, Rf_allocVector(INTSXP, n));
  row_results rows = {.labels = INTEGER(VECTOR_ELT(result, 3))};
  if (Rf_asLogical(list_element(control, "posteriors"))) {
    rows.posteriors = new_matrix_in(result, 4, n, mixture.k);
  }
  if (!Rf_isNull(labels)) {
    start_mixture(&ws, REAL(y), n, INTEGER(labels), &mixture);
  }
  em_result end;
  check_status(run_em(&ws, REAL(y), n, &mixture,
                      (int)number_in(control, "max_iter"),
                      number_in(control, "tolerance"), &rows, &end),
               "the mixture");
  SET_VECTOR_ELT(result, 5, Rf_ScalarReal(end.log_likelihood));
  SET_VECTOR_ELT(result, 6, Rf_ScalarReal(end.entropy));
  SET_VECTOR_ELT(result, 7, Rf_ScalarInteger(end.iterations));
  SET_VECTOR_ELT(result, 8, Rf_ScalarLogical(end.converged));
  UNPROTECT(1);
  return result;
}
