/* A pool of ridge test functions h(w'y), shared by MIPP and both forms of
 * SNGCA. The sums over rows are in single precision, block by block. */
#ifndef NGCA_TEST_FUNCTIONS_H
#define NGCA_TEST_FUNCTIONS_H

#include <stdbool.h>

#include "methods/subspace.h"

typedef struct {
  ptrdiff_t n;
  int p;
  int size;  /* functions in each family */
  int count; /* functions in all, family by family */
  float *rows, *squares, *scratch;
  double *parameter, *offset, *trend;
  double *directions; /* w, p by count */
  /* Means over the rows: of y h (p by count), h, its derivative, and
   * |y h - grad h|^2. */
  double *moments, *values, *slopes, *energy;
} test_pool;

/* Each family's parameters are evenly spaced, and no lower than `least`. */
test_pool open_pool(workspace *ws, const method_input *in, double least);

/* Fills in the means. `energy` costs extra, so is only found on request. */
void measure_pool(const workspace *ws, test_pool *pool, bool energy);

/* One FastICA step from the measured means. Stores, unless `lengths` is NULL,
 * the length of each mean(y h - grad h), which is the new direction. */
void advance_pool(test_pool *pool, double *lengths);

/* After `steps` FastICA steps, takes each function's linear part off and scales
 * it to unit energy. `moments` is then SNGCA's G, and `gradients` its U. */
void stein_matrices(const workspace *ws, test_pool *pool, int steps,
                    double *gradients);

#endif
