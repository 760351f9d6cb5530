/* Euclidean projections that the convex solvers need. */
#ifndef NGCA_SIMPLEX_H
#define NGCA_SIMPLEX_H

#include <stddef.h>

/* Replaces `a` by what is left after taking off its projection on the l1 ball:
 * its entries clipped to a common level. */
void beyond_l1_ball(ptrdiff_t n, double radius, double *a);

/* Projects on the vectors with entries from 0 to 1 that sum to `total`. */
void project_on_capped_simplex(int n, double total, double *a);

#endif
