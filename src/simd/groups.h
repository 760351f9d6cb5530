/* Kernels for mixtures of t laws and for k-means, in double. */

/* For positive normal x, by the series of 2 atanh((x - 1) / (x + 1)). */
INLINE vec_d log_d(vec_d x) {
  const mask_d power = ((mask_d)x - 0x3fe6a09e667f3bcd) >> 52;
  const vec_d near_one = (vec_d)((mask_d)x - power * ((int64_t)1 << 52));
  const vec_d s = (near_one - 1) / (near_one + 1);
  vec_d series = splat_d(0);
  UNROLL for (int odd = 17; odd > 0; odd -= 2) {
    series = series * (s * s) + 2.0 / odd;
  }
  const vec_d whole = (vec_d)(power + (mask_d)splat_d(ROUNDER_d)) - ROUNDER_d;
  return s * series + whole * M_LN2;
}

KERNEL void squared_distances(ptrdiff_t n, int p, const double *x, ptrdiff_t ld,
                              const double *point, double *out) {
  for (ptrdiff_t i = 0; i < n; i += LANES_d) {
    vec_d sum = splat_d(0);
    for (ptrdiff_t j = 0; j < p; j++) {
      const vec_d gap = load_upto_d(x + i + j * ld, n - i) - point[j];
      sum += gap * gap;
    }
    store_upto_d(out + i, sum, n - i);
  }
}

KERNEL void t_posteriors(ptrdiff_t stride, int k, const t_law *laws,
                         double *weights, double *posteriors, double *density,
                         double *entropy) {
  for (ptrdiff_t i = 0; i < stride; i += LANES_d) {
    vec_d top = splat_d(-INFINITY);
    for (ptrdiff_t g = 0, at = i; g < k; g++, at += stride) {
      const t_law law = laws[g];
      const vec_d base = law.offset + load_d(weights + at) * law.rate;
      const vec_d joint = law.constant - law.power * log_d(base);
      store_d(weights + at, 2 * law.power * law.rate / base);
      store_d(posteriors + at, joint);
      top = max_d(top, joint);
    }
    vec_d total = splat_d(0);
    vec_d mean_log = splat_d(0);
    for (ptrdiff_t g = 0, at = i; g < k; g++, at += stride) {
      const vec_d below = load_d(posteriors + at) - top;
      const vec_d ratio = exp_d(below);
      store_d(posteriors + at, ratio);
      total += ratio;
      mean_log += ratio * below;
    }
    const vec_d inverse = 1 / total;
    for (ptrdiff_t g = 0, at = i; g < k; g++, at += stride) {
      const vec_d posterior = load_d(posteriors + at) * inverse;
      store_d(posteriors + at, posterior);
      store_d(weights + at, load_d(weights + at) * posterior);
    }
    const vec_d log_total = log_d(total);
    store_d(density + i, top + log_total);
    store_d(entropy + i, log_total - mean_log * inverse);
  }
}
