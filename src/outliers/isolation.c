#include "outliers/isolation.h"

#include <math.h>
#include <string.h>

#include "simd/kernels.h"

typedef struct {
  const view *v;
  const float *references;
  double *out;
} isolation_job;

/* Each column's floats overwrite the start of the block's own doubles. */
static void visit_isolation(const void *context, const block *rows,
                            double *sums) {
  const isolation_job *job = context;
  const view *v = job->v;
  float floats[BLOCK_ROWS];
  (void)sums;
  for (ptrdiff_t j = 0; j < rows->width; j++) {
    double *values = rows->values + j * rows->stride;
    simd->temper(rows->count, values, (float)v->weights[j],
                 (float)v->short_side, floats);
    memcpy(values, floats, sizeof(float) * (size_t)padded(rows->count));
  }
  simd->neighbour_distances(rows->count, rows->width, (float *)rows->values,
                            2 * rows->stride, job->references, v->count,
                            v->neighbours, floats);
  for (ptrdiff_t i = 0; i < rows->count; i++) {
    job->out[rows->first + i] = floats[i];
  }
}

void isolation(workspace *ws, const table *x, const view *v, double *out) {
  const ptrdiff_t width = v->map.width;
  float *references = TAKE(ws, float, width *MAX_REFERENCES);
  for (ptrdiff_t j = 0; j < width; j++) {
    simd->temper(v->count, v->references + j * v->count, (float)v->weights[j],
                 (float)v->short_side, references + j * MAX_REFERENCES);
  }
  isolation_job job = {.v = v, .references = references};
  job.out = out;
  const pass work = {visit_isolation, &job, 0,
                     v->count * (3.0 * (double)width + 50)};
  run_pass(ws, x, &v->map, &work, NULL);
}

typedef struct {
  double *column, *square;
} farthest_job;

static void visit_farthest(const void *context, const block *rows,
                           double *sums) {
  const farthest_job *job = context;
  (void)sums;
  for (ptrdiff_t i = 0; i < rows->count; i++) {
    int best = 0;
    double most = 0;
    for (int j = 0; j < rows->width; j++) {
      const double size = fabs(rows->values[i + j * rows->stride]);
      best = size > most ? j : best;
      most = size > most ? size : most;
    }
    job->column[rows->first + i] = best + 1;
    job->square[rows->first + i] = most * most;
  }
}

void farthest_columns(workspace *ws, const table *x, const affine_map *map,
                      double *which, double *square) {
  farthest_job job;
  job.column = which;
  job.square = square;
  const pass work = {visit_farthest, &job, 0, 4.0 * map->width};
  run_pass(ws, x, map, &work, NULL);
}

static void visit_lengths(const void *context, const block *rows,
                          double *sums) {
  double *const *out = context;
  (void)sums;
  simd->row_squares(rows->count, rows->width, rows->values, rows->stride,
                    *out + rows->first);
}

void squared_lengths(workspace *ws, const table *x, const affine_map *map,
                     double *out) {
  const pass work = {visit_lengths, &out, 0, 2.0 * map->width};
  run_pass(ws, x, map, &work, NULL);
}
