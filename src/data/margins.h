/* The distributions of a few directions over all rows, and their gradients. */
#ifndef NGCA_MARGINS_H
#define NGCA_MARGINS_H

#include "data/pass.h"
#include "search/marginal.h"

/* Where each direction's sums lie: its counts at the nodes, its evidence from
 * rows off the grid, the curvature, and the p sums of (x - center) g. */
enum { OFF_GRID_SUM = NODES, CURVATURE_SUM, SLOPE_SUMS };

/* The directions are the k columns of the map's matrix, and g is the
 * slope of `log_ratios` (NODES by k). Adds to `sums` (SLOPE_SUMS + p by k). */
void margin_sums(workspace *ws, const table *x, const affine_map *map,
                 const rows *log_ratios, double *sums);

/* The evidence of judge_counts() and its log ratio, or of a mild shape diluted
 * with the Gaussian: very many rows show departures milder than any shape. */
double judge_many(const float *counts, const selection_penalty *t,
                  float *log_ratio);

#endif
