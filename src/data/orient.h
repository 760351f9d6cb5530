/* Axes inside the signal subspace that are as independent as they can be. */
#ifndef NGCA_ORIENT_H
#define NGCA_ORIENT_H

#include <stddef.h>

#include "core/workspace.h"

/* Turns white scores `u` (n by d) in place, a pair of axes at a time, until
 * their marginal characteristic functions are farthest from the Gaussian one.
 * `weights` sum to 1. `rotation` (d by d) gets the whole turn. */
int independent_axes(workspace *ws, ptrdiff_t n, int d, double *u,
                     const double *weights, double *rotation);

#endif
