/* The Newton step of the default estimator, on sums that may come from rows in
 * memory or from passes over them.
 *
 * With y the white rows, u = y frame the signal and h(u) its score less the
 * linear part, the step solves mean(z h') = 0 to first order, for z the rest of
 * y. It tilts the frame by B = -mean(z h') A^-1, where A is the mean Jacobian
 * of h, and each row of B has the covariance A^-T mean(h h') A^-1 / n. */
#ifndef NGCA_NEWTON_H
#define NGCA_NEWTON_H

#include "core/workspace.h"

/* Means of y h' (p by d) and of the Jacobian under the rows' weights, and of
 * h h' under their squares. `size` is the effective number of rows. */
typedef struct {
  const double *yh, *slope, *hh;
  double size;
} score_means;

typedef struct {
  int p, d;
  /* p by d: the unit axes, and their last steps. */
  double *frame, *last_step;
  /* For each axis: its expected squared error, the damping of its step, and the
   * share of the last step that was taken. */
  double *error, *damping, *taken;
  /* d by d: the inverse of A, and the covariance of a row of B. */
  double *inverse_slope, *covariance;
  /* The largest damping, and the least share of mean(h^2) that a diagonal entry
   * of A is taken to be. */
  double most_damping, least_slope;
} newton_state;

/* A squared error beyond which a linear step means nothing: 30 degrees. */
#define LARGEST_ERROR 0.25

/* Sets the inverse of A, less `optimism` (or NULL) on its diagonal. */
void invert_slope(workspace *ws, newton_state *s, const score_means *m,
                  const double *optimism);

void set_covariance(workspace *ws, newton_state *s, const score_means *m);

/* Takes one damped step. Each damping follows the secant rule, and changes by a
 * factor of at most `most_growth`. Returns the longest standardised step: its
 * squared length over its axis's expected squared error. */
double newton_step(workspace *ws, newton_state *s, const score_means *m,
                   double most_growth);

#endif
