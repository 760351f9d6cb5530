#include "ffi.h"

#include <string.h>

#include "score/newton.h"
#include "score/refine.h"

/* Terms cross to R with their parameters packed, and R/est-efficient-score.R
 * names the parts. */

static SEXP term_to_list(const term *t) {
  const char *names[] = {"kind", "axes", "pieces", "parameters", "weights", ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(list, 0, Rf_ScalarInteger((int)t->kind + 1));
  SET_VECTOR_ELT(list, 2, Rf_ScalarInteger(t->pieces));
  double *axes = new_vector_in(list, 1, t->k);
  double *parameters = new_vector_in(list, 3, t->length);
  double *weights = new_vector_in(list, 4, t->k);
  for (int j = 0; j < t->k; j++) {
    axes[j] = t->axes[j] + 1;
    weights[j] = t->weights[j];
  }
  for (ptrdiff_t i = 0; i < t->length; i++) {
    parameters[i] = t->parameters[i];
  }
  UNPROTECT(1);
  return list;
}

static term term_from_list(workspace *ws, SEXP list) {
  SEXP axes = list_element(list, "axes");
  SEXP parameters = list_element(list, "parameters");
  const int kind = Rf_asInteger(list_element(list, "kind")) - 1;
  const term t =
      new_term(ws, (term_kind)kind, Rf_length(axes),
               Rf_asInteger(list_element(list, "pieces")), XLENGTH(parameters));
  for (int j = 0; j < t.k; j++) {
    t.axes[j] = (int)REAL(axes)[j] - 1;
    t.weights[j] = REAL(list_element(list, "weights"))[j];
  }
  for (ptrdiff_t i = 0; i < t.length; i++) {
    t.parameters[i] = (float)REAL(parameters)[i];
  }
  return t;
}

static SEXP model_to_list(const score_model *model) {
  const int d = model->d;
  const char *names[] = {"terms", "linear", ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  SEXP terms = SET_VECTOR_ELT(list, 0, Rf_allocVector(VECSXP, model->count));
  for (int t = 0; t < model->count; t++) {
    SET_VECTOR_ELT(terms, t, term_to_list(model->terms + t));
  }
  memcpy(new_matrix_in(list, 1, d + 1, d), model->linear,
         sizeof(double) * (size_t)(d + 1) * (size_t)d);
  UNPROTECT(1);
  return list;
}

static score_model model_from_list(workspace *ws, SEXP list) {
  SEXP terms = list_element(list, "terms");
  SEXP linear = list_element(list, "linear");
  const score_model model = {TAKE(ws, term, XLENGTH(terms)), Rf_length(terms),
                             Rf_ncols(linear), REAL(linear)};
  for (int t = 0; t < model.count; t++) {
    model.terms[t] = term_from_list(ws, VECTOR_ELT(terms, t));
  }
  return model;
}

static sample sample_from(workspace *ws, SEXP u, SEXP weights,
                          const double *error_variance) {
  const rows values = rows_from(ws, REAL(u), Rf_nrows(u), Rf_ncols(u));
  return sample_of(ws, &values, optional(weights), error_variance);
}

SEXP ffi_fit_score(SEXP u, SEXP weights, SEXP error_variance, SEXP mixtures) {
  workspace ws = workspace_open(1);
  const sample s = sample_from(&ws, u, weights, REAL(error_variance));
  const score_model model = fit_model(&ws, &s, Rf_asLogical(mixtures));
  return model_to_list(&model);
}

SEXP ffi_score_values(SEXP score, SEXP u, SEXP weights) {
  workspace ws = workspace_open(1);
  const score_model model = model_from_list(&ws, score);
  const int d = model.d;
  const sample s = sample_from(&ws, u, weights, TAKE(&ws, double, d));
  const field h = evaluate_model(&ws, &model, &s);
  const char *names[] = {"value", "slope", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *value = new_matrix_in(result, 0, Rf_nrows(u), d);
  for (int j = 0; j < d; j++) {
    for (ptrdiff_t i = 0; i < s.u.n; i++) {
      *value++ = column_of(&h.values, j)[i];
    }
  }
  memcpy(new_matrix_in(result, 1, d, d), h.slope,
         sizeof(double) * (size_t)d * (size_t)d);
  UNPROTECT(1);
  return result;
}

SEXP ffi_score_jacobians(SEXP score, SEXP u, SEXP diagonal) {
  workspace ws = workspace_open(1);
  const score_model model = model_from_list(&ws, score);
  const int n = Rf_nrows(u);
  const int d = model.d;
  const bool slopes_only = Rf_asLogical(diagonal);
  const sample s = sample_from(&ws, u, R_NilValue, TAKE(&ws, double, d));
  SEXP result = PROTECT(slopes_only ? Rf_allocMatrix(REALSXP, n, d)
                                    : Rf_alloc3DArray(REALSXP, n, d, d));
  model_jacobians(&ws, &model, &s, slopes_only, REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_align_axes(SEXP u, SEXP weights, SEXP error_variance) {
  workspace ws = workspace_open(1);
  const sample s = sample_from(&ws, u, weights, REAL(error_variance));
  const double *turn = align_axes(&ws, &s);
  SEXP result = zero_matrix(s.u.p, s.u.p);
  memcpy(REAL(result), turn, sizeof(double) * (size_t)XLENGTH(result));
  return result;
}

SEXP ffi_refine(SEXP y, SEXP weights, SEXP start, SEXP max_iter) {
  workspace ws = workspace_open(1);
  const int d = Rf_ncols(start);
  const rows white = white_rows(&ws, REAL(y), Rf_nrows(y), Rf_ncols(y));
  const sample whitened = sample_of(&ws, &white, optional(weights), NULL);
  const char *names[] = {"frame",      "covariance", "score",
                         "iterations", "converged",  ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  refinement fit = {.frame =
                        REAL(SET_VECTOR_ELT(result, 0, Rf_duplicate(start))),
                    .covariance = new_matrix_in(result, 1, d, d)};
  refine_subspace(&ws, &whitened, d, Rf_asInteger(max_iter), &fit);
  SET_VECTOR_ELT(result, 2, model_to_list(&fit.model));
  SET_VECTOR_ELT(result, 3, Rf_ScalarInteger(fit.iterations));
  SET_VECTOR_ELT(result, 4, Rf_ScalarLogical(fit.converged));
  UNPROTECT(1);
  return result;
}

static double *numbers(SEXP list, const char *name) {
  return REAL(list_element(list, name));
}

/* Returns a copy of `before`, moved by one step. Passes take whole steps, along
 * a score from other rows, whose square can be many times its slope while an
 * edge is out of focus. */
SEXP ffi_newton_step(SEXP before, SEXP sums, SEXP most_growth) {
  workspace ws = workspace_open(1);
  SEXP after = PROTECT(Rf_duplicate(before));
  SEXP frame = list_element(after, "frame");
  const int d = Rf_ncols(frame);
  newton_state s = {.p = Rf_nrows(frame),
                    .d = d,
                    .frame = REAL(frame),
                    .taken = TAKE(&ws, double, d),
                    .inverse_slope = TAKE(&ws, double, (ptrdiff_t)d *d),
                    .most_damping = 1,
                    .least_slope = 0.05,
                    .last_step = numbers(after, "last_step"),
                    .error = numbers(after, "error"),
                    .damping = numbers(after, "damping"),
                    .covariance = numbers(after, "covariance")};
  const score_means means = {numbers(sums, "yh"), numbers(sums, "slope"),
                             numbers(sums, "hh"), *numbers(sums, "size")};
  invert_slope(&ws, &s, &means, NULL);
  *numbers(after, "longest") =
      newton_step(&ws, &s, &means, Rf_asReal(most_growth));
  UNPROTECT(1);
  return after;
}
