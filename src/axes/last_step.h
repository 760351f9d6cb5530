/* One Newton step on nearly independent axes, with the best scores at hand. */
#ifndef NGCA_LAST_STEP_H
#define NGCA_LAST_STEP_H

#include "search/rows.h"

/* The kernel estimates that suit a long climb are noisy with few rows. This
 * step takes the mean of two smooth estimates of each axis's score: the one
 * that fits the subspace, and that of some small Gaussian mixtures.
 * `information` gets their mean squares. */
void take_last_step(workspace *ws, const rows *y, double *rotation,
                    double *information);

/* A pair with informations a and b turns by weights[0] times the mean of the
 * first's score times the second axis, less weights[1] times the converse. */
void last_step_weights(double a, double b, double *weights);

#endif
