#include "inference/acov.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

void chf_factor(workspace *ws, const criterion_moments *m, int q, bool known,
                double *factor) {
  const ptrdiff_t d = m->d;
  double *bread = TAKE(ws, double, d *d);
  double *meat = TAKE(ws, double, d *d);
  double *half = TAKE(ws, double, d *d);
  const double size = sqrt(dot(d * d, m->curvature, m->curvature));
  memcpy(bread, m->curvature, sizeof(double) * (size_t)(d * d));
  check_status(symmetric_power(ws, m->d, bread, -1, fmax(1e-12 * size, 1e-100)),
               "the asymptotic covariance");
  add_multiple(d * d, pow(9.0 / 8, q / 2.0 + 1), m->second, meat);
  add_multiple(d * d, known ? 0 : -1, m->linear, meat);
  product(d, d, d, bread, meat, half);
  product(d, d, d, half, bread, factor);
}

/* The symmetric p by p matrix of the quadratic form in the white row that moves
 * one entry of B. */
static void fill_form(const whitened_model *m, const double *rest,
                      const double *signal, double *form) {
  const double *r = m->roots;
  for (ptrdiff_t b = 0; b < m->p; b++) {
    for (ptrdiff_t a = 0; a < m->p; a++) {
      form[a + b * m->p] =
          (r[a] * rest[a] * signal[b] + r[b] * rest[b] * signal[a]) /
          (2 * (r[a] + r[b]));
    }
  }
}

/* The fourth cumulants of the signal, as they act on symmetric matrices. */
static double *fourth_cumulants(workspace *ws, const whitened_model *m) {
  const ptrdiff_t n = m->n;
  const ptrdiff_t d = m->d;
  const ptrdiff_t size = d * d;
  double *pairs = TAKE(ws, double, n *size);
  double *fourth = TAKE(ws, double, size *size);
  for (ptrdiff_t i = 0; i < size; i++) {
    simd->times_d(n, m->v + i % d * n, m->v + i / d * n, pairs + i * n);
  }
  cross_product(size, size, n, pairs, pairs, fourth);
  scale_values(size * size, 1 / (double)n, fourth);
  for (ptrdiff_t i = 0; i < size; i++) {
    fourth[i + i * size] -= 2;
    fourth[i % d * (d + 1) + i / d * (d + 1) * size] -= 1;
  }
  return fourth;
}

/* Two forms A and B in a white row have the covariance 2 tr(A B), plus the
 * cumulants between their parts inside the signal. */
void whitening_covariance(workspace *ws, const whitened_model *m, double *out) {
  const ptrdiff_t p = m->p;
  const ptrdiff_t d = m->d;
  const ptrdiff_t q = p - d;
  const ptrdiff_t size = q * d;
  double *forms = TAKE(ws, double, p *p *size);
  double *inner = TAKE(ws, double, d *d *size);
  double *half = TAKE(ws, double, d *(p + d * size));
  for (ptrdiff_t i = 0; i < size; i++) {
    double *form = forms + i * p * p;
    fill_form(m, m->rest + i % q * p, m->signal + i / q * p, form);
    product(p, d, p, form, m->signal, half);
    cross_product(d, d, p, m->signal, half, inner + i * d * d);
  }
  poll_interrupt();
  cross_product(size, size, p * p, forms, forms, out);
  scale_values(size * size, 2, out);
  product(d * d, size, d * d, fourth_cumulants(ws, m), inner, half);
  simd->add_cross_d(size, size, d * d, inner, d * d, half, d * d, out, size);
}
