/* Splits of white rows into a far group and the rest, along one direction. */
#ifndef NGCA_SPLITS_H
#define NGCA_SPLITS_H

#include "core/workspace.h"

typedef struct {
  const double *y; /* n by r */
  int n, r;
  const double *noise; /* r by r: a covariance to add to that of the rows */
  /* How many of the rest's standard deviations away each member must lie. */
  double limit;
} split_problem;

typedef struct {
  int size; /* 0 if there is no split */
  /* The share of the variance that the split explains. */
  double explained;
  /* The mean, standard deviation and greatest value of the rest, and the least
   * value of the group. */
  double mean, sd, last, first;
} split;

/* Climbs from `direction` to the most significant split near it, and leaves
 * that split's direction there. */
split best_split(workspace *ws, const split_problem *problem,
                 double *direction);

#endif
