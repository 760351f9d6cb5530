/* The centre, scale and shape of one column, safe from wild values. */
#ifndef NGCA_SPREAD_H
#define NGCA_SPREAD_H

#include "core/workspace.h"

typedef struct {
  double median;
  /* The median distance from it of the other values, and the share that lie
   * on it. */
  double step, tied;
  /* These three see no value farther out than a fixed multiple of `step`. The
   * scale is the mean absolute deviation, in Gaussian standard deviations. */
  double scale, skewness, negentropy;
} spread;

spread column_spread(workspace *ws, const double *x, int n);

#endif
