/* The Gauss transform through a grid: spread the charges on the nodes, then
 * read the nodes back at each point. The grid has a bounded size, and the few
 * points beyond it are summed pair by pair. */
#include <math.h>

#include "chf/routes.h"
#include "core/threads.h"
#include "simd/kernels.h"

enum { MAX_COPIES = 8, GATHER_ROWS = 512 };

/* Half the side of the largest grid, for each d. */
static const double GRID_RADIUS[GRID_AXES] = {2000, 60, 16};
/* K is below 1e-14 beyond this distance. */
static const double KERNEL_REACH = 8;
static const double ROOT_TWO_OVER_PI = 0.7978845608028654;

/* Each point's largest coordinate, measured from the mean. */
static double *distances_from_mean(workspace *ws, const point_cloud *cloud) {
  const ptrdiff_t n = cloud->n;
  double *distance = TAKE(ws, double, n);
  for (ptrdiff_t axis = 0; axis < cloud->d; axis++) {
    const double *x = cloud->points + axis * n;
    double mean = 0;
    for (ptrdiff_t i = 0; i < n; i++) {
      mean += x[i];
    }
    mean /= (double)n;
    for (ptrdiff_t i = 0; i < n; i++) {
      const double gap = fabs(x[i] - mean);
      distance[i] = gap <= distance[i] ? distance[i] : gap;
    }
  }
  return distance;
}

/* Nodes lie at whole multiples of the spacing, wherever the points are, so
 * that the small error in K is a smooth function of the points. */
static node_grid lay_grid(const point_cloud *cloud, const bool *off_grid,
                          bool exact) {
  node_grid grid = {.cloud = *cloud,
                    .off_grid = off_grid,
                    .window = exact ? WIDE_WINDOW : NARROW_WINDOW,
                    .spacing = exact ? 0.38 : 0.55,
                    .size = 1};
  grid.lines = cloud->d > 1 ? grid.window : 1;
  grid.planes = cloud->d > 2 ? grid.window : 1;
  for (ptrdiff_t axis = 0; axis < cloud->d; axis++) {
    const double *x = cloud->points + axis * cloud->n;
    double low = INFINITY;
    double high = -INFINITY;
    for (ptrdiff_t i = 0; i < cloud->n; i++) {
      low = !off_grid[i] && x[i] < low ? x[i] : low;
      high = !off_grid[i] && x[i] > high ? x[i] : high;
    }
    grid.origin[axis] =
        (floor(low / grid.spacing) - 0.5 * grid.window) * grid.spacing;
    grid.stride[axis] = grid.size;
    grid.size *= (ptrdiff_t)((high - low) / grid.spacing) + grid.window + 3;
  }
  return grid;
}

typedef struct {
  node_grid grid;
  ptrdiff_t spread_rows;
  double *fields, *out;
} grid_job;

static void spread_block(void *data, ptrdiff_t task, int worker) {
  (void)worker;
  const grid_job *job = data;
  const node_grid *grid = &job->grid;
  const row_range rows = nth_block(task, job->spread_rows, grid->cloud.n);
  simd->spread_on_grid(grid, rows.first, rows.end,
                       job->fields + task * grid->size * grid->cloud.fields);
}

static void gather_block(void *data, ptrdiff_t task, int worker) {
  (void)worker;
  const grid_job *job = data;
  const row_range rows = nth_block(task, GATHER_ROWS, job->grid.cloud.n);
  simd->gather_from_grid(&job->grid, rows.first, rows.end, job->fields,
                         job->out);
}

/* Blocks of points spread on their own copies of the grid, added in order. */
static void sum_on_grid(workspace *ws, node_grid grid, double *out) {
  const point_cloud *cloud = &grid.cloud;
  const ptrdiff_t nodes = grid.size * cloud->fields;
  const double flops = 4 * pow(grid.window, cloud->d) * cloud->fields + 500;
  const ptrdiff_t copies =
      (ptrdiff_t)fmin(MAX_COPIES, ceil((double)cloud->n * flops / 1e3 /
                                       (double)(nodes + 2000)));
  grid_job job = {grid, count_blocks(copies, cloud->n),
                  TAKE(ws, double, nodes *copies), NULL};
  job.out = out;
  run_tasks(ws, spread_block, &job, copies, flops * (double)job.spread_rows);
  const double scale = pow(ROOT_TWO_OVER_PI * grid.spacing, cloud->d);
  for (ptrdiff_t i = 0; i < nodes; i++) {
    for (ptrdiff_t copy = 1; copy < copies; copy++) {
      job.fields[i] += job.fields[i + copy * nodes];
    }
    job.fields[i] *= scale;
  }
  run_tasks(ws, gather_block, &job, count_blocks(GATHER_ROWS, cloud->n),
            flops * GATHER_ROWS);
}

static double *pick_rows(workspace *ws, ptrdiff_t n, int columns,
                         const double *from, ptrdiff_t count,
                         const ptrdiff_t *rows) {
  double *picked = TAKE(ws, double, count *columns);
  for (ptrdiff_t c = 0; c < columns; c++) {
    for (ptrdiff_t i = 0; i < count; i++) {
      picked[i + c * count] = from[rows[i] + c * n];
    }
  }
  return picked;
}

/* Adds each pair with a point off the grid. `rows` lists those `far` points,
 * and then the ones on the grid that are within their reach. */
static void add_far_pairs(workspace *ws, const point_cloud *cloud,
                          const ptrdiff_t *rows, ptrdiff_t far, ptrdiff_t count,
                          double *out) {
  const ptrdiff_t n = cloud->n;
  const int columns = (cloud->d + 1) * cloud->fields;
  const point_cloud rim = {
      count, cloud->d, cloud->fields,
      pick_rows(ws, n, cloud->d, cloud->points, count, rows),
      pick_rows(ws, n, cloud->fields, cloud->charges, count, rows)};
  double *sums = TAKE(ws, double, count *columns);
  const row_range outside = {0, far};
  transform_by_pairs(ws, &rim, outside, (row_range){0, count}, sums);
  transform_by_pairs(ws, &rim, (row_range){far, count}, outside, sums);
  for (ptrdiff_t c = 0; c < columns; c++) {
    for (ptrdiff_t i = 0; i < count; i++) {
      out[rows[i] + c * n] += sums[i + c * count];
    }
  }
}

void transform_by_grid(workspace *ws, const point_cloud *cloud, bool exact,
                       double *out) {
  const ptrdiff_t n = cloud->n;
  const double radius = GRID_RADIUS[cloud->d - 1];
  const double *distance = distances_from_mean(ws, cloud);
  bool *off_grid = TAKE(ws, bool, n);
  ptrdiff_t *rows = TAKE(ws, ptrdiff_t, n);
  ptrdiff_t far = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    /* Past 1e9, rounding could put a window outside the grid. */
    off_grid[i] = !(distance[i] <= radius);
    for (ptrdiff_t axis = 0; axis < cloud->d; axis++) {
      off_grid[i] |= !(fabs(cloud->points[i + axis * n]) < 1e9);
    }
    if (off_grid[i]) {
      rows[far++] = i;
    }
  }
  if (far < n) {
    sum_on_grid(ws, lay_grid(cloud, off_grid, exact), out);
  }
  if (far > 0) {
    ptrdiff_t count = far;
    for (ptrdiff_t i = 0; i < n; i++) {
      if (!off_grid[i] && distance[i] > radius - KERNEL_REACH) {
        rows[count++] = i;
      }
    }
    add_far_pairs(ws, cloud, rows, far, count, out);
  }
}
