#include "data/sums.h"

#include <math.h>
#include <string.h>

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
  run_pass(ws, x, map, &(pass){copy_block, &to, 0, map->width}, NULL);
}

/* Adds y'y and y'last. */
static void add_products(const block *rows, const double *last, double *sums) {
  const ptrdiff_t k = rows->width;
  const double *y = rows->values;
  simd->add_cross_d(k, k, rows->count, y, rows->stride, y, rows->stride, sums,
                    k);
  simd->add_cross_d(k, 1, rows->count, y, rows->stride, last, rows->stride,
                    sums + k * k, k);
}

static pass product_pass(block_visitor *visit, const void *context, int k) {
  return (pass){visit, context, (ptrdiff_t)k * (k + 1), k * (k + 10.0)};
}

static void add_moments(const void *ones, const block *rows, double *sums) {
  add_products(rows, ones, sums);
}

void moment_sums(workspace *ws, const table *x, const affine_map *map,
                 double *sums) {
  double ones[BLOCK_ROWS];
  for (int i = 0; i < BLOCK_ROWS; i++) {
    ones[i] = 1;
  }
  const pass work = product_pass(add_moments, ones, map->width);
  run_pass(ws, x, map, &work, sums);
}

typedef struct {
  const double *values;
  ptrdiff_t n, m;
} partner;

static void add_cross(const void *context, const block *rows, double *sums) {
  const partner *h = context;
  simd->add_cross_d(rows->width, h->m, rows->count, rows->values, rows->stride,
                    h->values + rows->first, h->n, sums, rows->width);
}

void cross_sums(workspace *ws, const table *x, const affine_map *map,
                const double *h, int m, double *sums) {
  const partner with = {h, x->n, m};
  const ptrdiff_t count = (ptrdiff_t)map->width * m;
  run_pass(ws, x, map, &(pass){add_cross, &with, count, 2 * (double)count},
           sums);
}

static void add_radial(const void *context, const block *rows, double *sums) {
  double *norms = ((const output *)context)->values + rows->first;
  double roots[BLOCK_ROWS];
  const double knee = 4.0 * rows->width;
  simd->row_squares(rows->count, rows->width, rows->values, rows->stride,
                    norms);
  for (ptrdiff_t i = 0; i < rows->count; i++) {
    roots[i] = sqrt(knee / (knee + norms[i]));
  }
  for (ptrdiff_t j = 0; j < rows->width; j++) {
    double *y = rows->values + j * rows->stride;
    simd->times_d(rows->count, y, roots, y);
  }
  add_products(rows, roots, sums);
}

void radial_sums(workspace *ws, const table *x, const affine_map *map,
                 double *norms, double *sums) {
  output to = {.n = x->n};
  to.values = norms;
  const pass work = product_pass(add_radial, &to, map->width);
  run_pass(ws, x, map, &work, sums);
}
