/* Modes and asymmetry, read off a component's quantiles, which far rows and
 * heavy tails do not disturb. */
#ifndef NGCA_KINDS_QUANTILES_H
#define NGCA_KINDS_QUANTILES_H

#include "core/workspace.h"

/* n even quantiles, as precise as those of `size` independent rows. */
typedef struct {
  const double *at;
  int n;
  double size;
} quantiles;

/* An upper confidence bound on the density in the deepest valley between two
 * modes, over that at the lower of them. It is 1 if chance could explain every
 * valley, and for a U-shaped law such as a sine wave's, whose modes are its
 * edges. */
double valley_ratio(workspace *ws, const quantiles *q);

/* How much longer one tail is than the other, as a share of both together, and
 * that difference in standard errors. */
typedef struct {
  double share, z;
} asymmetry;

asymmetry tail_asymmetry(const quantiles *q);

#endif
