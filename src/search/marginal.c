#include "search/marginal.h"

#include <math.h>
#include <string.h>

#include "core/threads.h"
#include "simd/kernels.h"

enum { REACH = 24, WIDTHS = 3 };

/* In nodes. */
static const float kernel_width[WIDTHS] = {1, 2.4F, 6};

double penalty_of(const selection_penalty *t, double information) {
  return (t->q - 1) / 2 * log1p(information * t->n / t->q);
}

selection_penalty penalty_for(ptrdiff_t n, int q) {
  selection_penalty t = {(double)n, q, {0}, false};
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

void share_between_nodes(const histogram *cells, float *counts) {
  counts[0] = cells->count[0] - cells->first[0];
  for (int node = 1; node < NODES; node++) {
    counts[node] =
        cells->count[node] - cells->first[node] + cells->first[node - 1];
  }
}

double bin_values(const float *u, ptrdiff_t n, float *counts) {
  const float limit =
      CENTRE_NODE * CENTRE_NODE / NODES_PER_UNIT / NODES_PER_UNIT;
  histogram cells;
  simd->fill_histogram(n, u, CENTRE_NODE, &cells);
  share_between_nodes(&cells, counts);
  return simd->squares_beyond(n, u, limit) / 4;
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

void gaussian_taps(float width, int reach, float *taps) {
  for (int i = -reach; i <= reach; i++) {
    taps[reach + i] = (float)(-i * i) / (2 * width * width);
  }
  log_mean_exp(taps, 2 * reach + 1);
}

/* A matrix whose columns are one entry apart makes the product a filter. */
void smooth_nodes(const float *values, const float *taps, int reach,
                  float *smoothed) {
  simd->multiply_f(NODES, 1, 2 * reach + 1, values - reach, 1, taps, 1, 1,
                   smoothed, NODES, false);
}

/* `counts` has REACH zeros on either side. */
static double kernel_evidence(const float *counts, float n, float width,
                              float *log_ratio) {
  const int reach = (int)(4 * width);
  float taps[2 * REACH + 1] = {0};
  float density[NODES];
  gaussian_taps(width, reach, taps);
  smooth_nodes(counts, taps, reach, density);
  return simd->left_out_evidence(density, counts, taps[reach], n, log_ratio);
}

double ratio_slopes(const float *log_ratio, const float *u, ptrdiff_t n,
                    float *slopes) {
  float slope[NODES];
  differentiate(log_ratio, slope);
  return simd->interpolate(n, u, CENTRE_NODE, slope, slopes) / (double)n;
}

verdict judge_counts(const float *binned, const selection_penalty *t,
                     float *log_ratio) {
  const ptrdiff_t n = (ptrdiff_t)t->n;
  float framed[NODES + 2 * REACH] = {0};
  float *counts = memcpy(framed + REACH, binned, sizeof(float) * NODES);
  float rival_ratio[NODES];
  verdict best = {library_evidence(counts, t, log_ratio), 0, 0};
  for (int i = 0; i < WIDTHS && !t->shapes_only; i++) {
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

typedef struct {
  const rows *u;
  selection_penalty penalty;
  double *evidence;
} column_job;

static void judge_column(void *data, ptrdiff_t column, int worker) {
  (void)worker;
  const column_job *job = data;
  job->evidence[column] =
      judge_marginal(column_of(job->u, (int)column), &job->penalty, NULL)
          .evidence;
}

double *column_evidence(workspace *ws, const rows *u, int q) {
  column_job job = {u, penalty_for(u->n, q), TAKE(ws, double, u->p)};
  run_tasks(ws, judge_column, &job, u->p, 100 * (double)u->n);
  return job.evidence;
}
