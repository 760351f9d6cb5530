#include "methods/subspace.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/quasi.h"

const double *adopt_start(const method_input *in, method_output *out) {
  if (!in->start) {
    return NULL;
  }
  return memcpy(out->basis, in->start,
                sizeof(double) * (size_t)in->p * (size_t)in->d);
}

void adopt_leading(workspace *ws, int p, int d, double *scatter,
                   method_output *out) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t cells = (ptrdiff_t)d * d;
  double *cosines = TAKE(ws, double, cells);
  check_solved(symmetric_eigen(ws, p, scatter, out->values));
  cross_product(d, d, p, out->basis, scatter, cosines);
  out->movement = fmax(1 - dot(cells, cosines, cosines) / d, 0);
  memcpy(out->basis, scatter, sizeof(double) * (size_t)p * (size_t)d);
  workspace_release(ws, mark);
}

void adapted_directions(workspace *ws, int p, int d, const double *basis,
                        int stride, ptrdiff_t first, ptrdiff_t count,
                        double *out) {
  quasi_directions(p, first, count, out);
  if (!basis) {
    return;
  }
  const workspace_mark mark = ws->top;
  double *inside = TAKE(ws, double, d);
  /* Projecting keeps a uniform direction uniform, and ignores how the basis is
   * turned inside its span. */
  for (ptrdiff_t i = 0; i < count; i += stride) {
    cross_product(d, 1, p, basis, out + i * p, inside);
    normalise(d, inside);
    product(p, 1, d, basis, inside, out + i * p);
  }
  workspace_release(ws, mark);
}

void weighted_scatter(workspace *ws, int p, ptrdiff_t k, const double *vectors,
                      const double *weights, double *out) {
  const workspace_mark mark = ws->top;
  double *weighted = TAKE(ws, double, k *p);
  for (ptrdiff_t j = 0; j < k; j++) {
    add_multiple(p, weights[j], vectors + j * p, weighted + j * p);
  }
  tcross_product(p, p, k, weighted, vectors, out);
  workspace_release(ws, mark);
}

void add_to_diagonal(ptrdiff_t n, double amount, double *a) {
  for (ptrdiff_t i = 0; i < n; i++) {
    a[i + i * n] += amount;
  }
}

double matrix_trace(ptrdiff_t n, const double *a) {
  double sum = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    sum += a[i + i * n];
  }
  return sum;
}
