/* Kernel sums over pairs, one small tile of the kernel matrix at a time. */
#include "chf/routes.h"
#include "core/threads.h"
#include "simd/kernels.h"

enum { TILE_TARGETS = 32, TILE_SOURCES = 128 };

typedef struct {
  const point_cloud *cloud; /* its charges are the columns to be summed */
  row_range targets, sources;
  double *out;
} pair_job;

static void sum_for_targets(void *data, ptrdiff_t task, int worker) {
  (void)worker;
  const pair_job *job = data;
  const point_cloud *cloud = job->cloud;
  const ptrdiff_t n = cloud->n;
  const row_range block =
      nth_block(task, TILE_TARGETS, job->targets.end - job->targets.first);
  const ptrdiff_t first = job->targets.first + block.first;
  const ptrdiff_t rows = block.end - block.first;
  double tile[TILE_TARGETS * TILE_SOURCES];
  for (ptrdiff_t j = job->sources.first; j < job->sources.end;
       j += TILE_SOURCES) {
    const ptrdiff_t count =
        nth_block(0, TILE_SOURCES, job->sources.end - j).end;
    simd->gauss_tile(rows, count, cloud->d, cloud->points + first,
                     cloud->points + j, n, tile);
    simd->multiply_d(rows, cloud->fields, count, tile, rows, cloud->charges + j,
                     1, n, job->out + first, n, true);
  }
}

static void sum_over_pairs(workspace *ws, pair_job *job) {
  const double flops_a_pair = 30 + 3 * job->cloud->d + 2 * job->cloud->fields;
  run_tasks(ws, sum_for_targets, job,
            count_blocks(TILE_TARGETS, job->targets.end - job->targets.first),
            flops_a_pair * TILE_TARGETS *
                (double)(job->sources.end - job->sources.first));
}

void finish_gradients(const point_cloud *cloud, row_range rows, double rate,
                      double *out) {
  const ptrdiff_t n = cloud->n;
  for (ptrdiff_t f = 0; f < cloud->fields; f++) {
    double *value = out + f * (cloud->d + 1) * n;
    for (ptrdiff_t axis = 0; axis < cloud->d; axis++) {
      for (ptrdiff_t i = rows.first; i < rows.end; i++) {
        value[i + (axis + 1) * n] -=
            rate * cloud->points[i + axis * n] * value[i];
      }
    }
  }
}

/* The gradient at a_i is the sum of c_j K a_j, less a_i times that of c_j K. */
void transform_by_pairs(workspace *ws, const point_cloud *cloud,
                        row_range targets, row_range sources, double *out) {
  const ptrdiff_t n = cloud->n;
  const int width = cloud->d + 1;
  point_cloud moments = *cloud;
  moments.fields = width * cloud->fields;
  double *columns = TAKE(ws, double, n *moments.fields);
  for (ptrdiff_t c = 0; c < moments.fields; c++) {
    const double *charge = cloud->charges + c / width * n;
    const ptrdiff_t axis = c % width - 1;
    for (ptrdiff_t i = sources.first; i < sources.end; i++) {
      columns[i + c * n] =
          charge[i] * (axis < 0 ? 1 : cloud->points[i + axis * n]);
    }
  }
  moments.charges = columns;
  sum_over_pairs(ws, &(pair_job){&moments, targets, sources, out});
  finish_gradients(cloud, targets, 1, out);
}

double mean_kernel(workspace *ws, ptrdiff_t n, int d, const double *points) {
  double *sums = TAKE(ws, double, n);
  const point_cloud cloud = {n, d, 1, points, filled(ws, n, 1)};
  sum_over_pairs(ws, &(pair_job){&cloud, {0, n}, {0, n}, sums});
  long double total = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    total += sums[i];
  }
  return (double)(total / (double)n / (double)n);
}
