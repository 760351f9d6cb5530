#include "search/rows.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

rows new_rows(workspace *ws, ptrdiff_t n, int p) {
  /* An odd number of cache lines keeps columns out of each other's sets. */
  const ptrdiff_t stride = padded(n) | MAX_LANES;
  return (rows){TAKE(ws, float, stride *p), n, stride, p};
}

rows rows_from(workspace *ws, const double *x, ptrdiff_t n, int p) {
  const rows y = new_rows(ws, n, p);
  for (int j = 0; j < p; j++) {
    float *to = column_of(&y, j);
    for (ptrdiff_t i = 0; i < n; i++) {
      to[i] = (float)x[i + j * n];
    }
  }
  return y;
}

rows white_rows(workspace *ws, const double *x, ptrdiff_t n, int p) {
  const double step = 1.0 / 2048;
  const rows y = new_rows(ws, n, p);
  for (int j = 0; j < p; j++) {
    simd->round_to_single(n, x + j * n, step, column_of(&y, j));
  }
  return y;
}

rows thinned_rows(workspace *ws, const rows *z, ptrdiff_t most) {
  const rows few = new_rows(ws, z->n < most ? z->n : most, z->p);
  for (int j = 0; j < z->p; j++) {
    for (ptrdiff_t i = 0; i < few.n; i++) {
      column_of(&few, j)[i] = column_of(z, j)[(2 * i + 1) * z->n / (2 * few.n)];
    }
  }
  return few;
}

rows rows_times(workspace *ws, const rows *y, const double *w, int m) {
  const rows u = new_rows(ws, y->n, m);
  const rows factors = rows_from(ws, w, y->p, m);
  simd->multiply_f(u.stride, m, y->p, y->x, y->stride, factors.x, 1,
                   factors.stride, u.x, u.stride, false);
  return u;
}

void add_scaled(ptrdiff_t n, float factor, const float *from, float *to) {
  simd->multiply_f(n, 1, 1, from, 0, &factor, 1, 1, to, 0, true);
}

void add_row_squares(workspace *ws, const rows *x, float factor, float *to) {
  float *square = TAKE(ws, float, x->stride);
  for (int j = 0; j < x->p; j++) {
    simd->times_f(x->n, column_of(x, j), column_of(x, j), square);
    add_scaled(x->n, factor, square, to);
  }
}

double mean_product(const rows *like, const float *a, const float *b) {
  double sum = 0;
  simd->add_cross_f(1, 1, like->stride, a, 0, b, 0, &sum, 1);
  return sum / (double)like->n;
}

double *mean_products(workspace *ws, const rows *a, const rows *b) {
  const ptrdiff_t size = (ptrdiff_t)a->p * b->p;
  double *means = TAKE(ws, double, size);
  simd->add_cross_f(a->p, b->p, a->stride, a->x, a->stride, b->x, b->stride,
                    means, a->p);
  for (ptrdiff_t i = 0; i < size; i++) {
    means[i] /= (double)a->n;
  }
  return means;
}

/* Reflects the columns so that `direction` becomes the last, which is dropped.
 */
static void drop_direction(workspace *ws, rows *z, double *axes, int p,
                           const double *direction) {
  const workspace_mark mark = ws->top;
  const int q = z->p;
  double *normal = TAKE(ws, double, q);
  double *image = TAKE(ws, double, p);
  float *reflected = TAKE(ws, float, q);
  cross_product(q, 1, p, axes, direction, normal);
  normal[q - 1] += copysign(1, normal[q - 1]);
  normalise(q, normal);
  product(p, 1, q, axes, normal, image);
  for (ptrdiff_t j = 0; j < q; j++) {
    reflected[j] = (float)(-2 * normal[j]);
    for (int i = 0; i < p; i++) {
      axes[i + j * p] -= 2 * normal[j] * image[i];
    }
  }
  const rows along = rows_times(ws, z, normal, 1);
  z->p = q - 1;
  simd->multiply_f(z->stride, z->p, 1, along.x, along.stride, reflected, 1, 1,
                   z->x, z->stride, true);
  workspace_release(ws, mark);
}

rows complement_rows(workspace *ws, const rows *y, const double *basis, int k,
                     double *axes) {
  const ptrdiff_t p = y->p;
  rows z = new_rows(ws, y->n, y->p);
  memcpy(z.x, y->x, sizeof(float) * (size_t)(y->stride * p));
  set_identity(y->p, axes);
  for (int j = 0; j < k; j++) {
    drop_direction(ws, &z, axes, y->p, basis + j * p);
  }
  return z;
}
