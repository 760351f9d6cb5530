#include "core/tridiagonal.h"

#include <math.h>
#include <string.h>

#include "core/large_product.h"
#include "core/linalg.h"
#include "simd/kernels.h"

/* Reflections that are applied together, to the matrix and to its vectors. */
enum { PANEL = 16, BACK_PANEL = 64 };

/* Replaces x by the v for which (I - v v') x is a multiple of the first axis,
 * and returns that multiple. */
static double make_reflection(ptrdiff_t n, double *x) {
  const double first = x[0];
  const double rest = dot(n - 1, x + 1, x + 1);
  if (rest < 1e-280) {
    memset(x, 0, sizeof(double) * (size_t)n);
    return first;
  }
  const double length = copysign(sqrt(first * first + rest), first);
  x[0] += length;
  scale_values(n, 1 / sqrt(length * x[0]), x);
  return -length;
}

/* Reflecting a on both sides adds v w' + w v' to it. Until a panel ends these
 * are only listed: `left` has the columns v, w, ... and `right` has w, v, ...
 */
static void reduce_panel(ptrdiff_t n, ptrdiff_t first, ptrdiff_t end, double *a,
                         double *left, double *right, double *diagonal,
                         double *beside) {
  for (ptrdiff_t j = first; j < end; j++) {
    const ptrdiff_t listed = 2 * (j - first);
    const ptrdiff_t below = j + 1;
    const ptrdiff_t m = n - below;
    double *v = a + below + j * n;
    simd->multiply_d(m + 1, 1, listed, left + j, n, right + j, n, 1, v - 1, n,
                     true);
    diagonal[j] = v[-1];
    if (m == 0) {
      return;
    }
    beside[j] = make_reflection(m, v);
    double *w = right + below + listed * n;
    double along[2 * PANEL] = {0};
    simd->symmetric_times(m, v + n, n, v, w);
    simd->add_cross_d(listed, 1, m, right + below, n, v, n, along, listed);
    simd->multiply_d(m, 1, listed, left + below, n, along, 1, 1, w, n, true);
    add_multiple(m, -dot(m, v, w) / 2, v, w);
    scale_values(m, -1, w);
    const size_t bytes = sizeof(double) * (size_t)m;
    memcpy(w + n, v, bytes);
    memcpy(left + below + listed * n, v, bytes);
    memcpy(left + below + (listed + 1) * n, w, bytes);
  }
}

/* Leaves the reflections in the columns of `a`, below its diagonal. */
static void reduce(workspace *ws, ptrdiff_t n, double *a, double *diagonal,
                   double *beside) {
  double *left = TAKE(ws, double, 2 * n * PANEL);
  double *right = TAKE(ws, double, 2 * n * PANEL);
  for (ptrdiff_t first = 0; first < n; first += PANEL) {
    const ptrdiff_t end = first + PANEL < n ? first + PANEL : n;
    poll_interrupt();
    reduce_panel(n, first, end, a, left, right, diagonal, beside);
    for (ptrdiff_t j = end; j < n; j += PANEL) {
      simd->multiply_d(n - j, n - j < PANEL ? n - j : PANEL, 2 * (end - first),
                       left + j, n, right + j, n, 1, a + j + j * n, n, true);
    }
  }
}

/* A run of reflections takes z to z + V c, where the last acts first, so that
 * c_j = -v_j' z - (the sum over l > j of v_j' v_l c_l). */
static void reflect_back(workspace *ws, ptrdiff_t n, ptrdiff_t k, double *a,
                         double *z) {
  for (ptrdiff_t end = n - 1; end > 0; end -= BACK_PANEL) {
    const workspace_mark mark = ws->top;
    const ptrdiff_t count = end < BACK_PANEL ? end : BACK_PANEL;
    const ptrdiff_t top = end - count + 1;
    double *v = a + top + (top - 1) * n;
    double *inner = TAKE(ws, double, count *count);
    double *c = TAKE(ws, double, count *k);
    for (ptrdiff_t j = 1; j < count; j++) {
      memset(v + j * n, 0, sizeof(double) * (size_t)j);
    }
    simd->add_cross_d(count, count, n - top, v, n, v, n, inner, count);
    add_large_product(ws, count, k, n - top, (strided){v, n, 1},
                      (strided){z + top, 1, n}, c, count);
    for (double *column = c; column < c + count * k; column += count) {
      for (ptrdiff_t j = count - 1; j >= 0; j--) {
        column[j] = -column[j] - dot(count - j - 1, inner + j + 1 + j * count,
                                     column + j + 1);
      }
    }
    add_large_product(ws, n - top, k, count, (strided){v, 1, n},
                      (strided){c, 1, count}, z + top, n);
    workspace_release(ws, mark);
  }
}

int reduced_eigen(workspace *ws, int n, int k, const double *a, double *values,
                  double *vectors) {
  const workspace_mark mark = ws->top;
  double *copy = TAKE(ws, double, (ptrdiff_t)n *n);
  double *diagonal = TAKE(ws, double, n);
  double *beside = TAKE(ws, double, n);
  memcpy(copy, a, sizeof(double) * (size_t)n * (size_t)n);
  reduce(ws, n, copy, diagonal, beside);
  const int status =
      tridiagonal_eigen(ws, n, diagonal, beside, 0, k, values, vectors);
  reflect_back(ws, n, k, copy, vectors);
  workspace_release(ws, mark);
  return status;
}
