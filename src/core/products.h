/* Products of packed column-major matrices. They run on the vector kernels
 * rather than BLAS: the reference BLAS is tens of times slower, and these are
 * safe inside tasks. Each result is m by n, with inner dimension k. */
#ifndef NGCA_PRODUCTS_H
#define NGCA_PRODUCTS_H

#include <stddef.h>

/* c = a b */
void product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
             const double *b, double *c);

/* c = a b' */
void tcross_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
                    const double *b, double *c);

/* c = a' b */
void cross_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
                   const double *b, double *c);

#endif
