#include "data/pass.h"

#include <math.h>

#include "core/threads.h"
#include "simd/kernels.h"

/* A round gives each lane a stretch of rows. Lanes keep their own sums. */
enum { MOST_LANES = 16, SUMS_IN_ALL_LANES = 1 << 19 };
static const double FLOPS_PER_STRETCH = 4e7;

typedef struct {
  const table *x;
  const affine_map *map;
  const pass *work;
  ptrdiff_t first, stretch, stride, scratch_size;
  double *scratch, *sums;
} round_job;

static void map_block(const round_job *job, double *scratch, block *rows) {
  const affine_map *map = job->map;
  const table *x = job->x;
  const int p = x->p;
  const bool scaled = map->factors && !x->covariates;
  for (int j = 0; j < p; j++) {
    double *to = scratch + (ptrdiff_t)j * job->stride;
    simd->shift_and_scale(rows->count,
                          column_run(x, j, rows->first, rows->count, to),
                          map->center[j], scaled ? map->factors[j] : 1, to);
  }
  if (x->covariates) {
    simd->multiply_d(rows->count, p, x->m, x->covariates + rows->first, x->n,
                     x->effects, 1, x->m, scratch, job->stride, true);
    for (ptrdiff_t j = 0; map->factors && j < p; j++) {
      double *to = scratch + j * job->stride;
      simd->shift_and_scale(rows->count, to, 0, map->factors[j], to);
    }
  }
  rows->centred = rows->values = scratch;
  if (map->matrix) {
    rows->values += (ptrdiff_t)p * job->stride;
    simd->multiply_d(padded(rows->count), map->width, p, scratch, job->stride,
                     map->matrix, 1, p, rows->values, job->stride, false);
  }
}

static void stretch_task(void *data, ptrdiff_t lane, int worker) {
  const round_job *job = data;
  const ptrdiff_t start = job->first + lane * job->stretch;
  const ptrdiff_t end =
      start + job->stretch < job->x->n ? start + job->stretch : job->x->n;
  for (ptrdiff_t first = start; first < end; first += BLOCK_ROWS) {
    block rows = {.first = first,
                  .count = end - first < BLOCK_ROWS ? end - first : BLOCK_ROWS,
                  .stride = job->stride,
                  .weights = job->x->weights ? job->x->weights + first : NULL,
                  .width = job->map->width};
    map_block(job, job->scratch + worker * job->scratch_size, &rows);
    job->work->visit(job->work->context, &rows,
                     job->sums + lane * job->work->sum_count);
  }
}

void run_pass(workspace *ws, const table *x, const affine_map *map,
              const pass *work, double *sums) {
  const workspace_mark mark = ws->top;
  const int mapped = map->matrix ? map->width : 0;
  const double block_flops =
      BLOCK_ROWS * (work->flops_per_row + x->p * (10 + 2.0 * (mapped + x->m)));
  const double blocks = fmax(ceil((double)x->n / BLOCK_ROWS), 1);
  const double room = SUMS_IN_ALL_LANES / ((double)work->sum_count + 1);
  const ptrdiff_t lanes =
      (ptrdiff_t)fmin(fmin(blocks, MOST_LANES), 2 * ceil(room / 2));
  const double stretch_blocks =
      ceil(fmin(blocks / (double)lanes, FLOPS_PER_STRETCH / block_flops));
  /* The extra entries keep a block's columns out of each other's cache sets. */
  const ptrdiff_t stride = (x->n < BLOCK_ROWS ? padded(x->n) : BLOCK_ROWS) + 8;
  round_job job = {.x = x,
                   .stride = stride,
                   .map = map,
                   .work = work,
                   .stretch = (ptrdiff_t)stretch_blocks * BLOCK_ROWS,
                   .scratch_size = (x->p + mapped) * stride};
  job.scratch = TAKE(ws, double, job.scratch_size * ws->threads);
  job.sums = TAKE(ws, double, lanes * work->sum_count);
  for (; job.first < x->n; job.first += lanes * job.stretch) {
    poll_interrupt();
    run_tasks(ws, stretch_task, &job, lanes, stretch_blocks * block_flops);
  }
  for (ptrdiff_t lane = 0; lane < lanes; lane++) {
    for (ptrdiff_t i = 0; i < work->sum_count; i++) {
      sums[i] += job.sums[i + lane * work->sum_count];
    }
  }
  workspace_release(ws, mark);
}
