#include "search/entropy.h"

#include <math.h>
#include <string.h>

#include "core/nonnegative.h"
#include "search/marginal.h"
#include "search/rows.h"

/* Cell k is centred on node k, so that a row is shared among three nodes by a
 * quadratic spline and the contrast has a continuous gradient. */
static const float ORIGIN = NODES / 2.0F;

/* In nodes. Kernels are cut at 3.5 widths. */
static const float kernel_width[KERNEL_WIDTHS] = {0.8F, 1.6F, 3, 5.5F, 10};
enum { REACH = 35, FRAMED = NODES + 2 * REACH };

/* These were chosen on Bach and Jordan's sources, where halving or doubling any
 * of them changes the error by about 1% or less. */
static const double LIFT_ROWS = 0.4;
static const double OPTIMISM_CHARGE = 1.5;
static const double RIDGE = 0.1;
static const double LEAST_WEIGHT = 0.5;

typedef struct {
  float taps[2 * REACH + 1];
  int reach;
} kernel;

static kernel kernels[KERNEL_WIDTHS];

/* log cosh u, less its Gaussian mean. */
static float log_cosh[NODES];

static void build_kernels(void) {
  for (int s = 0; s < KERNEL_WIDTHS; s++) {
    kernels[s].reach = (int)ceilf(3.5F * kernel_width[s]);
    gaussian_taps(kernel_width[s], kernels[s].reach, kernels[s].taps);
  }
  for (int node = 0; node < NODES; node++) {
    log_cosh[node] = (float)(log(cosh(node_position(node))) - 0.374567);
  }
}

axis_contrast *new_contrasts(workspace *ws, int count) {
  if (kernels[0].reach == 0) {
    build_kernels();
  }
  return TAKE(ws, axis_contrast, count);
}

void bin_axis(axis_contrast *axis, const float *u, ptrdiff_t n) {
  simd->fill_histogram(n, u, ORIGIN, &axis->cells);
  axis->n = (double)n;
}

/* The share of the rows at each node, with REACH zeros on either side. */
static void spline_shares(const axis_contrast *axis, float *framed) {
  const histogram *cells = &axis->cells;
  const float each = (float)(1 / axis->n);
  float *shares = framed + REACH;
  memset(framed, 0, sizeof(float) * FRAMED);
  add_scaled(NODES, each / 2, cells->count, shares - 1);
  add_scaled(NODES, -each, cells->first, shares - 1);
  add_scaled(NODES, each / 2, cells->second, shares - 1);
  add_scaled(NODES, each / 2, cells->count, shares);
  add_scaled(NODES, each, cells->first, shares);
  add_scaled(NODES, -each, cells->second, shares);
  add_scaled(NODES, each / 2, cells->second, shares + 1);
}

/* The density is lifted by what a part of a row would give, which quiets the
 * slope where rows are scarce. */
static float lift_of(const axis_contrast *axis, int s) {
  return (float)(LIFT_ROWS * kernels[s].taps[kernels[s].reach] / axis->n);
}

/* The negative entropy at width s, up to a constant, and its `derivative` in
 * each share. */
static double negative_entropy(const axis_contrast *axis, const float *framed,
                               int s, float *derivative) {
  const kernel *k = kernels + s;
  const float lift = lift_of(axis, s);
  float logs[FRAMED] = {0};
  smooth_nodes(framed + REACH, k->taps, k->reach, logs + REACH);
  const double value = simd->lifted_logs(logs + REACH, lift, logs + REACH);
  smooth_nodes(logs + REACH, k->taps, k->reach, derivative);
  return value;
}

/* Rows off the grid have no slope. */
static void add_differences(const float *derivative, double weight,
                            float *slope) {
  const float factor = (float)(weight * NODES_PER_UNIT);
  add_scaled(NODES - 2, factor, derivative + 1, slope + 1);
  add_scaled(NODES - 2, -factor, derivative, slope + 1);
}

static double mean_log_cosh(const float *framed) {
  double mean = 0;
  simd->add_cross_f(1, 1, NODES, log_cosh, 0, framed + REACH, 0, &mean, 1);
  return mean;
}

double contrast_of(const axis_contrast *axis, float *slope) {
  float framed[FRAMED];
  float derivative[NODES];
  double value = 0;
  spline_shares(axis, framed);
  memset(slope, 0, sizeof(float) * NODES);
  if (axis->tails != 0) {
    add_differences(log_cosh, axis->tails, slope);
    return axis->tails * mean_log_cosh(framed);
  }
  for (int s = 0; s < KERNEL_WIDTHS; s++) {
    if (axis->weights[s] > 0) {
      value += axis->weights[s] * negative_entropy(axis, framed, s, derivative);
      add_differences(derivative, axis->weights[s], slope);
    }
  }
  return value;
}

/* The mean of dg / du. It is taken over `mass`, the rows shared between two
 * nodes, so that it does not jump when a row crosses a node. */
static double mean_bend(const float *slope, const float *mass, double n) {
  double sums[2] = {0};
  simd->add_cross_f(2, 1, NODES - 2, slope, 2, mass + 1, 0, sums, 2);
  return (sums[1] - sums[0]) * NODES_PER_UNIT / 2 / n;
}

double contrast_slopes(const axis_contrast *axis, const float *slope,
                       float *u) {
  float mass[NODES];
  share_between_nodes(&axis->cells, mass);
  simd->interpolate((ptrdiff_t)axis->n, u, ORIGIN, slope, u);
  return mean_bend(slope, mass, axis->n);
}

/* Each row bends the slope at its own place. Summed over the rows, that
 * flatters the mean bend by L / (4 sqrt(pi) n h^3), for a kernel of width h and
 * rows that cover a length L. */
static double optimism_of(const axis_contrast *axis, const float *framed,
                          int s) {
  const float lift = lift_of(axis, s);
  const double width = kernel_width[s] / NODES_PER_UNIT;
  float density[NODES];
  float covered = 0;
  smooth_nodes(framed + REACH, kernels[s].taps, kernels[s].reach, density);
  for (int node = 0; node < NODES; node++) {
    covered += density[node] / (density[node] + lift);
  }
  return covered / NODES_PER_UNIT /
         (4 * sqrt(M_PI) * axis->n * width * width * width);
}

/* With g the slopes less their linear part, the weights minimise
 * mean(g^2 / 2 + dg / du), the distance to the true score. */
static void match_score(workspace *ws, axis_contrast *axis,
                        const float *framed) {
  enum { ALL = KERNEL_WIDTHS + 1, LINE = KERNEL_WIDTHS };
  float mass[NODES];
  float slopes[ALL][NODES] = {{0}};
  float weighted[ALL][NODES];
  double sums[ALL][ALL] = {{0}};
  double bends[ALL] = {0};
  share_between_nodes(&axis->cells, mass);
  for (int node = 0; node < NODES; node++) {
    slopes[LINE][node] = ((float)node - ORIGIN) / NODES_PER_UNIT;
  }
  for (int s = 0; s < ALL; s++) {
    if (s != LINE) {
      float derivative[NODES];
      negative_entropy(axis, framed, s, derivative);
      add_differences(derivative, 1, slopes[s]);
    }
    bends[s] = mean_bend(slopes[s], mass, axis->n);
    simd->times_f(NODES, mass, slopes[s], weighted[s]);
  }
  simd->add_cross_f(ALL, ALL, NODES, slopes[0], NODES, weighted[0], NODES,
                    sums[0], ALL);
  double gram[KERNEL_WIDTHS][KERNEL_WIDTHS];
  double gains[KERNEL_WIDTHS];
  for (int s = 0; s < KERNEL_WIDTHS; s++) {
    const double linear = sums[s][LINE] / (sums[LINE][LINE] + 1e-3 * axis->n);
    const double optimism = optimism_of(axis, framed, s);
    for (int t = 0; t < KERNEL_WIDTHS; t++) {
      gram[s][t] = (sums[s][t] - linear * sums[t][LINE]) / axis->n;
    }
    gains[s] = linear * bends[LINE] - bends[s] - OPTIMISM_CHARGE * optimism;
    gram[s][s] = gram[s][s] * (1 + 1e-3) + RIDGE * optimism;
  }
  nonnegative_weights(ws, KERNEL_WIDTHS, gram[0], gains, axis->weights);
  /* An axis that looks Gaussian must still feel the pull of a signal. */
  double total = 0;
  for (int s = 0; s < KERNEL_WIDTHS; s++) {
    total += axis->weights[s];
  }
  axis->weights[KERNEL_WIDTHS - 1] += fmax(LEAST_WEIGHT - total, 0);
}

void adapt_contrast(workspace *ws, axis_contrast *axis, contrast_kind kind) {
  float framed[FRAMED];
  spline_shares(axis, framed);
  axis->tails = 0;
  if (kind == OWN_SCORE) {
    match_score(ws, axis, framed);
  } else {
    axis->tails = kind == LIGHT_TAILS || mean_log_cosh(framed) > 0 ? 1 : -1;
  }
}
