/* With e = exp(-a u^2 / 2), the index of an axis is the sum of squares of
 * mean(u e) and mean(e) - E e, each over its Gaussian variance. Both terms are
 * bounded, so wild rows do not rule. All axes take the fixed-point step
 * w <- mean(y (f(u) - mean(f') u)) at once, where f is the index's slope. */
#include "outliers/tail_axes.h"

#include <math.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

/* The window e is about 2 standard deviations wide. Neither constant matters
 * much: a from 0.2 to 1 ranks real outliers alike. */
static const double DECAY = 0.3;
enum { STEPS = 16 };

/* Replaces u by f(u) - mean(f') u. */
static void index_slopes(int n, double *u, double *e) {
  const double a = DECAY;
  for (int i = 0; i < n; i++) {
    e[i] = -a / 2 * u[i] * u[i];
  }
  simd->exp_d(n, e, e);
  double moments[4] = {0};
  for (int i = 0; i < n; i++) {
    const double once = u[i] * e[i];
    moments[0] += e[i];
    moments[1] += once;
    moments[2] += once * u[i];
    moments[3] += once * u[i] * u[i];
  }
  /* The variances allow for the mean and variance having been estimated. */
  const double cube = pow(1 + a, -3);
  const double odd = moments[1] / n / (pow(1 + 2 * a, -1.5) - cube);
  const double even = (moments[0] / n - 1 / sqrt(1 + a)) /
                      (1 / sqrt(1 + 2 * a) - 1 / (1 + a) - a * a / 2 * cube);
  const double curvature = a / n *
                           (odd * (a * moments[3] - 3 * moments[1]) +
                            even * (a * moments[2] - moments[0]));
  for (int i = 0; i < n; i++) {
    u[i] = e[i] * (odd - a * u[i] * (even + odd * u[i])) - curvature * u[i];
  }
}

int tail_axes(workspace *ws, const double *y, int n, int r, int k,
              double *axes) {
  double *u = TAKE(ws, double, (ptrdiff_t)n *k);
  double *window = TAKE(ws, double, n);
  int status = 0;
  for (int step = 0; step < STEPS && status == 0; step++) {
    poll_interrupt();
    product(n, k, r, y, axes, u);
    for (ptrdiff_t j = 0; j < k; j++) {
      index_slopes(n, u + j * n, window);
    }
    cross_product(r, k, n, y, u, axes);
    status = orthonormalise(ws, r, k, axes);
  }
  return status;
}
