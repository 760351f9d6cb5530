/* Evidence that a direction belongs with those already found, because its mean
 * or its spread depends on them. Such a direction can look Gaussian alone. */
#ifndef NGCA_DEPENDENCE_H
#define NGCA_DEPENDENCE_H

#include "search/candidates.h"
#include "search/marginal.h"
#include "search/rows.h"

/* Nonlinear functions of the components found, with mean 0 and variance 1.
 * Those for the mean leave out what a tilt of the components would explain, so
 * that estimation error is never taken for a further dimension. */
typedef struct {
  rows for_mean, for_spread;
  const float *one;
} features;

enum { MAX_FEATURES = 96 };

features features_of(workspace *ws, const rows *found);

/* Adds to the marginal verdict on white `u`, and to its slopes. `scratch` has
 * three columns. */
void add_dependence(const features *f, const float *u,
                    const selection_penalty *t, verdict *v, float *slopes,
                    float *scratch);

/* Offers the directions of z whose mean or variance follows one feature best.
 */
void dependent_directions(workspace *ws, const features *f, const rows *z,
                          candidates *found);

#endif
