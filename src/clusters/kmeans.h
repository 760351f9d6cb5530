/* k-means, as a source of starts. */
#ifndef NGCA_KMEANS_H
#define NGCA_KMEANS_H

#include "core/workspace.h"

/* Labels the rows of y (n by p) from 1 to k, by the best of `tries` runs. No
 * random numbers are used, so the order of the rows matters. */
void k_means(workspace *ws, const double *y, ptrdiff_t n, int p, int k,
             int tries, int *labels);

#endif
