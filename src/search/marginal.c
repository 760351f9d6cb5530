#include "search/marginal.h"

#include <math.h>
#include <string.h>

#include "search/rows.h"
#include "simd/kernels.h"

enum { REACH = 24, WIDTHS = 3 };
static const float CENTRE = (NODES - 1) / 2.0F;
static const float LAST_NODE = NODES - 1.001F;

/* In nodes. */
static const float kernel_width[WIDTHS] = {1, 2.4F, 6};

double penalty_of(const selection_penalty *t, double information) {
  return (t->q - 1) / 2 * log1p(information * t->n / t->q);
}

selection_penalty penalty_for(ptrdiff_t n, int q) {
  selection_penalty t = {(double)n, q, {0}};
  const shape_library *library = shapes();
  for (int i = 0; i < SHAPES; i++) {
    t.of_shape[i] = (float)penalty_of(&t, library->information[i]);
  }
  return t;
}

double log_mean_exp(float *x, int count) {
  float top = -INFINITY;
  for (int i = 0; i < count; i++) {
    top = x[i] > top ? x[i] : top;
  }
  for (int i = 0; i < count; i++) {
    x[i] -= top;
  }
  simd->exp_f(count, x, x);
  float sum = 0;
  for (int i = 0; i < count; i++) {
    sum += x[i];
  }
  for (int i = 0; i < count; i++) {
    x[i] /= sum;
  }
  return top + log((double)sum / count);
}

static inline float grid_position(float u) {
  const float position = u * NODES_PER_UNIT + CENTRE;
  const float above_first = position > 0 ? position : 0;
  return above_first < LAST_NODE ? above_first : LAST_NODE;
}

double bin_values(const float *u, ptrdiff_t n, float *counts) {
  const float limit = CENTRE * CENTRE / NODES_PER_UNIT / NODES_PER_UNIT;
  double whole[NODES] = {0};
  double beyond[NODES] = {0};
  double off_grid = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    const float position = grid_position(u[i]);
    const int node = (int)position;
    whole[node] += 1;
    beyond[node] += position - (float)node;
    if (u[i] * u[i] > limit) {
      off_grid += (u[i] * u[i] - limit) / 4;
    }
  }
  for (int node = 0; node < NODES; node++) {
    counts[node] =
        (float)(whole[node] - beyond[node] + (node ? beyond[node - 1] : 0));
  }
  return off_grid;
}

static double library_evidence(const float *counts, const selection_penalty *t,
                               float *log_ratio) {
  const float *table = shapes()->log_ratios;
  double sums[SHAPES] = {0};
  float share[SHAPES];
  simd->add_cross_f(SHAPES, 1, NODES, table, NODES, counts, NODES, sums,
                    SHAPES);
  for (int i = 0; i < SHAPES; i++) {
    share[i] = (float)sums[i] - t->of_shape[i];
  }
  const double evidence = log_mean_exp(share, SHAPES);
  memset(log_ratio, 0, sizeof(float) * NODES);
  for (ptrdiff_t i = 0; i < SHAPES; i++) {
    if (share[i] > 1e-6F) {
      add_scaled(NODES, share[i], table + i * NODES, log_ratio);
    }
  }
  return evidence;
}

/* `counts` has REACH zeros on either side. */
static double kernel_evidence(const float *counts, float n, float width,
                              float *log_ratio) {
  const int reach = (int)(4 * width);
  float taps[2 * REACH + 1] = {0};
  float density[NODES];
  for (int i = -reach; i <= reach; i++) {
    taps[reach + i] = (float)(-i * i) / (2 * width * width);
  }
  log_mean_exp(taps, 2 * reach + 1);
  /* A matrix whose columns are one entry apart makes the product a filter. */
  simd->multiply_f(NODES, 1, 2 * reach + 1, counts - reach, 1, taps, 1, 1,
                   density, NODES, false);
  return simd->left_out_evidence(density, counts, taps[reach], n, log_ratio);
}

double ratio_slopes(const float *log_ratio, const float *u, ptrdiff_t n,
                    float *slopes) {
  float slope[NODES];
  differentiate(log_ratio, slope);
  double curvature = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    const float position = grid_position(u[i]);
    const int node = (int)position;
    const float rise = slope[node + 1] - slope[node];
    slopes[i] = slope[node] + (position - (float)node) * rise;
    curvature += u[i] * slopes[i] - rise * NODES_PER_UNIT;
  }
  return curvature / (double)n;
}

verdict judge_counts(const float *binned, const selection_penalty *t,
                     float *log_ratio) {
  const ptrdiff_t n = (ptrdiff_t)t->n;
  float framed[NODES + 2 * REACH] = {0};
  float *counts = memcpy(framed + REACH, binned, sizeof(float) * NODES);
  float rival_ratio[NODES];
  verdict best = {library_evidence(counts, t, log_ratio), 0, 0};
  for (int i = 0; i < WIDTHS; i++) {
    double rival =
        kernel_evidence(counts, (float)n, kernel_width[i], rival_ratio);
    if (rival > best.evidence) {
      rival -= penalty_of(t, information_of(rival_ratio, counts));
    }
    if (rival > best.evidence) {
      best.evidence = rival;
      memcpy(log_ratio, rival_ratio, sizeof rival_ratio);
    }
  }
  return best;
}

verdict judge_marginal(const float *u, const selection_penalty *t,
                       float *slopes) {
  const ptrdiff_t n = (ptrdiff_t)t->n;
  float counts[NODES];
  float log_ratio[NODES];
  const double off_grid = bin_values(u, n, counts);
  verdict best = judge_counts(counts, t, log_ratio);
  best.evidence += off_grid;
  if (slopes) {
    best.information = information_of(log_ratio, counts);
    best.curvature = ratio_slopes(log_ratio, u, n, slopes);
  }
  return best;
}
