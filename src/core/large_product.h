/* Products too large for the caches. They are shared among the threads and poll
 * for interrupts, so they are for the main thread. */
#ifndef NGCA_LARGE_PRODUCT_H
#define NGCA_LARGE_PRODUCT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/workspace.h"

/* Entry (i, j) is at i * down + j * across. */
typedef struct {
  const double *values;
  ptrdiff_t down, across;
} strided;

static inline strided transposed(strided a) {
  return (strided){a.values, a.across, a.down};
}

/* Whether a product of these sizes gains from the copies made here. */
bool is_large_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k);

/* c (m by n) += a (m by k) b */
void add_large_product(workspace *ws, ptrdiff_t m, ptrdiff_t n, ptrdiff_t k,
                       strided a, strided b, double *c, ptrdiff_t ldc);

/* The lower triangle of c (m by m) += a a'. The upper one is left undefined. */
void add_large_square(workspace *ws, ptrdiff_t m, ptrdiff_t k, strided a,
                      double *c);

/* Copies the lower triangle of c (m by m) to the upper one. */
void mirror_lower(ptrdiff_t m, double *c);

#endif
