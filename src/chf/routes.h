/* Routes to the Gauss transform: at each point a_i, and for each field of
 * charges c, the sum over j of c_j K(a_i - a_j) and its gradient in a_i, where
 * K(u) = exp(-|u|^2 / 2). Each takes `out`, n by (1 + d) by fields, zeroed. */
#ifndef NGCA_ROUTES_H
#define NGCA_ROUTES_H

#include "core/workspace.h"
#include "simd/gauss_types.h"

typedef struct {
  ptrdiff_t first, end;
} row_range;

static inline row_range nth_block(ptrdiff_t block, ptrdiff_t length,
                                  ptrdiff_t n) {
  const ptrdiff_t end = (block + 1) * length;
  return (row_range){block * length, end < n ? end : n};
}

static inline ptrdiff_t count_blocks(ptrdiff_t length, ptrdiff_t n) {
  return (n + length - 1) / length;
}

/* The part of the transform at `targets` that is due to `sources`. */
void transform_by_pairs(workspace *ws, const point_cloud *cloud,
                        row_range targets, row_range sources, double *out);

/* Takes `rate` times a_i times the value off each gradient in `rows`. */
void finish_gradients(const point_cloud *cloud, row_range rows, double rate,
                      double *out);

/* The mean of K over all pairs of points. */
double mean_kernel(workspace *ws, ptrdiff_t n, int d, const double *points);

/* For d <= 3. K is off by 1e-14 if `exact`, and otherwise by 2e-7. */
void transform_by_grid(workspace *ws, const point_cloud *cloud, bool exact,
                       double *out);

/* For white points: a low-rank K with hermite_rank(d) terms. */
void transform_by_hermite(workspace *ws, const point_cloud *cloud, double *out);
double hermite_rank(int d);

#endif
