#include "data/orient.h"

#include <R_ext/Constants.h>
#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

enum { TRIAL_TURNS = 6, SEARCH_SWEEPS = 2, MOST_SWEEPS = 200 };
static const double FREQUENCY = 0.8;
static const double TRIAL_STEP = M_PI / 2 / TRIAL_TURNS;
static const double SETTLED_ANGLE = 1e-7;
static const double MOST_ROW_VISITS = 2e8;

typedef struct {
  ptrdiff_t n;
  double *a, *b;
  const double *weights;
} plane;

typedef struct {
  double value, slope, curvature;
} contrast;

/* The squared departures of both axes after a turn, each over its variance for
 * Gaussian scores, and their derivatives in the angle. */
static contrast contrast_at(const plane *pair, double angle) {
  contrast total = {0, 0, 0};
  for (int axis = 0; axis < 2; axis++) {
    double sums[TURN_HARMONICS][TURN_SUMS];
    simd->turning_waves(pair->n, pair->a, pair->b, pair->weights,
                        angle + axis * M_PI / 2, FREQUENCY, sums);
    for (int k = 0; k < TURN_HARMONICS; k++) {
      const double t2 = pow((k + 1) * FREQUENCY, 2);
      const double variance = 1 - exp(-t2) * (1 + t2 + t2 * t2 / 2);
      const double gap[] = {sums[k][0] - exp(-t2 / 2), sums[k][1]};
      const double *rate = sums[k] + 2;
      total.value += dot(2, gap, gap) / variance;
      total.slope += 2 * dot(2, gap, rate) / variance;
      total.curvature +=
          2 * (dot(2, rate, rate) + dot(2, gap, sums[k] + 4)) / variance;
    }
  }
  return total;
}

static double uphill_step(contrast at) {
  const double longest = TRIAL_STEP / 2;
  if (fabs(at.slope) < 1e-13) {
    return 0;
  }
  return fabs(at.slope) < -at.curvature * longest ? -at.slope / at.curvature
                                                  : copysign(longest, at.slope);
}

static double best_turn(const plane *pair, int trials) {
  double best = -INFINITY;
  double turn = 0;
  for (int trial = 0; trial < trials; trial++) {
    const double angle = remainder(trial * TRIAL_STEP, M_PI / 2);
    const contrast at = contrast_at(pair, angle);
    const double step = uphill_step(at);
    const double peak = at.value + step * (at.slope + step * at.curvature / 2);
    if (peak > best) {
      best = peak;
      turn = angle + step;
    }
  }
  return turn;
}

static void turn_columns(ptrdiff_t n, double *a, double *b, double angle) {
  const double along = cos(angle);
  const double across = sin(angle);
  for (ptrdiff_t i = 0; i < n; i++) {
    const double first = a[i];
    a[i] = along * first + across * b[i];
    b[i] = along * b[i] - across * first;
  }
}

/* Starts from axes that the scores fix, so that the local maximum reached does
 * not depend on the basis that came in. */
static int radial_axes(workspace *ws, ptrdiff_t n, int d, double *u,
                       const double *weights, double *rotation) {
  double *roots = TAKE(ws, double, n);
  double *copy = TAKE(ws, double, n *d);
  simd->row_squares(n, d, u, n, roots);
  for (ptrdiff_t i = 0; i < n; i++) {
    roots[i] = sqrt(weights[i] / (d + roots[i]));
  }
  for (ptrdiff_t j = 0; j < d; j++) {
    simd->times_d(n, u + j * n, roots, copy + j * n);
  }
  cross_product(d, d, n, copy, copy, rotation);
  const int status = symmetric_eigen(ws, d, rotation, TAKE(ws, double, d));
  memcpy(copy, u, sizeof(double) * (size_t)(n * d));
  product(n, d, d, copy, rotation, u);
  return status;
}

int independent_axes(workspace *ws, ptrdiff_t n, int d, double *u,
                     const double *weights, double *rotation) {
  const int status = radial_axes(ws, n, d, u, weights, rotation);
  const double affordable = MOST_ROW_VISITS / ((double)n * d * d);
  const int sweeps = (int)fmin(MOST_SWEEPS, fmax(affordable, 1));
  const int searches = affordable > 4 * TRIAL_TURNS ? SEARCH_SWEEPS : 0;
  double largest = INFINITY;
  for (int sweep = 0; sweep < sweeps && largest > SETTLED_ANGLE; sweep++) {
    largest = 0;
    for (ptrdiff_t j = 1; j < d; j++) {
      poll_interrupt();
      for (ptrdiff_t i = 0; i < j; i++) {
        const plane pair = {n, u + i * n, u + j * n, weights};
        const double angle =
            best_turn(&pair, sweep < searches ? TRIAL_TURNS : 1);
        turn_columns(n, pair.a, pair.b, angle);
        turn_columns(d, rotation + i * d, rotation + j * d, angle);
        largest = fmax(largest, fabs(angle));
      }
    }
  }
  return status;
}
