/* An estimate of the signal's score, less the Gaussian's: on each axis a
 * weighted sum of terms, with no linear part. */
#ifndef NGCA_MODEL_H
#define NGCA_MODEL_H

#include <stdbool.h>

#include "score/term.h"

/* With more axes than this, the fit takes shortcuts that keep it near n d^2. */
enum { FEW_AXES = 8 };

typedef struct {
  term *terms;
  int count, d;
  /* (d + 1) by d: what is subtracted, as coefficients of (u, 1). */
  double *linear;
} score_model;

/* Gaussian `mixtures` are the slow part. */
score_model fit_model(workspace *ws, const sample *s, bool mixtures);
field evaluate_model(workspace *ws, const score_model *model, const sample *s);

/* Each row's Jacobian, with d h_l / d u_j in column j + d l of the packed
 * `jacobians`; or if `diagonal`, only d h_l / d u_l, in column l. */
void model_jacobians(workspace *ws, const score_model *model, const sample *s,
                     bool diagonal, double *jacobians);

/* By how much the model's fit flatters its mean slope along each axis. */
double *model_optimism(workspace *ws, const score_model *model);

#endif
