/* How much each pair of axes depends on each other. */
#ifndef NGCA_AXES_DEPENDENCE_H
#define NGCA_AXES_DEPENDENCE_H

#include <stdbool.h>

#include "search/rows.h"

/* For each pair of the white axes y `rotation`, the sum of squared correlations
 * between the first's orthonormalised u, cos u, sin u, cos 2u and sin 2u and
 * the second's, all capped at 3. When small, it is about twice the mutual
 * information. */
void measure_dependence(workspace *ws, const rows *y, const double *rotation,
                        double *dependence);

/* Sets to 0 what chance could explain, and returns whether the pairs look
 * independent on average, with few exceptions. */
bool discount_chance(const rows *y, double *dependence);

#endif
