#include "inference/sandwich.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

enum { VARIABLES_AT_ONCE = 32 };

static void scale_rows(ptrdiff_t n, ptrdiff_t columns, const double *factor,
                       const double *from, double *to) {
  for (ptrdiff_t j = 0; j < columns; j++) {
    simd->times_d(n, factor, from + j * n, to + j * n);
  }
}

void solve_influence(workspace *ws, ptrdiff_t n, int m, const double *jacobian,
                     double *influence) {
  const workspace_mark mark = ws->top;
  double *inverse = TAKE(ws, double, (ptrdiff_t)m *m);
  double *centred = TAKE(ws, double, n *m);
  const double *ones = filled(ws, n, 1);
  set_identity(m, inverse);
  check_status(solve(ws, m, m, jacobian, inverse), "the sandwich");
  scale_values((ptrdiff_t)m * m, 1 / (double)n, inverse);
  memcpy(centred, influence, sizeof(double) * (size_t)(n * m));
  for (double *column = centred; column < centred + n * m; column += n) {
    add_multiple(n, -dot(n, ones, column) / (double)n, ones, column);
  }
  tcross_product(n, m, m, centred, inverse, influence);
  workspace_release(ws, mark);
}

/* With many directions, the noise in mean(h' z z') would swell its inverse. So
 * it is drawn towards a multiple of I, by the share of its departure that is
 * noise (Ledoit and Wolf). `bent` is h' z. */
static void shrink_jacobian(workspace *ws, const score_rows *r,
                            const double *bent, double *jacobian) {
  const ptrdiff_t n = r->n;
  const ptrdiff_t q = r->q;
  double *sizes = TAKE(ws, double, n);
  double mean = 0;
  for (ptrdiff_t j = 0; j < q; j++) {
    mean += jacobian[j + j * q] / (double)q;
    for (ptrdiff_t i = 0; i < n; i++) {
      sizes[i] += bent[i + j * n] * r->z[i + j * n] / (double)n;
    }
  }
  const double spread =
      dot(q * q, jacobian, jacobian) - mean * mean * (double)q;
  const double noise = dot(n, sizes, sizes);
  const double kept = spread > noise ? 1 - noise / spread : 0;
  scale_values(q * q, kept, jacobian);
  for (ptrdiff_t j = 0; j < q; j++) {
    jacobian[j + j * q] += (1 - kept) * mean;
  }
}

/* A row also acts through the mean and the covariance that whiten v, which move
 * the axis `u` by u_i (1 + v'v_i / 2). `bent` is z times the slope along u. */
static void add_whitening(workspace *ws, const score_rows *r, const double *u,
                          const double *bent, double *influence) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t n = r->n;
  const ptrdiff_t width = r->d + 1;
  double *slopes = TAKE(ws, double, width * r->q);
  double *moves = filled(ws, n * width, 1);
  memcpy(moves + n, r->v, sizeof(double) * (size_t)(n * r->d));
  cross_product(width, r->q, n, moves, bent, slopes);
  scale_values(width * r->q, -0.5 / (double)n, slopes);
  scale_rows(n, width, u, moves, moves);
  scale_values(n, 2, moves);
  simd->multiply_d(n, r->q, width, moves, n, slopes, 1, width, influence, n,
                   true);
  workspace_release(ws, mark);
}

/* Solves the equations of `count` axes from `first`. */
static void solve_axes(workspace *ws, const score_rows *r, ptrdiff_t first,
                       ptrdiff_t count, ptrdiff_t units, double *root) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t n = r->n;
  const ptrdiff_t q = r->q;
  const ptrdiff_t m = q * count;
  double *jacobian = TAKE(ws, double, m *m);
  double *bent = TAKE(ws, double, n *q);
  for (ptrdiff_t k = first; k < first + count; k++) {
    if (units == 0) {
      scale_rows(n, q, r->h + k * n, r->z, root + k * q * n);
    }
    for (ptrdiff_t l = first; l < first + count; l++) {
      scale_rows(n, q, r->jacobians + (r->joint ? l + r->d * k : k) * n, r->z,
                 bent);
      simd->add_cross_d(q, q, n, r->z, n, bent, n,
                        jacobian + (k - first) * q + (l - first) * q * m, m);
      if (units == 0) {
        add_whitening(ws, r, r->u + l * n, bent, root + k * q * n);
      }
    }
    poll_interrupt();
  }
  scale_values(m * m, 1 / (double)n, jacobian);
  if (!r->joint) {
    shrink_jacobian(ws, r, bent, jacobian);
  }
  const ptrdiff_t length = units == 0 ? n : units;
  solve_influence(ws, length, (int)m, jacobian, root + first * q * length);
  workspace_release(ws, mark);
}

void score_root(workspace *ws, const score_rows *rows, ptrdiff_t units,
                double *root) {
  const int count = rows->joint ? rows->d : 1;
  for (int first = 0; first < rows->d; first += count) {
    solve_axes(ws, rows, first, count, units, root);
  }
}

void loading_blocks(workspace *ws, ptrdiff_t n, int q, int d,
                    const double *root, int p, const double *loadings,
                    double *blocks) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t size = (ptrdiff_t)d * d;
  /* For each variable, its n by d root. */
  double *roots = TAKE(ws, double, n *d *VARIABLES_AT_ONCE);
  double *block = TAKE(ws, double, size);
  for (ptrdiff_t first = 0; first < p; first += VARIABLES_AT_ONCE) {
    const ptrdiff_t count =
        p - first < VARIABLES_AT_ONCE ? p - first : VARIABLES_AT_ONCE;
    for (ptrdiff_t k = 0; k < d; k++) {
      simd->multiply_d(n, count, q, root + k * q * n, n, loadings + first, p, 1,
                       roots + k * n, n * d, false);
    }
    for (ptrdiff_t j = 0; j < count; j++) {
      const double *own = roots + j * n * d;
      cross_product(d, d, n, own, own, block);
      for (ptrdiff_t i = 0; i < size; i++) {
        blocks[first + j + i * p] = block[i];
      }
    }
    poll_interrupt();
  }
  workspace_release(ws, mark);
}
