#include "search/dependence.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/threads.h"
#include "search/marginal.h"
#include "simd/kernels.h"

/* Only the latest components get features, which bounds their number. */
enum { MOST_AXES = 10, WAVES_PER_AXIS = 4 };
enum { FEW_FEATURES = 32 };

/* Functions as columns, with the mean gradient of each as a row of `slopes`. */
typedef struct {
  rows values;
  double *slopes;
  int room;
} feature_list;

static float *add_feature(feature_list *list) {
  return column_of(&list->values, list->values.p++);
}

static void set_slope(feature_list *list, int feature, int axis, double slope) {
  list->slopes[feature + axis * list->room] = slope;
}

/* Adds cos v, sin v, cos 2v and sin 2v. */
static void add_waves(feature_list *list, const rows *v, int axis) {
  const float *one = list->values.x;
  for (int frequency = 1; frequency <= 2; frequency++) {
    const int first = list->values.p;
    float *cosine = add_feature(list);
    float *sine = add_feature(list);
    for (ptrdiff_t i = 0; i < v->n; i++) {
      sine[i] = (float)frequency * column_of(v, axis)[i];
    }
    simd->sincos_f(v->n, sine, sine, cosine);
    set_slope(list, first, axis, -frequency * mean_product(v, sine, one));
    set_slope(list, first + 1, axis, frequency * mean_product(v, cosine, one));
  }
}

/* Adds sin(v_a) sin(v_b), given the columns where each axis's waves begin. */
static void add_pair(feature_list *list, int a, const float *waves_a, int b,
                     const float *waves_b) {
  const rows *values = &list->values;
  const float *sine_a = waves_a + values->stride;
  const float *sine_b = waves_b + values->stride;
  set_slope(list, values->p, a, mean_product(values, waves_a, sine_b));
  set_slope(list, values->p, b, mean_product(values, waves_b, sine_a));
  float *pair = add_feature(list);
  for (ptrdiff_t i = 0; i < values->n; i++) {
    pair[i] = sine_a[i] * sine_b[i];
  }
}

static feature_list raw_features(workspace *ws, const rows *v) {
  const int k = v->p;
  const int room = 1 + k + WAVES_PER_AXIS * k + k * (k - 1) / 2;
  feature_list list = {new_rows(ws, v->n, room),
                       TAKE(ws, double, (ptrdiff_t)room *k), room};
  list.values.p = 0;
  for (int axis = -1; axis < k; axis++) {
    float *linear = add_feature(&list);
    for (ptrdiff_t i = 0; i < v->n; i++) {
      linear[i] = axis < 0 ? 1 : column_of(v, axis)[i];
    }
    if (axis >= 0) {
      set_slope(&list, 1 + axis, axis, 1);
    }
  }
  const float *waves[MOST_AXES];
  for (int a = 0; a < k; a++) {
    waves[a] = column_of(&list.values, list.values.p);
    add_waves(&list, v, a);
  }
  for (int a = 0; a < k; a++) {
    for (int b = 0; b < a; b++) {
      add_pair(&list, a, waves[a], b, waves[b]);
    }
  }
  return list;
}

/* Gram-Schmidt, as coefficients: column j makes the j-th orthonormal function,
 * and is zero where that feature repeats earlier ones. */
static double *orthonormal_coefficients(workspace *ws, const rows *values) {
  const int m = values->p;
  const double *gram = mean_products(ws, values, values);
  double *coefficients = TAKE(ws, double, (ptrdiff_t)m *m);
  for (ptrdiff_t j = 0; j < m; j++) {
    double *column = coefficients + j * m;
    double variance = gram[j + j * m];
    column[j] = 1;
    for (ptrdiff_t i = 0; i < j; i++) {
      const double along = dot(i + 1, coefficients + i * m, gram + j * m);
      variance -= along * along;
      for (int l = 0; l <= i; l++) {
        column[l] -= along * coefficients[l + i * m];
      }
    }
    const double scale = variance > 1e-3 ? 1 / sqrt(variance) : 0;
    for (int l = 0; l <= j; l++) {
      column[l] *= scale;
    }
  }
  return coefficients;
}

/* Mixes m orthonormal functions into ones whose mean gradients, given as the
 * rows of `slopes`, vanish. A gradient within noise of zero is left alone. */
static double *without_tilts(workspace *ws, double *slopes, int m, int k,
                             double n) {
  int kept = 0;
  for (ptrdiff_t j = 0; j < k; j++) {
    double *tilt = slopes + (ptrdiff_t)kept * m;
    for (int i = 0; i < m; i++) {
      tilt[i] = slopes[i + j * m];
    }
    project_out(m, kept, slopes, tilt);
    kept += normalise(m, tilt) > 4 * sqrt(m / n);
  }
  double *mix = TAKE(ws, double, (ptrdiff_t)m *m);
  for (ptrdiff_t j = 0; j < m; j++) {
    mix[j + j * m] = 1;
    project_out(m, kept, slopes, mix + j * m);
    normalise(m, mix + j * m);
  }
  return mix;
}

features features_of(workspace *ws, const rows *found) {
  const int k = found->p < MOST_AXES ? found->p : MOST_AXES;
  const rows latest = {column_of(found, found->p - k), found->n, found->stride,
                       k};
  const rows *v = &latest;
  if (k == 0) {
    return (features){*v, *v, NULL};
  }
  const feature_list raw = raw_features(ws, v);
  const int m = raw.room - 1 - k;
  const double *nonlinear =
      orthonormal_coefficients(ws, &raw.values) + (ptrdiff_t)(1 + k) * raw.room;
  double *slopes = TAKE(ws, double, (ptrdiff_t)m *k);
  cross_product(m, k, raw.room, nonlinear, raw.slopes, slopes);
  /* The spread, unlike the mean, can also follow the components linearly. */
  const rows all =
      rows_times(ws, &raw.values, nonlinear - (ptrdiff_t)k * raw.room, k + m);
  const rows curved = {column_of(&all, k), all.n, all.stride, m};
  const rows for_mean =
      rows_times(ws, &curved, without_tilts(ws, slopes, m, k, (double)v->n), m);
  return (features){for_mean, all, raw.values.x};
}

/* Adds the evidence that unit-variance `response` follows one of the features,
 * each as likely as the next and none as likely as all. `fitted` gets the
 * posterior mean of the regression. */
static void follows(const rows *f, const float *response,
                    const selection_penalty *t, verdict *v, float *fitted) {
  const double paid = penalty_of(t, v->information) - 0.5 * log1p(t->n / 20);
  double sums[MAX_FEATURES] = {0};
  float share[2 * MAX_FEATURES] = {0};
  simd->add_cross_f(f->p, 1, f->stride, f->x, f->stride, response, 0, sums,
                    f->p);
  for (int j = 0; j < f->p; j++) {
    const double explained = sums[j] * sums[j] / (t->n * t->n);
    share[j] = (float)(t->n * explained / 2 + paid -
                       penalty_of(t, v->information + explained));
  }
  v->evidence += log_mean_exp(share, 2 * f->p);
  for (int j = 0; j < f->p; j++) {
    share[j] *= (float)(sums[j] / t->n);
    v->information += share[j] * sums[j] / t->n;
    v->curvature += share[j] * sums[j] / t->n;
  }
  if (f->p <= FEW_FEATURES) {
    simd->multiply_f(f->stride, 1, f->p, f->x, f->stride, share, 1, 1, fitted,
                     f->stride, false);
    return;
  }
  /* Most of many features add next to nothing, and are not worth reading. */
  const float least = (float)(0.05 / sqrt(t->n));
  memset(fitted, 0, sizeof(float) * (size_t)f->stride);
  for (int j = 0; j < f->p; j++) {
    if (fabsf(share[j]) > least) {
      add_scaled(f->n, share[j], column_of(f, j), fitted);
    }
  }
}

void add_dependence(const features *f, const float *u,
                    const selection_penalty *t, verdict *v, float *slopes,
                    float *scratch) {
  const rows *like = &f->for_mean;
  if (like->p == 0) {
    return;
  }
  float *fitted = scratch;
  float *sine = scratch + like->stride;
  float *cosine = sine + like->stride;
  follows(like, u, t, v, fitted);
  add_scaled(like->n, 1, fitted, slopes);

  /* cos(u) stands for the spread: unlike u^2 it is safe with heavy tails. */
  simd->sincos_f(like->n, u, sine, cosine);
  const double mean = mean_product(like, cosine, f->one);
  const float scale =
      (float)(1 / sqrt(fmax(mean_product(like, cosine, cosine) - mean * mean,
                            0.01)));
  add_scaled(like->n, scale - 1, cosine, cosine);
  follows(&f->for_spread, cosine, t, v, fitted);
  simd->times_f(like->n, sine, fitted, fitted);
  add_scaled(like->n, -scale, fitted, slopes);
  v->curvature -= scale * mean_product(like, u, fitted);
}

typedef struct {
  const rows *z, *f;
  float *weighted;
  double *matrices, *directions, *merits;
} spread_job;

/* The leading eigenvector of mean(f z z'), by repeated squaring. */
static void spread_direction(void *job, ptrdiff_t feature, int worker) {
  const spread_job *s = job;
  const rows *z = s->z;
  const ptrdiff_t q = z->p;
  const float *f = column_of(s->f, (int)feature);
  float *weighted = s->weighted + worker * z->stride * q;
  double *matrix = s->matrices + 2 * q * q * worker;
  double *square = matrix + q * q;
  for (ptrdiff_t j = 0; j < q; j++) {
    simd->times_f(z->stride, f, z->x + j * z->stride, weighted + j * z->stride);
    for (ptrdiff_t i = 0; i < q; i++) {
      matrix[i + j * q] = 0;
    }
  }
  simd->add_cross_f(q, q, z->stride, z->x, z->stride, weighted, z->stride,
                    matrix, q);
  double log_size = 0;
  for (int doubling = 0; doubling < 5; doubling++) {
    log_size += ldexp(log(normalise(q * q, matrix)), -doubling);
    product(q, q, q, matrix, matrix, square);
    double *swap = matrix;
    matrix = square;
    square = swap;
  }
  ptrdiff_t best = 0;
  for (ptrdiff_t j = 1; j < q; j++) {
    best = matrix[j + j * q] > matrix[best + best * q] ? j : best;
  }
  double *direction = s->directions + feature * q;
  for (ptrdiff_t i = 0; i < q; i++) {
    direction[i] = matrix[i + best * q];
  }
  s->merits[feature] = normalise(q, direction) > 0 ? log_size : NAN;
}

static void offer_best(workspace *ws, const double *directions,
                       const double *merits, int count, candidates *found) {
  candidates best = new_candidates(ws, found->p, found->capacity / 2);
  for (ptrdiff_t j = 0; j < count; j++) {
    offer(&best, directions + j * found->p, merits[j]);
  }
  for (int i = 0; i < best.count; i++) {
    offer(found, candidate(&best, i), -i);
  }
}

void dependent_directions(workspace *ws, const features *f, const rows *z,
                          candidates *found) {
  const workspace_mark mark = ws->top;
  const int m = f->for_spread.p;
  const ptrdiff_t q = z->p;
  double *directions = TAKE(ws, double, q *m);
  simd->add_cross_f(q, f->for_mean.p, z->stride, z->x, z->stride, f->for_mean.x,
                    z->stride, directions, q);
  double *merits = TAKE(ws, double, m);
  for (int j = 0; j < m; j++) {
    const double length = normalise(q, directions + j * q);
    merits[j] = length > 0 ? length : NAN;
  }
  offer_best(ws, directions, merits, m, found);
  spread_job job = {z,
                    &f->for_spread,
                    TAKE(ws, float, ws->threads * z->stride * q),
                    TAKE(ws, double, 2 * q * q * ws->threads),
                    directions,
                    merits};
  run_tasks(ws, spread_direction, &job, m,
            2.0 * (double)(q * q * (z->n + 10 * q)));
  offer_best(ws, directions, merits, m, found);
  workspace_release(ws, mark);
}
