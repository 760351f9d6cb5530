#include "core/products.h"

#include <string.h>

#include "simd/kernels.h"

void product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
             const double *b, double *c) {
  simd->multiply_d(m, n, k, a, m, b, 1, k, c, m, false);
}

void tcross_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
                    const double *b, double *c) {
  simd->multiply_d(m, n, k, a, m, b, n, 1, c, m, false);
}

void cross_product(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const double *a,
                   const double *b, double *c) {
  memset(c, 0, sizeof(double) * (size_t)(m * n));
  simd->add_cross_d(m, n, k, a, k, b, k, c, m);
}
