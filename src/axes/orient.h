/* Axes inside the signal subspace that are as independent as they can be. */
#ifndef NGCA_ORIENT_H
#define NGCA_ORIENT_H

#include "search/rows.h"

/* Which equations the axes solve, as their errors depend on that. Zeroed by the
 * caller. */
typedef struct {
  /* 1 for an axis that was held while the others turned. */
  double *held;
  /* For each axis, that of its score in the last step; 0 without that step. */
  double *information;
} axes_rule;

/* Fills `rotation` (d by d) with the turn of the first `turnable` white scores
 * that maximises the sum of their estimated negentropies, starting from their
 * own axes. If that would blur the most non-Gaussian of those, it stays one of
 * the axes. Early steps use evenly spaced rows, so the data should fix their
 * order. `dependence` (d by d, zeroed) is as discount_chance() leaves it. */
void orient_axes(workspace *ws, const rows *u, int turnable, double *rotation,
                 double *dependence, axes_rule *rule);

#endif
