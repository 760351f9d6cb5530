/* The Gauss transform: at each point a_i, and for each field of charges c,
 * the sum over j of c_j K(a_i - a_j) and its gradient in a_i, where
 * K(u) = exp(-|u|^2 / 2). Results are n by (1 + d) by fields. */
#ifndef NGCA_TRANSFORM_H
#define NGCA_TRANSFORM_H

#include "core/workspace.h"
#include "simd/gauss_types.h"

/* By the cheapest route. Unless `exact`, the time is linear in n for any d. */
double *gauss_transform(workspace *ws, const point_cloud *cloud, bool exact);

#endif
