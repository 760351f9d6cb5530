/* One Newton step on nearly independent axes, with the best scores at hand. */
#ifndef NGCA_LAST_STEP_H
#define NGCA_LAST_STEP_H

#include "search/rows.h"

/* The kernel estimates that suit a long climb are noisy with few rows. This
 * step takes the mean of two smooth estimates of each axis's score: the one
 * that fits the subspace, and that of some small Gaussian mixtures. */
void take_last_step(workspace *ws, const rows *y, double *rotation);

#endif
