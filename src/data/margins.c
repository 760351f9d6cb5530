#include "data/margins.h"

#include <math.h>
#include <string.h>

#include "simd/kernels.h"

typedef struct {
  const rows *log_ratios;
  ptrdiff_t p;
} margins;

/* Replaces `u` by the slopes of its log ratio. */
static void add_margin(const float *log_ratio, ptrdiff_t n, double *u,
                       double *sums) {
  float single[BLOCK_ROWS] = {0};
  float slopes[BLOCK_ROWS];
  float counts[NODES];
  for (ptrdiff_t i = 0; i < n; i++) {
    single[i] = (float)u[i];
  }
  sums[OFF_GRID_SUM] += bin_values(single, n, counts);
  sums[CURVATURE_SUM] += (double)n * ratio_slopes(log_ratio, single, n, slopes);
  for (int node = 0; node < NODES; node++) {
    sums[node] += counts[node];
  }
  for (ptrdiff_t i = 0; i < n; i++) {
    u[i] = slopes[i];
  }
}

static void add_margins(const void *context, const block *part, double *sums) {
  const margins *job = context;
  const ptrdiff_t height = SLOPE_SUMS + job->p;
  for (ptrdiff_t j = 0; j < part->width; j++) {
    add_margin(column_of(job->log_ratios, (int)j), part->count,
               part->values + j * part->stride, sums + j * height);
  }
  simd->add_cross_d(job->p, part->width, part->count, part->centred,
                    part->stride, part->values, part->stride, sums + SLOPE_SUMS,
                    height);
}

void margin_sums(workspace *ws, const table *x, const affine_map *map,
                 const rows *log_ratios, double *sums) {
  const margins job = {log_ratios, x->p};
  const pass work = {add_margins, &job, (SLOPE_SUMS + job.p) * map->width,
                     (2.0 * x->p + 100) * map->width};
  run_pass(ws, x, map, &work, sums);
}

enum { DILUTIONS = 3 };
static const float MILD_INFORMATION = 0.02F;

/* Returns the log likelihood ratio. */
static double dilute(const float *ratios, float share, const float *counts,
                     float *log_ratio) {
  double sum = 0;
  for (int node = 0; node < NODES; node++) {
    log_ratio[node] = log1pf(share * (ratios[node] - 1));
    sum += (double)counts[node] * log_ratio[node];
  }
  return sum;
}

double judge_many(const float *counts, const selection_penalty *t,
                  float *log_ratio) {
  const shape_library *library = shapes();
  double best = judge_counts(counts, t, log_ratio).evidence;
  float ratios[NODES];
  float rival[NODES];
  for (ptrdiff_t i = 0; i < SHAPES; i++) {
    if (library->information[i] > MILD_INFORMATION) {
      continue;
    }
    simd->exp_f(NODES, library->log_ratios + i * NODES, ratios);
    for (int step = 1; step <= DILUTIONS; step++) {
      double evidence = dilute(ratios, powf(0.4F, (float)step), counts, rival);
      evidence -= penalty_of(t, information_of(rival, counts)) + log(SHAPES);
      if (evidence > best) {
        best = evidence;
        memcpy(log_ratio, rival, sizeof rival);
      }
    }
  }
  return best;
}
