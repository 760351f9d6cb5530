#include "data/sums.h"

#include <math.h>
#include <string.h>

#include "core/large_product.h"
#include "core/linalg.h"
#include "simd/kernels.h"

typedef struct {
  double *values;
  ptrdiff_t n;
} output;

static void copy_block(const void *context, const block *rows, double *sums) {
  (void)sums;
  const output *out = context;
  for (ptrdiff_t j = 0; j < rows->width; j++) {
    memcpy(out->values + rows->first + j * out->n,
           rows->values + j * rows->stride,
           sizeof(double) * (size_t)rows->count);
  }
}

void map_rows(workspace *ws, const table *x, const affine_map *map,
              double *out) {
  output to = {.n = x->n};
  to.values = out;
  run_lean_pass(ws, x, map, &(pass){copy_block, &to, 0, map->width}, NULL);
}

void centred_rows(workspace *ws, const table *x, const affine_map *map,
                  double *out, double *means) {
  const ptrdiff_t n = x->n;
  const block all = {.count = n, .stride = n};
  double *roots = filled(ws, n, 1);
  const double *weights = x->weights ? x->weights : roots;
  const double mass = dot(n, weights, roots);
  for (ptrdiff_t i = 0; x->weights && i < n; i++) {
    roots[i] = sqrt(weights[i]);
  }
  for (int j = 0; j < x->p; j++) {
    double *values = out + j * n;
    poll_interrupt();
    centre_columns(x, map, &all, j, 1, values);
    means[j] = dot(n, weights, values) / mass;
    simd->shift_and_scale(n, values, means[j], 1, values);
    simd->times_d(n, values, roots, values);
  }
}

/* Adds the sums of w y y' and of w y, for w each row's weight times the square
 * of its entry in `roots`. */
static void add_products(const block *rows, double *roots, bool all_ones,
                         double *sums) {
  const ptrdiff_t k = rows->width;
  double *y = rows->values;
  for (ptrdiff_t i = 0; rows->weights && i < rows->count; i++) {
    roots[i] *= sqrt(rows->weights[i]);
  }
  for (ptrdiff_t j = 0; (rows->weights || !all_ones) && j < k; j++) {
    simd->times_d(rows->count, y + j * rows->stride, roots,
                  y + j * rows->stride);
  }
  if (rows->ws) {
    add_large_square(rows->ws, k, rows->count, (strided){y, rows->stride, 1},
                     sums);
  } else {
    simd->add_cross_d(k, k, rows->count, y, rows->stride, y, rows->stride, sums,
                      k);
  }
  simd->add_cross_d(k, 1, rows->count, y, rows->stride, roots, rows->stride,
                    sums + k * k, k);
}

/* `context` is NULL for plain moments, and else the output for |y|^2. */
static void add_moments(const void *context, const block *rows, double *sums) {
  double roots[BLOCK_ROWS];
  double *norms =
      context ? ((const output *)context)->values + rows->first : NULL;
  const double knee = 4.0 * rows->width;
  if (norms) {
    simd->row_squares(rows->count, rows->width, rows->values, rows->stride,
                      norms);
  }
  for (ptrdiff_t i = 0; i < rows->count; i++) {
    roots[i] = norms ? sqrt(knee / (knee + norms[i])) : 1;
  }
  add_products(rows, roots, !norms, sums);
}

void moment_sums(workspace *ws, const table *x, const affine_map *map,
                 double *norms, double *sums) {
  output to = {.n = x->n};
  to.values = norms;
  const ptrdiff_t k = map->width;
  const pass work = {add_moments, norms ? &to : NULL, k * (k + 1),
                     (double)(k * (k + 10))};
  run_lean_pass(ws, x, map, &work, sums);
  mirror_lower(k, sums);
}

typedef struct {
  const double *values;
  const int *groups;
  ptrdiff_t n, m;
} partner;

/* A run of rows in one group is one product. */
static void add_cross(const void *context, const block *rows, double *sums) {
  const partner *h = context;
  const int *groups = h->groups ? h->groups + rows->first : NULL;
  for (ptrdiff_t first = 0, end = 0; first < rows->count; first = end) {
    const int group = groups ? groups[first] : 0;
    end = groups ? first + 1 : rows->count;
    while (end < rows->count && groups[end] == group) {
      end++;
    }
    simd->add_cross_d(rows->width, h->m, end - first, rows->values + first,
                      rows->stride, h->values + rows->first + first, h->n,
                      sums + group * h->m * rows->width, rows->width);
  }
}

void cross_sums(workspace *ws, const table *x, const affine_map *map,
                const double *h, int m, const int *groups, int group_count,
                double *sums) {
  const partner with = {h, groups, x->n, m};
  const ptrdiff_t cells = (ptrdiff_t)map->width * m;
  const pass work = {add_cross, &with, cells * group_count, 2 * (double)cells};
  run_pass(ws, x, map, &work, sums);
}
