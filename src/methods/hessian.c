/* Joint low-rank approximation of Hessians of the log characteristic function,
 * at `points` points of length `radius`. */
#include <complex.h>
#include <math.h>

#include "core/linalg.h"
#include "methods/low_rank.h"
#include "simd/kernels.h"

/* Inside the subspace all of a point's length acts on the signal. */
static const double INNER_SHARE = 0.8;

/* Sums of cos(t'y), then of sin(t'y), times the pair products, y and 1: one
 * column for each wave. */
static double *wave_sums(workspace *ws, const method_input *in, ptrdiff_t count,
                         const double *points) {
  const ptrdiff_t p = in->p;
  const ptrdiff_t pairs = pair_count(p);
  const ptrdiff_t terms = pairs + p + 1;
  double *sums = TAKE(ws, double, 2 * count * terms);
  double *features = TAKE(ws, double, PAIR_ROWS *terms);
  double *waves = TAKE(ws, double, 2 * count * PAIR_ROWS);
  for (ptrdiff_t first = 0; first < in->n; first += PAIR_ROWS) {
    const ptrdiff_t rows = pair_products(in, first, features);
    for (ptrdiff_t j = 0; j <= p; j++) {
      for (ptrdiff_t i = 0; i < rows; i++) {
        features[i + (pairs + j) * rows] =
            j < p ? in->y[first + i + j * in->n] : 1;
      }
    }
    simd->multiply_d(rows, count, p, in->y + first, in->n, points, 1, p, waves,
                     rows, false);
    simd->sincos_d(rows * count, waves, waves + rows * count, waves);
    simd->add_cross_d(terms, 2 * count, rows, features, rows, waves, rows, sums,
                      terms);
    poll_interrupt();
  }
  return sums;
}

/* The real and imaginary parts of |phi| (I + the Hessian of log phi). */
static void hessian_parts(const method_input *in, const double *cosines,
                          const double *sines, double *real,
                          double *imaginary) {
  const ptrdiff_t p = in->p;
  const ptrdiff_t linear = pair_count(p);
  const double complex total = cosines[linear + p] + I * sines[linear + p];
  const double complex inverse = cabs(total) > 0 ? 1 / total : 0;
  const double size = cabs(total) / (double)in->n;
  for (ptrdiff_t j = 0; j < p; j++) {
    const double complex mean_j =
        (cosines[linear + j] + I * sines[linear + j]) * inverse;
    for (ptrdiff_t i = 0; i < p; i++) {
      const ptrdiff_t pair = pair_index(i, j);
      const double complex spread =
          cosines[pair] + I * sines[pair] -
          (cosines[linear + i] + I * sines[linear + i]) * mean_j;
      const double complex entry = size * ((i == j) - spread * inverse);
      real[i + j * p] = creal(entry);
      imaginary[i + j * p] = cimag(entry);
    }
  }
}

/* Fits at points on the whole sphere, or inside the subspace `around`. */
static void fit_at_points(workspace *ws, const method_input *in,
                          const double *around, method_output *out) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t p = in->p;
  const ptrdiff_t count = in->points;
  const ptrdiff_t terms = pair_count(p) + p + 1;
  double *points = TAKE(ws, double, p *count);
  double *matrices = TAKE(ws, double, 2 * count * p * p);
  adapted_directions(ws, in->p, in->d, around, 1, around ? count : 0, count,
                     points);
  scale_values(p * count, in->radius * (around ? INNER_SHARE : 1), points);
  const double *sums = wave_sums(ws, in, count, points);
  for (ptrdiff_t k = 0; k < count; k++) {
    hessian_parts(in, sums + k * terms, sums + (count + k) * terms,
                  matrices + k * p * p, matrices + (count + k) * p * p);
  }
  joint_low_rank(ws, in, 2 * count, matrices, around != NULL, out);
  workspace_release(ws, mark);
}

void fit_hessian(workspace *ws, const method_input *in, method_output *out) {
  if (!adopt_start(in, out)) {
    fit_at_points(ws, in, NULL, out);
  }
  fit_at_points(ws, in, out->basis, out);
}
