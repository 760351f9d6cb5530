#include "methods/low_rank.h"

#include <math.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

/* The share by which the criterion must rise, for each unit of movement. */
static const double LEAST_RISE = 1e-4;

ptrdiff_t pair_products(const method_input *in, ptrdiff_t first,
                        double *pairs) {
  const ptrdiff_t n = in->n;
  const ptrdiff_t rows = n - first < PAIR_ROWS ? n - first : PAIR_ROWS;
  const double *y = in->y + first;
  for (ptrdiff_t j = 0; j < in->p; j++) {
    for (ptrdiff_t i = 0; i <= j; i++, pairs += rows) {
      simd->times_d(rows, y + i * n, y + j * n, pairs);
    }
  }
  return rows;
}

/* Finds the sum of M E E' M, and returns the criterion at E. */
static double sum_images(workspace *ws, const method_input *in, ptrdiff_t count,
                         const double *matrices, const double *basis,
                         double *scatter) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t p = in->p;
  const ptrdiff_t d = in->d;
  double *images = TAKE(ws, double, p *d *count);
  for (ptrdiff_t k = 0; k < count; k++) {
    product(p, d, p, matrices + k * p * p, basis, images + k * p * d);
  }
  tcross_product(p, p, d * count, images, images, scatter);
  product(p, d, p, scatter, basis, images);
  const double criterion = dot(p * d, images, basis);
  workspace_release(ws, mark);
  return criterion;
}

void joint_low_rank(workspace *ws, const method_input *in, ptrdiff_t count,
                    const double *matrices, int warm, method_output *out) {
  const int p = in->p;
  const int d = in->d;
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  double *projector = TAKE(ws, double, (ptrdiff_t)p *p);
  if (!warm) {
    tcross_product(p, p, p * count, matrices, matrices, scatter);
    adopt_leading(ws, p, d, scatter, out);
  }
  double previous = 0;
  double damping = 0;
  for (out->iterations = 0; out->iterations < in->max_iter;) {
    const double criterion =
        sum_images(ws, in, count, matrices, out->basis, scatter);
    /* The plain step can cycle; with enough of E E' added it must climb. */
    if (criterion < previous * (1 + LEAST_RISE * out->movement)) {
      damping = fmax(2 * damping, criterion / (8 * d));
    }
    previous = criterion;
    tcross_product(p, p, d, out->basis, out->basis, projector);
    add_multiple((ptrdiff_t)p * p, damping, projector, scatter);
    adopt_leading(ws, p, d, scatter, out);
    for (int k = 0; k < d; k++) {
      out->values[k] -= damping;
    }
    out->iterations++;
    if (out->movement < in->tol) {
      break;
    }
    poll_interrupt();
  }
}
