#include "clusters/em.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"
#include "simd/kernels.h"

enum { BLOCK = 128, CHUNK = 32 * BLOCK, BATCH = 16, PANEL = 6 };

/* The sums of an E step, in one array so that chunks add up in one loop. With
 * r the posteriors and w the weights, they are the sums of r, w, w y and
 * w y y' for each group. */
typedef struct {
  double *totals, *mass, *weight, *first, *second;
} sums;
enum { LOG_LIKELIHOOD, ENTROPY, TOTALS };

typedef struct {
  double *white, *weights, *posteriors, *density, *entropy;
} scratch;

typedef struct {
  const double *y;
  ptrdiff_t n;
  t_mixture *model;
  /* How many distinct scatters there are: 1 or k. */
  int shapes;
  /* Upper triangles U with U U' the inverse scatter, and U' times the means. */
  double *roots, *centres;
  t_law *laws;
  /* If given, these stand in for the posteriors. */
  const int *labels;
  /* If given, the step fills these and takes no moments. */
  const row_results *rows;
  scratch *scratch;
  double *total, *partial, *pooled;
  ptrdiff_t length, first_chunk;
} em;

static sums sums_in(const em *e, double *at) {
  const ptrdiff_t k = e->model->k;
  double *mass = at + TOTALS;
  return (sums){at, mass, mass + k, mass + 2 * k, mass + (2 + e->model->p) * k};
}

static em open_em(workspace *ws, const double *y, ptrdiff_t n, t_mixture *m) {
  const ptrdiff_t p = m->p;
  const ptrdiff_t k = m->k;
  em e = {.y = y, .n = n, .model = m, .shapes = isinf(m->pooling) ? 1 : m->k};
  e.length = TOTALS + (2 + p) * k + p * p * e.shapes;
  e.roots = TAKE(ws, double, p *p *e.shapes);
  e.centres = TAKE(ws, double, p *k);
  e.laws = TAKE(ws, t_law, k);
  e.pooled = TAKE(ws, double, p *p);
  e.total = TAKE(ws, double, e.length);
  e.partial = TAKE(ws, double, e.length *(n > CHUNK ? BATCH : 1));
  e.scratch = TAKE(ws, scratch, ws->threads);
  for (int i = 0; i < ws->threads; i++) {
    e.scratch[i] =
        (scratch){TAKE(ws, double, BLOCK *p), TAKE(ws, double, BLOCK *k),
                  TAKE(ws, double, BLOCK *k), TAKE(ws, double, BLOCK),
                  TAKE(ws, double, BLOCK)};
  }
  return e;
}

/* Gram-Schmidt in the inner product `a` gives upper triangular U with U' a U
 * the identity. Returns log det U, or NaN unless `a` is positive definite. */
static double inverse_root(int p, const double *a, double *u, double *work) {
  double log_det = 0;
  for (ptrdiff_t j = 0; j < p; j++) {
    double *column = u + j * p;
    double square = a[j + j * p];
    for (ptrdiff_t i = 0; i < j; i++) {
      work[i] = -dot(i + 1, u + i * p, a + j * p);
      square -= work[i] * work[i];
    }
    if (!(square > 0)) {
      return NAN;
    }
    simd->multiply_d(j, 1, j, u, p, work, 1, 1, column, p, false);
    column[j] = 1;
    simd->shift_and_scale(j + 1, column, 0, 1 / sqrt(square), column);
    log_det -= log(square) / 2;
  }
  return log_det;
}

/* trace(U' a U) */
static double trace_in(int p, const double *u, const double *a, double *work) {
  product(p, p, p, a, u, work);
  return dot((ptrdiff_t)p * p, u, work);
}

static int prepare_laws(em *e) {
  const t_mixture *m = e->model;
  const ptrdiff_t p = m->p;
  const double power = (m->df + m->p) / 2;
  const double scale =
      lgamma(power) - lgamma(m->df / 2) - m->p * log(m->df * M_PI) / 2;
  double log_det = 0;
  double noise = 0;
  for (ptrdiff_t g = 0; g < m->k; g++) {
    double *root = e->roots + g % e->shapes * p * p;
    if (g < e->shapes) {
      log_det = inverse_root(m->p, m->scatters + g * p * p, root, e->pooled);
      noise = trace_in(m->p, root, m->noise, e->pooled);
    }
    if (isnan(log_det)) {
      return 1;
    }
    cross_product(p, 1, p, root, m->means + g * p, e->centres + g * p);
    e->laws[g] = (t_law){log(m->shares[g]) + scale + log_det, power, 1 / m->df,
                         1 + noise / m->df};
  }
  return 0;
}

static void weigh_rows(const em *e, const scratch *s, ptrdiff_t first,
                       ptrdiff_t count) {
  const ptrdiff_t p = e->model->p;
  const ptrdiff_t stride = padded(count);
  for (ptrdiff_t g = 0; g < e->model->k; g++) {
    for (ptrdiff_t j = 0; g < e->shapes && j < p; j += PANEL) {
      const ptrdiff_t end = j + PANEL < p ? j + PANEL : p;
      simd->multiply_d(count, end - j, end, e->y + first, e->n,
                       e->roots + (g * p + j) * p, 1, p, s->white + j * BLOCK,
                       BLOCK, false);
    }
    simd->squared_distances(stride, (int)p, s->white, BLOCK, e->centres + g * p,
                            s->weights + g * stride);
  }
  simd->t_posteriors(stride, e->model->k, e->laws, s->weights, s->posteriors,
                     s->density, s->entropy);
}

static void weigh_labels(const em *e, const scratch *s, ptrdiff_t first,
                         ptrdiff_t count) {
  for (ptrdiff_t g = 0; g < e->model->k; g++) {
    for (ptrdiff_t i = 0, at = g * padded(count); i < count; i++, at++) {
      s->weights[at] = s->posteriors[at] = e->labels[first + i] == g + 1;
    }
  }
}

static double sum_of(ptrdiff_t n, const double *x) {
  double lanes[4] = {0};
  ptrdiff_t i = 0;
  for (; i + 4 <= n; i += 4) {
    for (int lane = 0; lane < 4; lane++) {
      lanes[lane] += x[i + lane];
    }
  }
  for (; i < n; i++) {
    lanes[0] += x[i];
  }
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

static void add_moments(const em *e, const scratch *s, ptrdiff_t first,
                        ptrdiff_t count, const sums *to) {
  const ptrdiff_t p = e->model->p;
  const ptrdiff_t k = e->model->k;
  const ptrdiff_t stride = padded(count);
  const double *y = e->y + first;
  simd->add_cross_d(p, k, count, y, e->n, s->weights, stride, to->first, p);
  for (ptrdiff_t g = 0; g < k; g++) {
    to->mass[g] += sum_of(count, s->posteriors + g * stride);
    to->weight[g] += sum_of(count, s->weights + g * stride);
  }
  for (ptrdiff_t g = e->shapes; g < k; g++) {
    for (ptrdiff_t i = 0; i < count; i++) {
      s->weights[i] += s->weights[i + g * stride];
    }
  }
  for (ptrdiff_t g = 0; g < e->shapes; g++) {
    /* Only the lower triangle, a panel at a time. */
    for (ptrdiff_t j = 0; j < p; j++) {
      simd->times_d(count, y + j * e->n, s->weights + g * stride,
                    s->white + j * BLOCK);
    }
    for (ptrdiff_t j = 0; j < p; j += 4) {
      simd->add_cross_d(p - j, p - j < 4 ? p - j : 4, count,
                        s->white + j * BLOCK, BLOCK, y + j * e->n, e->n,
                        to->second + (g * p + j) * p + j, p);
    }
  }
}

static void store_rows(const em *e, const scratch *s, ptrdiff_t first,
                       ptrdiff_t count) {
  const row_results *to = e->rows;
  const ptrdiff_t stride = padded(count);
  const size_t bytes = sizeof(double) * (size_t)count;
  for (ptrdiff_t g = 0; to->posteriors && g < e->model->k; g++) {
    memcpy(to->posteriors + first + g * e->n, s->posteriors + g * stride,
           bytes);
  }
  for (ptrdiff_t i = 0; to->labels && i < count; i++) {
    const double *row = s->posteriors + i;
    int best = 0;
    for (int g = 1; g < e->model->k; g++) {
      best = row[g * stride] > row[best * stride] ? g : best;
    }
    to->labels[first + i] = best + 1;
  }
}

static void sum_chunk(void *job, ptrdiff_t task, int worker) {
  const em *e = job;
  const scratch *s = e->scratch + worker;
  const sums to = sums_in(e, e->partial + task * e->length);
  memset(to.totals, 0, sizeof(double) * (size_t)e->length);
  const ptrdiff_t start = (e->first_chunk + task) * CHUNK;
  for (ptrdiff_t i = start; i < start + CHUNK && i < e->n; i += BLOCK) {
    const ptrdiff_t count = e->n - i < BLOCK ? e->n - i : BLOCK;
    (e->labels ? weigh_labels : weigh_rows)(e, s, i, count);
    to.totals[LOG_LIKELIHOOD] += sum_of(count, s->density);
    to.totals[ENTROPY] += sum_of(count, s->entropy);
    if (e->rows) {
      store_rows(e, s, i, count);
    } else {
      add_moments(e, s, i, count, &to);
    }
  }
}

static void expect(const workspace *ws, em *e) {
  const ptrdiff_t chunks = (e->n + CHUNK - 1) / CHUNK;
  const double p = e->model->p;
  /* Memory, not arithmetic, sets the time of a chunk when p is small. */
  const double flops = CHUNK * (4 * p * p * e->shapes + 2000.0 * e->model->k);
  memset(e->total, 0, sizeof(double) * (size_t)e->length);
  for (e->first_chunk = 0; e->first_chunk < chunks; e->first_chunk += BATCH) {
    const ptrdiff_t left = chunks - e->first_chunk;
    const ptrdiff_t count = left < BATCH ? left : BATCH;
    run_tasks(ws, sum_chunk, e, count, flops);
    for (ptrdiff_t task = 0; task < count; task++) {
      for (ptrdiff_t i = 0; i < e->length; i++) {
        e->total[i] += e->partial[i + task * e->length];
      }
    }
    poll_interrupt();
  }
}

/* Dividing by the weights, not by the count of rows, has the same fixed point
 * and gets there sooner (Kent, Tyler and Vardi, 1994). */
static void maximise(const em *e) {
  t_mixture *m = e->model;
  const ptrdiff_t p = m->p;
  const sums s = sums_in(e, e->total);
  const double mass = sum_of(m->k, s.mass);
  const double weight = sum_of(m->k, s.weight);
  for (ptrdiff_t g = 0; g < m->k; g++) {
    double *mean = m->means + g * p;
    double *second = s.second + g % e->shapes * p * p;
    m->shares[g] = (s.mass[g] + m->evening) / (mass + m->k * m->evening);
    simd->shift_and_scale(p, s.first + g * p, 0, 1 / fmax(s.weight[g], 1e-200),
                          mean);
    for (ptrdiff_t j = 0; j < p; j++) {
      for (ptrdiff_t i = j; i < p; i++) {
        second[i + j * p] -= s.first[i + g * p] * mean[j];
        second[j + i * p] = second[i + j * p];
      }
    }
  }
  memset(e->pooled, 0, sizeof(double) * (size_t)(p * p));
  for (ptrdiff_t g = 0; g < e->shapes; g++) {
    for (ptrdiff_t i = 0; i < p * p; i++) {
      e->pooled[i] += s.second[i + g * p * p] / weight;
    }
  }
  for (ptrdiff_t g = 0; g < m->k; g++) {
    const double own = e->shapes > 1 ? 1 / (s.weight[g] + m->pooling) : 0;
    const double *second = s.second + g % e->shapes * p * p;
    const double share = 1 - own * s.weight[g];
    for (ptrdiff_t i = 0; i < p * p; i++) {
      m->scatters[i + g * p * p] =
          own * second[i] + share * e->pooled[i] + m->ridge[i];
    }
  }
}

void start_mixture(workspace *ws, const double *y, ptrdiff_t n,
                   const int *labels, t_mixture *model) {
  const workspace_mark mark = ws->top;
  em e = open_em(ws, y, n, model);
  e.labels = labels;
  expect(ws, &e);
  maximise(&e);
  workspace_release(ws, mark);
}

int run_em(workspace *ws, const double *y, ptrdiff_t n, t_mixture *model,
           int max_iter, double tolerance, const row_results *rows,
           em_result *result) {
  em e = open_em(ws, y, n, model);
  *result = (em_result){.log_likelihood = -INFINITY};
  for (;;) {
    if (prepare_laws(&e) != 0) {
      return 1;
    }
    const bool last = result->converged || result->iterations == max_iter;
    const double before = result->log_likelihood;
    e.rows = last ? rows : NULL;
    expect(ws, &e);
    result->log_likelihood = e.total[LOG_LIKELIHOOD];
    result->entropy = e.total[ENTROPY];
    if (last) {
      return 0;
    }
    result->converged =
        fabs(result->log_likelihood - before) < tolerance * (double)n;
    result->iterations++;
    maximise(&e);
  }
}
