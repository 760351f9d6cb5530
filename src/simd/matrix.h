/* Matrix products for one precision, in tiles that fill the registers. */
enum {
  /* SSE2 needs a shuffle to splat each factor, so its tile has fewer. */
  T(TILE_VECTORS) = VECTOR_BYTES == 32 ? 2 : 4,
  T(TILE_COLUMNS) = VECTOR_BYTES * VECTOR_REGISTERS == 16 * 16 ? 3 : 6,
  T(DEPTH) = 128,
  T(CROSS_LEFT) = VECTOR_REGISTERS == 32 ? 4 : 3,
  T(CROSS_RIGHT) = VECTOR_REGISTERS == 32 ? 4 : 3,
  T(CROSS_ROWS) = 1024
};

typedef struct {
  const REAL *a, *b;
  REAL *c;
  ptrdiff_t k, lda, b_down, b_across, ldc, rows_left;
  bool add;
} T(panel);

INLINE void T(multiply_tile)(const T(panel) * t, ptrdiff_t column, int vectors,
                             int columns) {
  T(vec) sum[T(TILE_VECTORS)][T(TILE_COLUMNS)];
  UNROLL for (int j = 0; j < columns; j++) {
    UNROLL for (int i = 0; i < vectors; i++) { sum[i][j] = T(splat)(0); }
  }
  const REAL *a = t->a;
  const REAL *b = t->b + column * t->b_across;
  for (ptrdiff_t l = 0; l < t->k; l++, a += t->lda, b += t->b_down) {
    UNROLL for (int j = 0; j < columns; j++) {
      const T(vec) factor = T(splat)(b[j * t->b_across]);
      UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
        sum[i][j] += T(load)(a + i * T(LANES)) * factor;
      }
    }
  }
  const ptrdiff_t left = vectors > 1 ? T(LANES) : t->rows_left;
  const bool add = t->add;
  const ptrdiff_t ldc = t->ldc;
  REAL *c = t->c + column * ldc;
  UNROLL for (int j = 0; j < columns; j++) {
    UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
      REAL *to = c + i * T(LANES) + j * ldc;
      T(store_upto)
      (to, add ? sum[i][j] + T(load_upto)(to, left) : sum[i][j], left);
    }
  }
}

INLINE void T(multiply_panel)(const T(panel) * t, ptrdiff_t n, int vectors) {
  ptrdiff_t j = 0;
  for (; j + T(TILE_COLUMNS) <= n; j += T(TILE_COLUMNS)) {
    T(multiply_tile)(t, j, vectors, T(TILE_COLUMNS));
  }
  for (; j + 2 <= n; j += 2) {
    T(multiply_tile)(t, j, vectors, 2);
  }
  if (j < n) {
    T(multiply_tile)(t, j, vectors, 1);
  }
}

KERNEL MULTIPLY_KERNEL(T(multiply), REAL) {
  const ptrdiff_t tile_rows = (ptrdiff_t)T(TILE_VECTORS) * T(LANES);
  REAL last_rows[T(DEPTH) * T(LANES)];
  for (ptrdiff_t l = 0; l == 0 || l < k; l += T(DEPTH)) {
    T(panel)
    t = {.b = b + l * b_down,
         .k = k - l < T(DEPTH) ? k - l : T(DEPTH),
         .lda = lda,
         .b_down = b_down,
         .b_across = b_across,
         .ldc = ldc,
         .add = add || l > 0};
    for (ptrdiff_t i = 0; i < m;) {
      t.a = a + i + l * lda;
      t.c = c + i;
      t.rows_left = m - i;
      if (t.rows_left >= tile_rows) {
        T(multiply_panel)(&t, n, T(TILE_VECTORS));
        i += tile_rows;
        continue;
      }
      if (t.rows_left < T(LANES)) {
        for (ptrdiff_t j = 0; j < t.k; j++) {
          T(store)
          (last_rows + j * T(LANES), T(load_upto)(t.a + j * lda, t.rows_left));
        }
        t.a = last_rows;
        t.lda = T(LANES);
      }
      T(multiply_panel)(&t, n, 1);
      i += T(LANES);
    }
  }
}

/* Columns past the edge repeat the last one, and their sums are dropped. */
INLINE void T(cross_tile)(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const REAL *a,
                          ptrdiff_t lda, const REAL *b, ptrdiff_t ldb,
                          double *c, ptrdiff_t ldc, int width) {
  const REAL *left[T(CROSS_LEFT)];
  const REAL *right[T(CROSS_RIGHT)];
  T(vec) sum[T(CROSS_LEFT)][T(CROSS_RIGHT)];
  UNROLL for (int i = 0; i < T(CROSS_LEFT); i++) {
    left[i] = a + (i < m ? i : m - 1) * lda;
    UNROLL for (int j = 0; j < width; j++) { sum[i][j] = T(splat)(0); }
  }
  UNROLL for (int j = 0; j < width; j++) {
    right[j] = b + (j < n ? j : n - 1) * ldb;
  }
  ptrdiff_t l = 0;
  for (; l + T(LANES) <= k; l += T(LANES)) {
    UNROLL for (int j = 0; j < width; j++) {
      const T(vec) factor = T(load)(right[j] + l);
      UNROLL for (int i = 0; i < T(CROSS_LEFT); i++) {
        sum[i][j] += T(load)(left[i] + l) * factor;
      }
    }
  }
  REAL totals[T(CROSS_LEFT)][T(CROSS_RIGHT)];
  UNROLL for (int j = 0; j < width; j++) {
    UNROLL for (int i = 0; i < T(CROSS_LEFT); i++) {
      totals[i][j] = T(total)(sum[i][j]);
    }
  }
  for (int j = 0; j < width && j < n; j++) {
    for (int i = 0; i < T(CROSS_LEFT) && i < m; i++) {
      double total = totals[i][j];
      for (ptrdiff_t rest = l; rest < k; rest++) {
        total += left[i][rest] * right[j][rest];
      }
      c[i + j * ldc] += total;
    }
  }
}

/* Separate sums hide the latency of an addition. */
INLINE double T(inner_product)(ptrdiff_t k, const REAL *a, const REAL *b) {
  enum { SUMS = 4, STRIDE = SUMS * T(LANES) };
  T(vec) sum[SUMS] = {{0}};
  ptrdiff_t l = 0;
  for (; l + STRIDE <= k; l += STRIDE) {
    UNROLL for (ptrdiff_t i = 0; i < SUMS; i++) {
      sum[i] += T(load)(a + l + i * T(LANES)) * T(load)(b + l + i * T(LANES));
    }
  }
  for (; l + T(LANES) <= k; l += T(LANES)) {
    sum[0] += T(load)(a + l) * T(load)(b + l);
  }
  double total = T(total)((sum[0] + sum[1]) + (sum[2] + sum[3]));
  for (; l < k; l++) {
    total += a[l] * b[l];
  }
  return total;
}

KERNEL CROSS_KERNEL(T(add_cross), REAL) {
  const bool symmetric = a == b && m == n && lda == ldb;
  for (ptrdiff_t l = 0; l < k; l += T(CROSS_ROWS)) {
    const ptrdiff_t rows = k - l < T(CROSS_ROWS) ? k - l : T(CROSS_ROWS);
    for (ptrdiff_t j = 0; j < n; j += T(CROSS_RIGHT)) {
      for (ptrdiff_t i = symmetric ? j : 0; i < m; i += T(CROSS_LEFT)) {
        const REAL *left = a + l + i * lda;
        const REAL *right = b + l + j * ldb;
        double *to = c + i + j * ldc;
        if (n - j == 1 && m - i == 1) {
          *to += T(inner_product)(rows, left, right);
        } else if (n - j == 1) {
          T(cross_tile)(m - i, 1, rows, left, lda, right, ldb, to, ldc, 1);
        } else if (n - j == 2) {
          T(cross_tile)(m - i, 2, rows, left, lda, right, ldb, to, ldc, 2);
        } else {
          T(cross_tile)
          (m - i, n - j, rows, left, lda, right, ldb, to, ldc, T(CROSS_RIGHT));
        }
      }
    }
  }
  for (ptrdiff_t j = 1; symmetric && j < n; j++) {
    for (ptrdiff_t i = 0; i < j; i++) {
      c[i + j * ldc] = c[j + i * ldc];
    }
  }
}
