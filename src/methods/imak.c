/* Iterative metric adaptation for radial kernels (Kawanabe et al. 2007).
 * For the kernel k_j around c_j with metric M / s, one row's term in Stein's
 * identity is k_j(y) (v_j - u), where v_j = M c_j / s and u = y + M y / s. */
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"
#include "methods/subspace.h"
#include "simd/kernels.h"

enum { CHUNK_ROWS = 256, SLAB_ROWS = 16 * CHUNK_ROWS };

/* The kernels of one width. Two terms appended to every row and centre let
 * plain products give the exponents and u'v - |u|^2 / 2. */
typedef struct {
  double *metric;     /* M / s */
  double *centers;    /* p + 2 by m: v, -1/2 and -c'v / 2 */
  double *rows;       /* a chunk: y, y'My / s and 1 */
  double *shifted;    /* a chunk: u, |u|^2 and 1 */
  double *kernels;    /* a chunk: k */
  double *mixed;      /* a chunk: k (u'v - |u|^2 / 2) */
  double *shift_sums; /* p + 2 by m: shifted' kernels */
  double *gram_sums;  /* m by m: kernels' kernels */
  double *mixed_sums; /* m by m: mixed' kernels */
} kernel_family;

typedef struct {
  const method_input *in;
  kernel_family *families;
  ptrdiff_t slab;
} kernel_job;

static kernel_family open_family(workspace *ws, const method_input *in,
                                 const double *metric, double width) {
  const ptrdiff_t m = in->kernels;
  const ptrdiff_t p = in->p;
  const kernel_family family = {.metric = TAKE(ws, double, p *p),
                                .centers = TAKE(ws, double, (p + 2) * m),
                                .rows = TAKE(ws, double, (p + 2) * CHUNK_ROWS),
                                .shifted =
                                    TAKE(ws, double, (p + 2) * CHUNK_ROWS),
                                .kernels = TAKE(ws, double, m *CHUNK_ROWS),
                                .mixed = TAKE(ws, double, m *CHUNK_ROWS),
                                .shift_sums = TAKE(ws, double, (p + 2) * m),
                                .gram_sums = TAKE(ws, double, m *m),
                                .mixed_sums = TAKE(ws, double, m *m)};
  add_multiple(p * p, 1 / (width * (double)p), metric, family.metric);
  double *center = TAKE(ws, double, p);
  for (ptrdiff_t j = 0; j < m; j++) {
    /* The rows are sorted by length, so a stride covers every radius. */
    const ptrdiff_t row = (2 * j + 1) * in->n / (2 * m);
    for (ptrdiff_t k = 0; k < p; k++) {
      center[k] = in->y[row + k * in->n];
    }
    double *v = family.centers + j * (p + 2);
    product(p, 1, p, family.metric, center, v);
    v[p] = -0.5;
    v[p + 1] = -0.5 * dot(p, center, v);
  }
  return family;
}

static void load_chunk(const method_input *in, const kernel_family *family,
                       ptrdiff_t first, ptrdiff_t rows) {
  const ptrdiff_t p = in->p;
  double *y = family->rows;
  double *u = family->shifted;
  simd->multiply_d(rows, p, p, in->y + first, in->n, family->metric, 1, p, u,
                   rows, false);
  for (ptrdiff_t i = p * rows; i < (p + 1) * rows; i++) {
    y[i] = u[i] = 0;
    y[i + rows] = u[i + rows] = 1;
  }
  for (ptrdiff_t k = 0; k < p; k++) {
    for (ptrdiff_t i = 0, at = k * rows; i < rows; i++, at++) {
      y[at] = in->y[first + i + k * in->n];
      y[i + p * rows] += y[at] * u[at];
      u[at] += y[at];
      u[i + p * rows] += u[at] * u[at];
    }
  }
}

static void sum_slab(void *data, ptrdiff_t task, int worker) {
  (void)worker;
  const kernel_job *job = data;
  const kernel_family *f = job->families + task;
  const ptrdiff_t n = job->in->n;
  const ptrdiff_t terms = job->in->p + 2;
  const ptrdiff_t m = job->in->kernels;
  for (ptrdiff_t first = job->slab; first < n && first < job->slab + SLAB_ROWS;
       first += CHUNK_ROWS) {
    const ptrdiff_t rows = n - first < CHUNK_ROWS ? n - first : CHUNK_ROWS;
    load_chunk(job->in, f, first, rows);
    product(rows, m, terms, f->rows, f->centers, f->kernels);
    simd->exp_d(rows * m, f->kernels, f->kernels);
    simd->multiply_d(rows, m, terms - 1, f->shifted, rows, f->centers, 1, terms,
                     f->mixed, rows, false);
    simd->times_d(rows * m, f->mixed, f->kernels, f->mixed);
    simd->add_cross_d(terms, m, rows, f->shifted, rows, f->kernels, rows,
                      f->shift_sums, terms);
    simd->add_cross_d(m, m, rows, f->kernels, rows, f->kernels, rows,
                      f->gram_sums, m);
    simd->add_cross_d(m, m, rows, f->mixed, rows, f->kernels, rows,
                      f->mixed_sums, m);
  }
}

/* The mean of each kernel's terms (m by p), and their inner products about
 * those means (m by m). */
static void signal_and_noise(const method_input *in, const kernel_family *f,
                             double *signal, double *noise) {
  const ptrdiff_t p = in->p;
  const ptrdiff_t m = in->kernels;
  const double n = (double)in->n;
  for (ptrdiff_t j = 0; j < m; j++) {
    const double *sums = f->shift_sums + j * (p + 2);
    for (ptrdiff_t k = 0; k < p; k++) {
      signal[j + k * m] =
          (f->centers[k + j * (p + 2)] * sums[p + 1] - sums[k]) / n;
    }
  }
  tcross_product(m, m, p, signal, signal, noise);
  for (ptrdiff_t j = 0; j < m; j++) {
    for (ptrdiff_t i = 0; i <= j; i++) {
      const double inner =
          dot(p, f->centers + i * (p + 2), f->centers + j * (p + 2));
      const double sum = inner * f->gram_sums[i + j * m] -
                         f->mixed_sums[i + j * m] - f->mixed_sums[j + i * m];
      noise[i + j * m] = noise[j + i * m] = sum / n - noise[i + j * m];
    }
  }
}

/* Adds the d best normalised vectors of one width to `pooled`. They are the
 * eigenvectors of n B G^-1 B', which is p by p, where the generalised
 * eigenproblem is m by m. */
static void pool_vectors(workspace *ws, const method_input *in,
                         const kernel_family *family, double *pooled) {
  const int p = in->p;
  const ptrdiff_t m = in->kernels;
  const ptrdiff_t cells = (ptrdiff_t)p * p;
  double *signal = TAKE(ws, double, m *p);
  double *solved = TAKE(ws, double, m *p);
  double *noise = TAKE(ws, double, m *m);
  double *ratios = TAKE(ws, double, cells);
  double *values = TAKE(ws, double, p);
  double *best = TAKE(ws, double, cells);
  signal_and_noise(in, family, signal, noise);
  add_to_diagonal(m, in->ridge * matrix_trace(m, noise) / (double)m, noise);
  memcpy(solved, signal, sizeof(double) * (size_t)(m * p));
  check_solved(solve(ws, (int)m, p, noise, solved));
  cross_product(p, p, m, signal, solved, ratios);
  check_solved(symmetric_eigen(ws, p, ratios, values));
  weighted_scatter(ws, p, in->d, ratios, values, best);
  add_multiple(cells, (double)in->n, best, pooled);
}

/* Equal weight for the d leading eigenvectors, and trace p. */
static void adapt_metric(workspace *ws, const method_input *in,
                         const double *vectors, const double *values,
                         double *metric) {
  double *weights = TAKE(ws, double, in->p);
  double leading = 0;
  for (int k = 0; k < in->d; k++) {
    leading += values[k] / in->d;
  }
  for (int k = 0; k < in->p; k++) {
    weights[k] = k < in->d ? leading : values[k];
  }
  weighted_scatter(ws, in->p, in->p, vectors, weights, metric);
  scale_values((ptrdiff_t)in->p * in->p, in->p / matrix_trace(in->p, metric),
               metric);
}

static void imak_round(workspace *ws, const method_input *in, double *metric,
                       method_output *out) {
  const workspace_mark mark = ws->top;
  const int count = in->width_count;
  kernel_job job = {in, TAKE(ws, kernel_family, count), 0};
  double *pooled = TAKE(ws, double, (ptrdiff_t)in->p * in->p);
  for (int s = 0; s < count; s++) {
    job.families[s] = open_family(ws, in, metric, in->widths[s]);
  }
  for (; job.slab < in->n; job.slab += SLAB_ROWS) {
    run_tasks(ws, sum_slab, &job, count,
              3.0 * SLAB_ROWS * in->kernels * in->kernels);
    poll_interrupt();
  }
  for (int s = 0; s < count; s++) {
    pool_vectors(ws, in, job.families + s, pooled);
  }
  adopt_leading(ws, in->p, in->d, pooled, out);
  adapt_metric(ws, in, pooled, out->values, metric);
  workspace_release(ws, mark);
}

void fit_imak(workspace *ws, const method_input *in, method_output *out) {
  const ptrdiff_t p = in->p;
  double *metric = TAKE(ws, double, p *p);
  if (adopt_start(in, out)) {
    tcross_product(p, p, in->d, in->start, in->start, metric);
    scale_values(p * p, (double)p / in->d, metric);
  } else {
    add_to_diagonal(p, 1, metric);
  }
  for (; out->iterations < in->max_iter; out->iterations++) {
    imak_round(ws, in, metric, out);
  }
}
