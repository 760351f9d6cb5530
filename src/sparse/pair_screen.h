/* Screens pairs of variables by their third and fourth cumulants. */
#ifndef NGCA_PAIR_SCREEN_H
#define NGCA_PAIR_SCREEN_H

#include <stddef.h>

#include "core/workspace.h"

typedef struct {
  const double *x; /* n by p, standardised */
  ptrdiff_t n, p;
  ptrdiff_t leads; /* the first columns, each paired with all later ones */
  int keep;        /* partners to keep for each of them */
  /* keep by leads, best first and zero at the start: the partner, counted from
   * 1, and the pair's statistic, which is about chi-squared on 9 degrees of
   * freedom for Gaussian data. */
  double *partners, *statistics;
} pair_screen;

/* `third` and `fourth` are the columns' own cumulants. */
void screen_pairs(workspace *ws, const pair_screen *screen, const double *third,
                  const double *fourth);

#endif
