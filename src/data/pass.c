#include "data/pass.h"

#include <math.h>
#include <string.h>

#include "core/large_product.h"
#include "core/threads.h"
#include "simd/kernels.h"

/* A round gives each lane a stretch of rows. Lanes keep their own sums. */
enum { MOST_LANES = 16, SUMS_IN_ALL_LANES = 1 << 19 };
/* The columns that a lean pass centres at a time, for the second cache. */
enum { LEAN_COLUMNS = 128 };
static const double FLOPS_PER_STRETCH = 4e7;

typedef struct {
  const table *x;
  const affine_map *map;
  const pass *work;
  ptrdiff_t first, stretch, stride, scratch_size;
  double *scratch, *sums;
  int held;      /* columns that are centred at a time */
  workspace *ws; /* only if the blocks take turns on the main thread */
} round_job;

void centre_columns(const table *x, const affine_map *map, const block *rows,
                    int start, int width, double *out) {
  const double *factors = map->factors ? map->factors + start : NULL;
  const bool scaled = factors && !x->covariates;
  for (int j = 0; j < width; j++) {
    double *to = out + j * rows->stride;
    simd->shift_and_scale(
        rows->count, column_run(x, start + j, rows->first, rows->count, to),
        map->center[start + j], scaled ? factors[j] : 1, to);
  }
  if (x->covariates) {
    simd->multiply_d(rows->count, width, x->m, x->covariates + rows->first,
                     x->n, x->effects + (ptrdiff_t)start * x->m, 1, x->m, out,
                     rows->stride, true);
    for (ptrdiff_t j = 0; factors && j < width; j++) {
      double *to = out + j * rows->stride;
      simd->shift_and_scale(rows->count, to, 0, factors[j], to);
    }
  }
}

static void map_block(const round_job *job, double *scratch, block *rows) {
  const affine_map *map = job->map;
  const int p = job->x->p;
  const ptrdiff_t stride = job->stride;
  rows->centred = job->held == p ? scratch : NULL;
  rows->values = scratch + (map->matrix ? job->held * stride : 0);
  if (map->matrix && (job->ws || p == 0)) {
    memset(rows->values, 0, sizeof(double) * (size_t)(map->width * stride));
  }
  for (int start = 0; start < p; start += job->held) {
    const int count = p - start < job->held ? p - start : job->held;
    centre_columns(job->x, map, rows, start, count, scratch);
    if (map->matrix && job->ws) {
      add_large_product(job->ws, rows->count, map->width, count,
                        (strided){scratch, 1, stride},
                        (strided){map->matrix + start, 1, p}, rows->values,
                        stride);
    } else if (map->matrix) {
      simd->multiply_d(padded(rows->count), map->width, count, scratch, stride,
                       map->matrix + start, 1, p, rows->values, stride,
                       start > 0);
    }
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
                  .ws = job->ws,
                  .width = job->map->width};
    map_block(job, job->scratch + worker * job->scratch_size, &rows);
    job->work->visit(job->work->context, &rows,
                     job->sums + lane * job->work->sum_count);
  }
}

static round_job open_job(workspace *ws, const table *x, const affine_map *map,
                          const pass *work, int held, int workers) {
  round_job job = {.x = x, .map = map, .work = work, .held = held};
  /* The extra entries keep a block's columns out of each other's cache sets. */
  job.stride = (x->n < BLOCK_ROWS ? padded(x->n) : BLOCK_ROWS) + 8;
  job.scratch_size = (held + (map->matrix ? map->width : 0)) * job.stride;
  job.scratch = TAKE(ws, double, job.scratch_size *workers);
  return job;
}

static void run_in_turn(workspace *ws, const table *x, const affine_map *map,
                        const pass *work, double *sums) {
  const workspace_mark mark = ws->top;
  round_job job = open_job(ws, x, map, work, x->p, 1);
  job.stretch = x->n;
  job.sums = sums;
  job.ws = ws;
  stretch_task(&job, 0, 0);
  workspace_release(ws, mark);
}

static void run_in_lanes(workspace *ws, const table *x, const affine_map *map,
                         const pass *work, int held, double *sums) {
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
  round_job job = open_job(ws, x, map, work, held, ws->threads);
  job.stretch = (ptrdiff_t)stretch_blocks * BLOCK_ROWS;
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

void run_pass(workspace *ws, const table *x, const affine_map *map,
              const pass *work, double *sums) {
  run_in_lanes(ws, x, map, work, x->p, sums);
}

void run_lean_pass(workspace *ws, const table *x, const affine_map *map,
                   const pass *work, double *sums) {
  if (map->width >= WIDE_COLUMNS) {
    run_in_turn(ws, x, map, work, sums);
    return;
  }
  const bool in_pieces = map->matrix && x->p > LEAN_COLUMNS;
  run_in_lanes(ws, x, map, work, in_pieces ? LEAN_COLUMNS : x->p, sums);
}
