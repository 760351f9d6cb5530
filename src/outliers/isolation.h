/* Passes that see rows through a view: robustly standardised coordinates. */
#ifndef NGCA_ISOLATION_H
#define NGCA_ISOLATION_H

#include "data/pass.h"

typedef struct {
  affine_map map;
  const double *weights; /* one for each coordinate */
  double short_side;     /* the factor for negative coordinates */
  /* `count` mapped rows, at most MAX_REFERENCES and more than `neighbours`. */
  const double *references;
  int count, neighbours;
} view;

/* Each row's mean distance to its nearest references, on the weighted asinh
 * scale. The very nearest is passed over, as it may be the row itself. */
void isolation(workspace *ws, const table *x, const view *v, double *out);

/* For each row, which mapped coordinate is largest in size, counted from 1,
 * and its square. */
void farthest_columns(workspace *ws, const table *x, const affine_map *map,
                      double *which, double *square);

/* The squared length of each mapped row. */
void squared_lengths(workspace *ws, const table *x, const affine_map *map,
                     double *out);

#endif
