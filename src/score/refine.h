/* Newton steps on rows in memory, along a score that is fitted to them.
 *
 * A score fitted to the plain projections would learn the noise that the
 * subspace has already fitted. So it is fitted and evaluated at each row's
 * leave-one-out projection, u + |z|^2 h A^-1 / n. These carry the true error of
 * the subspace, so the score sharpens only as the estimate improves. */
#ifndef NGCA_REFINE_H
#define NGCA_REFINE_H

#include <stdbool.h>

#include "score/model.h"

/* The caller sets the first two, and zeroes the rest. */
typedef struct {
  /* In: an orthonormal start. Out: the unit axes that the model refers to. */
  double *frame;
  /* Out: the covariance of the axes' errors along any one direction of the
   * complement, d by d. */
  double *covariance;
  score_model model;
  int iterations;
  bool converged;
} refinement;

void refine_subspace(workspace *ws, const sample *y, int d, int max_iter,
                     refinement *result);

/* A d by d turn of the axes inside the subspace. An error e in an axis smooths
 * its density over a width e, which would hide a sharp edge. */
double *align_axes(workspace *ws, const sample *s);

#endif
