#include "data/margins.h"

#include <math.h>
#include <string.h>

#include "simd/kernels.h"

typedef struct {
  const rows *log_ratios;
  ptrdiff_t p;
} margins;

/* What bin_values() and ratio_slopes() sum, under weights. Returns the
 * curvature, which is taken at the nodes. */
static double weigh_margin(const float *log_ratio, ptrdiff_t n, const float *u,
                           const double *weights, float *counts,
                           float *slopes) {
  float slope[NODES];
  float bend[NODES];
  differentiate(log_ratio, slope);
  differentiate(slope, bend);
  memset(counts, 0, sizeof(float) * NODES);
  double curvature = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    const double place = fmin(
        fmax((u[i] - node_position(0)) * NODES_PER_UNIT, 0), NODES - 1.001);
    const int node = (int)place;
    counts[node] += (float)(weights[i] * (node + 1 - place));
    counts[node + 1] += (float)(weights[i] * (place - node));
    curvature += weights[i] * (u[i] * slopes[i] - bend[node]);
    slopes[i] *= (float)weights[i];
  }
  return curvature;
}

/* Replaces `u` by the slopes of its log ratio. */
static void add_margin(const float *log_ratio, ptrdiff_t n, double *u,
                       const double *weights, double *sums) {
  float single[BLOCK_ROWS] = {0};
  float slopes[BLOCK_ROWS];
  float counts[NODES];
  for (ptrdiff_t i = 0; i < n; i++) {
    single[i] = (float)u[i];
  }
  sums[OFF_GRID_SUM] += bin_values(single, n, counts);
  const double curvature = ratio_slopes(log_ratio, single, n, slopes);
  sums[CURVATURE_SUM] +=
      weights ? weigh_margin(log_ratio, n, single, weights, counts, slopes)
              : (double)n * curvature;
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
               part->values + j * part->stride, part->weights,
               sums + j * height);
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
