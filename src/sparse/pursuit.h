/* Projection pursuit on many small sets of variables at once. The index is a
 * quadratic form in the departures of mean cos(a u) and mean sin(a u) from
 * their Gaussian values, at a few frequencies a. */
#ifndef NGCA_SPARSE_PURSUIT_H
#define NGCA_SPARSE_PURSUIT_H

#include <stddef.h>

#include "core/workspace.h"

enum { FREQUENCIES = 4, WAVES = 2 * FREQUENCIES, LARGEST_SET = 16 };

typedef struct {
  const double *x; /* n by p, standardised */
  ptrdiff_t n, p;
  const double *frequencies;
  const double *metric; /* WAVES by WAVES, cosines first */
  int size;             /* variables in each set */
  ptrdiff_t count;      /* sets */
  const int *sets;      /* size by count, counted from 1 */
  const double *scan;   /* size by scan_count directions */
  int scan_count;
} set_pursuit;

/* A set's direction is a unit vector in the Gram-Schmidt frame of its
 * variables, so it keeps its meaning when a variable is appended. */

/* Moves each direction (size by count) uphill, and gives its index. If there is
 * a scan, the climb starts at the best of that instead. */
void climb_sets(workspace *ws, const set_pursuit *pursuit, double *directions,
                double *values);

/* For each set, the two variables (from 1; 0 for none) with the largest score
 * statistics for joining it. */
void extend_sets(workspace *ws, const set_pursuit *pursuit,
                 const double *directions, double *additions);

#endif
