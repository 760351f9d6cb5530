/* The characteristic function of one axis of a plane, as the axis turns. */

KERNEL void turning_waves(ptrdiff_t n, const double *a, const double *b,
                          const double *weights, double angle, double frequency,
                          double sums[TURN_HARMONICS][TURN_SUMS]) {
  const double along = cos(angle);
  const double across = sin(angle);
  vec_d totals[TURN_HARMONICS][TURN_SUMS] = {{{0}}};
  for (ptrdiff_t i = 0; i < n; i += LANES_d) {
    const vec_d first = load_upto_d(a + i, n - i) * frequency;
    const vec_d second = load_upto_d(b + i, n - i) * frequency;
    const vec_d phase = first * along + second * across;
    const vec_d speed = second * along - first * across;
    vec_d sine;
    vec_d cosine;
    sincos_d(phase, &sine, &cosine);
    vec_d real = load_upto_d(weights + i, n - i);
    vec_d imaginary = splat_d(0);
    UNROLL for (int k = 0; k < TURN_HARMONICS; k++) {
      const vec_d turned = real * cosine - imaginary * sine;
      imaginary = real * sine + imaginary * cosine;
      real = turned;
      const vec_d rate = speed * (double)(k + 1);
      const vec_d bend = phase * (double)(k + 1);
      totals[k][0] += real;
      totals[k][1] += imaginary;
      totals[k][2] -= rate * imaginary;
      totals[k][3] += rate * real;
      totals[k][4] += bend * imaginary - rate * rate * real;
      totals[k][5] -= bend * real + rate * rate * imaginary;
    }
  }
  for (int k = 0; k < TURN_HARMONICS; k++) {
    for (int j = 0; j < TURN_SUMS; j++) {
      sums[k][j] = total_d(totals[k][j]);
    }
  }
}
