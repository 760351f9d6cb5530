/* A symmetric matrix times a vector. Memory sets the pace, so each entry of the
 * lower triangle is read once, and serves its row and its column. */
enum { SYMMETRIC_COLUMNS = VECTOR_REGISTERS / 4 };

/* The share of the first `width` columns, and of the rows that mirror them. */
INLINE void symmetric_strip(ptrdiff_t n, const double *a, ptrdiff_t lda,
                            const double *x, double *y, int width) {
  vec_d sums[SYMMETRIC_COLUMNS];
  vec_d factors[SYMMETRIC_COLUMNS];
  UNROLL for (int j = 0; j < width; j++) {
    sums[j] = splat_d(0);
    factors[j] = splat_d(x[j]);
  }
  const ptrdiff_t first = width + (n - width) % LANES_d;
  for (ptrdiff_t i = first; i < n; i += LANES_d) {
    const vec_d along = load_d(x + i);
    vec_d sum = load_d(y + i);
    UNROLL for (int j = 0; j < width; j++) {
      const vec_d entries = load_d(a + i + j * lda);
      sums[j] += entries * along;
      sum += entries * factors[j];
    }
    store_d(y + i, sum);
  }
  UNROLL for (int j = 0; j < width; j++) {
    const double *column = a + j * lda;
    double total = total_d(sums[j]) + column[j] * x[j];
    for (ptrdiff_t i = j + 1; i < first; i++) {
      total += column[i] * x[i];
      y[i] += column[i] * x[j];
    }
    y[j] += total;
  }
}

KERNEL void symmetric_times(ptrdiff_t n, const double *a, ptrdiff_t lda,
                            const double *x, double *y) {
  memset(y, 0, sizeof(double) * (size_t)n);
  ptrdiff_t j = 0;
  for (; j + SYMMETRIC_COLUMNS <= n; j += SYMMETRIC_COLUMNS) {
    symmetric_strip(n - j, a + j + j * lda, lda, x + j, y + j,
                    SYMMETRIC_COLUMNS);
  }
  for (; j < n; j++) {
    symmetric_strip(n - j, a + j + j * lda, lda, x + j, y + j, 1);
  }
}
