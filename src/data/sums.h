/* The passes that whitening and prediction need. y is a mapped row, with k
 * entries. Sums from several tables may be added. */
#ifndef NGCA_SUMS_H
#define NGCA_SUMS_H

#include "data/pass.h"

/* Writes the mapped rows (n by k). */
void map_rows(workspace *ws, const table *x, const affine_map *map,
              double *out);

/* The same for a map with no matrix, less the columns' `means`, and with each
 * row times the root of its weight. */
void centred_rows(workspace *ws, const table *x, const affine_map *map,
                  double *out, double *means);

/* Adds the weighted sums of y y' and of y to `sums` (k by k + 1). Given
 * `norms`, it writes each |y|^2 there, and also weights by 1 / (1 + |y|^2 / (4
 * k)). For white Gaussian rows those radial sums show no direction; tails and
 * skewness do. */
void moment_sums(workspace *ws, const table *x, const affine_map *map,
                 double *norms, double *sums);

/* Adds the sum of y h' to `sums` (k by m), for `h` of size n by m. Unless
 * `groups` is NULL, it has each row's group, and each group has such sums. */
void cross_sums(workspace *ws, const table *x, const affine_map *map,
                const double *h, int m, const int *groups, int group_count,
                double *sums);

#endif
