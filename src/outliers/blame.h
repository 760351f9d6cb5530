/* The few variables that account for each row's Mahalanobis distance. */
#ifndef NGCA_BLAME_H
#define NGCA_BLAME_H

#include "core/workspace.h"

enum { MOST_BLAMED = 3 };

typedef struct {
  const double *y; /* n by r: white rows */
  ptrdiff_t n;
  int p, r;
  /* p by r: the unit direction in which each variable moves a white row. */
  const double *effects;
  /* A squared length that needs no further variable. */
  double ordinary;
} blame_problem;

/* Picks the variable whose correction would shorten the row most, and then
 * others in turn. `out` (n by MOST_BLAMED, zeroed) counts them from 1. */
void blame_variables(workspace *ws, const blame_problem *problem, int *out);

#endif
