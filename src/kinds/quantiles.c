#include "kinds/quantiles.h"

#include <math.h>

enum { LEAST_MODE_ROWS = 5, STEPS_A_WINDOW = 4, TAIL_LEVELS = 4 };

/* A mode of a smaller share of the rows is part of a tail. */
static const double least_mode_share = 0.008;

/* Gaps up to this share of the central 98% may be due to rounding. */
static const double coarsest_step = 0.025;

/* In standard deviations. A narrow peak borrows less asymmetry than this from
 * the other components. */
static const double least_excess = 0.1;

static double quantile(const quantiles *q, double level) {
  return q->at[(int)fmin(fmax(level * q->n, 0), q->n - 1)];
}

static double span(const quantiles *q, double from, double to) {
  return fabs(quantile(q, to) - quantile(q, from));
}

/* A confidence bound, upper for `side` 1 and lower for -1, on the rows that a
 * window of consecutive quantiles should hold. The root of a count has standard
 * error 1/2. The margin grows with the number of such windows, and is set so
 * that 1 or 2 uniform samples in 100 show a valley. */
static double rows_bound(const quantiles *q, int window, int side) {
  const double z =
      0.7 * sqrt(2 * log((double)q->n / window)) + 0.17 * log(q->size) - 0.15;
  const double root = sqrt(window * q->size / q->n) + side * z / 2;
  return root > 0 ? root * root : 0;
}

static int next_window(int window) { return window + (window + 1) / 2; }

static int step_of(int window) { return (window - 1) / STEPS_A_WINDOW + 1; }

static void raise_to(double *value, double least) {
  *value = *value < least ? least : *value;
}

/* For each quantile, the density that is surely reached `below` and `above`. */
static void bound_modes(const quantiles *q, double finest, double *below,
                        double *above) {
  for (int window = (int)fmax(LEAST_MODE_ROWS, least_mode_share * q->n);
       window <= q->n / 2; window = next_window(window)) {
    const double rows = rows_bound(q, window, -1);
    for (int i = 0; i + window < q->n; i += step_of(window)) {
      const double density = rows / (q->at[i + window] - q->at[i] + finest);
      raise_to(below + i + window, density);
      raise_to(above + i, density);
    }
  }
  for (int i = 1; i < q->n; i++) {
    raise_to(below + i, below[i - 1]);
    raise_to(above + q->n - 1 - i, above[q->n - i]);
  }
}

/* The gaps' mean, weighted by their length, is the step of a lattice, and is
 * next to nothing for a continuous law. */
static double rounding_step(const quantiles *q) {
  double squares = 0;
  for (int i = q->n / 10; i + 1 < q->n - q->n / 10; i++) {
    squares += (q->at[i + 1] - q->at[i]) * (q->at[i + 1] - q->at[i]);
  }
  const double step = squares / (span(q, 0.1, 0.9) + 1e-6);
  return fmin(1.5 * step, coarsest_step * span(q, 0.01, 0.99)) + 1e-3;
}

static double deepest_valley(workspace *ws, const quantiles *q) {
  const double finest = rounding_step(q);
  double *below = TAKE(ws, double, q->n);
  double *above = TAKE(ws, double, q->n);
  bound_modes(q, finest, below, above);
  double depth = 1;
  for (int window = 1; window <= q->n / 2; window = next_window(window)) {
    const double per_row = 1 / rows_bound(q, window, 1);
    const int step = step_of(window);
    for (int i = 0, end = window; end < q->n; i += step, end += step) {
      const double mode = below[i] < above[end] ? below[i] : above[end];
      raise_to(&depth, mode * (q->at[end] - q->at[i] - finest) * per_row);
    }
  }
  return 1 / depth;
}

/* A cluster thins out towards its far side. */
static int rises_to_edge(const quantiles *q, double edge) {
  return span(q, fabs(edge - 0.005), fabs(edge - 0.1)) / 0.095 <
         span(q, fabs(edge - 0.1), fabs(edge - 0.3)) / 0.2;
}

/* Whether the middle is a plain, with no stretch far thinner than its own. */
static int has_flat_middle(const quantiles *q) {
  double widest = 0;
  for (int percent = 10; percent < 86; percent += 2) {
    widest = fmax(widest, span(q, percent / 100.0, (percent + 4) / 100.0));
  }
  return widest / 0.04 < 1.7 * span(q, 0.4, 0.6) / 0.2;
}

double valley_ratio(workspace *ws, const quantiles *q) {
  const int u_shaped =
      rises_to_edge(q, 0) && rises_to_edge(q, 1) && has_flat_middle(q);
  return u_shaped ? 1 : deepest_valley(ws, q);
}

/* Half the span of a binomial standard error on either side of the level. */
static double quantile_error(const quantiles *q, double level) {
  const double reach = sqrt(level * (1 - level) / q->size);
  return span(q, level - reach, level + reach) / 2;
}

asymmetry tail_asymmetry(const quantiles *q) {
  static const double levels[TAIL_LEVELS] = {0.2, 0.1, 0.04, 0.01};
  const double middle_error = 2 * quantile_error(q, 0.5);
  asymmetry clearest = {0, 0};
  for (int k = 0; k < TAIL_LEVELS && levels[k] * q->size >= 3; k++) {
    const double level = levels[k];
    const double excess = fabs(span(q, 0.5, 1 - level) - span(q, level, 0.5));
    const double error =
        hypot(hypot(quantile_error(q, level), quantile_error(q, 1 - level)),
              middle_error);
    const double z = excess / (error + 1e-9);
    if (z > clearest.z && excess > least_excess) {
      clearest = (asymmetry){excess / span(q, level, 1 - level), z};
    }
  }
  return clearest;
}
