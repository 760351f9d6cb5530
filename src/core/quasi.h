/* A low-discrepancy stand-in for random directions, so that fits use no random
 * numbers. */
#ifndef NGCA_QUASI_H
#define NGCA_QUASI_H

#include <stddef.h>

/* Unit vectors number `first` onwards, as the columns of `out` (p by count). */
void quasi_directions(int p, ptrdiff_t first, ptrdiff_t count, double *out);

#endif
