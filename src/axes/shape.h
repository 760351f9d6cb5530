/* What the order and the signs of the axes go by. */
#ifndef NGCA_AXES_SHAPE_H
#define NGCA_AXES_SHAPE_H

#include "core/workspace.h"

/* The marginal evidence and the mean cube of each column of u `rotation`. The
 * scores u (n by d) are in double, so that exact symmetry shows as 0. */
void describe_axes(workspace *ws, const double *u, ptrdiff_t n, int d,
                   const double *rotation, double *evidence, double *skewness);

#endif
