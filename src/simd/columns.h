/* Kernels on runs of one data column, in double. */

KERNEL bool widen_range(ptrdiff_t n, const double *x, double *range) {
  vec_d low = splat_d(range[0]);
  vec_d high = splat_d(range[1]);
  vec_d zeros = splat_d(0);
  ptrdiff_t i = 0;
  for (; i + LANES_d <= n; i += LANES_d) {
    const vec_d value = load_d(x + i);
    low = min_d(value, low);
    high = max_d(value, high);
    zeros += value * 0;
  }
  double zero = total_d(zeros);
  for (int lane = 0; lane < LANES_d; lane++) {
    range[0] = low[lane] < range[0] ? low[lane] : range[0];
    range[1] = high[lane] > range[1] ? high[lane] : range[1];
  }
  for (; i < n; i++) {
    range[0] = x[i] < range[0] ? x[i] : range[0];
    range[1] = x[i] > range[1] ? x[i] : range[1];
    zero += x[i] * 0;
  }
  return zero == 0;
}

KERNEL void shift_and_scale(ptrdiff_t n, const double *x, double shift,
                            double factor, double *out) {
  for (ptrdiff_t i = 0; i < n; i += LANES_d) {
    store_upto_d(out + i, (load_upto_d(x + i, n - i) - shift) * factor, n - i);
  }
}

KERNEL void round_to_single(ptrdiff_t n, const double *x, double step,
                            float *out) {
  typedef float half_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
  const double rounder = ROUNDER_d * step;
  ptrdiff_t i = 0;
  for (; i + LANES_d <= n; i += LANES_d) {
    const half_vector single = __builtin_convertvector(
        stored_d(load_d(x + i) + rounder) - rounder, half_vector);
    memcpy(out + i, &single, sizeof single);
  }
  for (; i < n; i++) {
    out[i] = (float)(rint(x[i] / step) * step);
  }
}

KERNEL void row_squares(ptrdiff_t n, int p, const double *x, ptrdiff_t ld,
                        double *out) {
  for (ptrdiff_t i = 0; i < n; i += LANES_d) {
    vec_d sum = splat_d(0);
    for (ptrdiff_t j = 0; j < p; j++) {
      const vec_d value = load_upto_d(x + i + j * ld, n - i);
      sum += value * value;
    }
    store_upto_d(out + i, sum, n - i);
  }
}
