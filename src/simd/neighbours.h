/* Kernels for distances to the nearest of a few reference rows. */

KERNEL void temper(ptrdiff_t n, const double *z, float weight, float short_side,
                   float *out) {
  /* Beyond this a square would overflow. */
  const vec_d most = splat_d(1e18);
  for (ptrdiff_t i = 0; i < n; i += LANES_f) {
    double part[LANES_f];
    for (int at = 0; at < LANES_f; at += LANES_d) {
      const ptrdiff_t left = n - i - at;
      const vec_d value = left > 0 ? load_upto_d(z + i + at, left) : splat_d(0);
      store_d(part + at, min_d(max_d(value, -most), most));
    }
    vec_f x = splat_f(0);
    UNROLL for (int lane = 0; lane < LANES_f; lane++) {
      x[lane] = (float)part[lane];
    }
    const vec_f size = CHOOSE(x < 0, -short_side * x, x);
    const vec_f square = 1 + size * size;
    const vec_f bent = weight * log_f(size + square * inverse_root_f(square));
    store_f(out + i, CHOOSE(x < 0, -bent, bent));
  }
}

/* The sum of the k least of d is the greatest value of k t - sum max(t - d, 0),
 * reached when k of them lie below t. So bisection replaces a sort, and its
 * error in t counts only to second order. */
INLINE vec_f sum_of_least(const vec_f *d, int count, int k, vec_f high) {
  enum { BISECTIONS = 14 };
  vec_f low = splat_f(0);
  for (int step = 0; step < BISECTIONS; step++) {
    const vec_f middle = (low + high) / 2;
    mask_f below = {0};
    for (int j = 0; j < count; j++) {
      below -= d[j] < middle;
    }
    low = CHOOSE(below < k, middle, low);
    high = CHOOSE(below < k, high, middle);
  }
  vec_f sum = high * (float)k;
  for (int j = 0; j < count; j++) {
    sum -= max_f(high - d[j], splat_f(0));
  }
  return sum;
}

KERNEL void neighbour_distances(ptrdiff_t n, int q, const float *x,
                                ptrdiff_t ld, const float *references,
                                int count, int k, float *out) {
  enum { TILE = 8 };
  vec_f d[MAX_REFERENCES];
  for (ptrdiff_t i = 0; i < n; i += LANES_f) {
    for (int first = 0; first < count; first += TILE) {
      vec_f sums[TILE] = {{0}};
      for (ptrdiff_t j = 0; j < q; j++) {
        const vec_f value = load_f(x + i + j * ld);
        UNROLL for (int t = 0; t < TILE; t++) {
          const vec_f gap = value - references[first + t + j * MAX_REFERENCES];
          sums[t] += gap * gap;
        }
      }
      UNROLL for (int t = 0; t < TILE; t++) {
        d[first + t] = sums[t] * inverse_root_f(sums[t] + 1e-20F);
      }
    }
    vec_f nearest = d[0];
    vec_f farthest = d[0];
    for (int j = 1; j < count; j++) {
      nearest = min_f(nearest, d[j]);
      farthest = max_f(farthest, d[j]);
    }
    const vec_f sum = sum_of_least(d, count, k + 1, farthest) - nearest;
    store_f(out + i, max_f(sum, splat_f(0)) / (float)k);
  }
}
