/* Newton steps on the subspace along an estimated score.
 *
 * A score fitted to the plain projections would learn the noise that the
 * subspace has already fitted, and the two would feed each other. So every row
 * carries a shift that undoes its own pull on the subspace, and the score is
 * fitted and evaluated at these leave-one-out projections. They are blurred by
 * the true error of the subspace, so the score sharpens just as fast as the
 * estimate improves, and the covariance that comes out is honest. */
#ifndef NGCA_REFINE_H
#define NGCA_REFINE_H

#include <stdbool.h>

#include "score/model.h"

typedef struct {
  /* In: an orthonormal start. Out: the unit axes that the model refers to. */
  double *frame;
  /* Out: n times the covariance of the axes' errors along any one direction of
   * the complement, d by d. */
  double *covariance;
  score_model model;
  int iterations;
  bool converged;
} refinement;

void refine_subspace(workspace *ws, const rows *y, int d, int max_iter,
                     refinement *result);

#endif
