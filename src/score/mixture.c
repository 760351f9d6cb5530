/* Parameters, for each component: the log of its weight times its normalising
 * constant, its mean, and its precision matrix. */
#include "score/mixture.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "search/marginal.h"
#include "simd/kernels.h"

enum { CELLS = MAX_MIXTURE_AXES * MAX_MIXTURE_AXES };

typedef struct {
  double weight, mean[MAX_MIXTURE_AXES], covariance[CELLS];
} component;

/* Component 0 is a fixed, broad background. It claims stray rows, which would
 * otherwise get huge scores from narrow components. */
typedef struct {
  component parts[MAX_COMPONENTS];
  int count, k;
  /* The weight, in rows, that pulls each covariance to a share of the average
   * one. */
  double prior_rows, prior_share;
} mixture;

static const double LEAST_VARIANCE = 1e-4;

/* A score needs no converged likelihood, so EM stops early. */
enum { LEAST_EM_STEPS = 4, MOST_EM_STEPS = 12 };
static const double EM_GAIN_WORTH_A_STEP = 0.2;

/* Gauss-Jordan in place, as LAPACK's overhead would dwarf these tiny positive
 * definite matrices. Returns the determinant. */
static double invert(int k, double *a) {
  double determinant = 1;
  for (ptrdiff_t pivot = 0; pivot < k; pivot++) {
    double *lead = a + pivot * k;
    const double value = lead[pivot];
    determinant *= value;
    lead[pivot] = 1;
    for (int i = 0; i < k; i++) {
      lead[i] /= value;
    }
    for (ptrdiff_t j = 0; j < k; j++) {
      const double factor = a[pivot + j * k];
      for (int i = 0; i < k && j != pivot; i++) {
        a[i + j * k] = (i == pivot ? 0 : a[i + j * k]) - factor * lead[i];
      }
    }
  }
  return determinant;
}

static void pack(const mixture *m, float *parameters) {
  const int k = m->k;
  for (ptrdiff_t c = 0; c < m->count; c++) {
    const component *part = m->parts + c;
    float *to = parameters + c * component_length(k);
    double precision[CELLS];
    memcpy(precision, part->covariance, sizeof(double) * (size_t)(k * k));
    to[0] = (float)log(part->weight / sqrt(invert(k, precision)));
    for (int i = 0; i < k + k * k; i++) {
      to[1 + i] = (float)(i < k ? part->mean[i] : precision[i - k]);
    }
  }
}

/* Each covariance is shrunk a little towards the average one, so that none
 * collapses on a few rows. */
static void maximise(mixture *m, const sample *s, const double *sums) {
  const int k = m->k;
  const double prior_rows = m->prior_rows * (double)s->u.n / s->size;
  double pooled[MAX_MIXTURE_AXES] = {0};
  for (ptrdiff_t c = 1; c < m->count; c++) {
    component *part = m->parts + c;
    const double *sum = sums + c * component_length(k);
    const double mass = sum[0] + 1e-3;
    part->weight = mass / (double)s->u.n;
    for (int j = 0; j < k; j++) {
      part->mean[j] += sum[1 + j] / mass;
      for (int i = 0; i < k; i++) {
        part->covariance[i + j * k] =
            (sum[1 + k + i + j * k] - sum[1 + i] * sum[1 + j] / mass) /
            (mass + prior_rows);
      }
      pooled[j] += part->weight * part->covariance[j + j * k];
    }
  }
  for (int c = 1; c < m->count; c++) {
    component *part = m->parts + c;
    const double share =
        prior_rows / (part->weight * (double)s->u.n + prior_rows);
    for (int j = 0; j < k; j++) {
      double *variance = part->covariance + j + (ptrdiff_t)j * k;
      *variance = *variance * (1 + 1e-4) +
                  share * (m->prior_share * pooled[j] + s->error_variance[j]) +
                  LEAST_VARIANCE;
    }
  }
}

/* Returns the mean log likelihood before the last step, less a constant. */
static double run_em(mixture *m, const sample *s, int least_steps, int steps,
                     float *parameters, double *sums) {
  double likelihood = -INFINITY;
  for (int step = 0; step < steps; step++) {
    const double before = likelihood;
    pack(m, parameters);
    likelihood = simd->mixture_sums(s->u.stride, m->k, s->u.x, s->weights,
                                    m->count, parameters, sums, NULL) /
                 (double)s->u.n;
    maximise(m, s, sums);
    if (step >= least_steps &&
        (likelihood - before) * s->size < EM_GAIN_WORTH_A_STEP) {
      break;
    }
  }
  return likelihood;
}

/* The longest axis, scaled by its standard deviation, which is returned. A few
 * power steps leave a round component split along its first coordinate. */
static double longest_axis(const component *part, int k, double *axis) {
  int widest = 0;
  for (int j = 0; j < k; j++) {
    axis[j] = 0;
    if (part->covariance[j + j * k] >
        1.1 * part->covariance[widest + widest * k]) {
      widest = j;
    }
  }
  axis[widest] = 1;
  double image[MAX_MIXTURE_AXES];
  double variance = 0;
  for (int step = 0; step < 4; step++) {
    normalise(k, axis);
    for (ptrdiff_t j = 0; j < k; j++) {
      image[j] = dot(k, part->covariance + j * k, axis);
    }
    variance = dot(k, image, axis);
    for (int j = 0; j < k; j++) {
      axis[j] = image[j] / sqrt(variance);
    }
  }
  return sqrt(variance);
}

/* Halves the component that is largest, by mass and length. */
static void split_largest(mixture *m) {
  const int k = m->k;
  const double offset = 0.8;
  double axis[MAX_MIXTURE_AXES];
  double largest = -1;
  component *old = m->parts + 1;
  for (int c = 1; c < m->count; c++) {
    const double length = longest_axis(m->parts + c, k, axis);
    const double size = sqrt(m->parts[c].weight) * length * length;
    if (size > 1.001 * largest) {
      largest = size;
      old = m->parts + c;
    }
  }
  longest_axis(old, k, axis);
  old->weight /= 2;
  for (int i = 0; i < k * k; i++) {
    old->covariance[i] -= offset * offset * axis[i % k] * axis[i / k];
  }
  component *twin = m->parts + m->count++;
  *twin = *old;
  for (int j = 0; j < k; j++) {
    old->mean[j] -= offset * axis[j];
    twin->mean[j] += offset * axis[j];
  }
}

static term mixture_term(workspace *ws, const mixture *m, const sample *s) {
  const int k = m->k;
  const term t =
      new_term(ws, MIXTURE, k, m->count, m->count * component_length(k));
  pack(m, t.parameters);
  /* As for well separated components, each with a mean and a covariance. */
  for (ptrdiff_t c = 1; c < m->count; c++) {
    const float *precision = t.parameters + c * component_length(k) + 1 + k;
    const double present = fmin(1, m->parts[c].weight * (double)s->u.n);
    for (int j = 0; j < k; j++) {
      t.optimism[j] += present * (k + 2) * precision[j + j * k] / s->size;
    }
  }
  return t;
}

int fit_mixtures(workspace *ws, const sample *s, term *terms) {
  static const int ladder[1 + MIXTURE_RUNGS] = {
      1, 2, 3, 4, 6, 8, 12, 16, 22, MAX_COMPONENTS - 1};
  const int k = s->u.p;
  mixture *m = TAKE(ws, mixture, 1);
  float *parameters = TAKE(ws, float, MAX_COMPONENTS *component_length(k));
  double *sums = TAKE(ws, double, MAX_COMPONENTS *component_length(k));
  *m = (mixture){.parts = {{.weight = 1 / s->size}, {.weight = 1}},
                 .count = 2,
                 .k = k,
                 .prior_rows = 2,
                 .prior_share = 0.5};
  for (int j = 0; j < k; j++) {
    m->parts[0].covariance[j + j * k] = 4;
    m->parts[1].covariance[j + j * k] = 1;
  }
  const double per_component = (k + 1) * (k + 2) / 2.0;
  double best = -INFINITY;
  int count = 0;
  int failures = 0;
  for (int rung = 0; rung <= MIXTURE_RUNGS && failures < 2; rung++) {
    if (rung > 1 && ladder[rung] * per_component > s->size / 3) {
      break;
    }
    while (m->count <= ladder[rung]) {
      split_largest(m);
    }
    const double likelihood = run_em(
        m, s, LEAST_EM_STEPS, rung ? MOST_EM_STEPS : 1, parameters, sums);
    const double merit = likelihood * s->size - ladder[rung] * per_component;
    failures = merit > best ? 0 : failures + 1;
    if (merit > best && rung > 0) {
      terms[count++] = mixture_term(ws, m, s);
    }
    best = fmax(best, merit);
  }
  return count;
}

/* Equal components at the quantiles of rows that are in order. With `count` 1,
 * a narrow and a wide one at the centre instead, for heavy tails. */
static mixture spread_components(const sample *s, int count) {
  mixture m = {
      .parts = {{1 / s->size, {0}, {4}}, {0.5, {0}, {0.4}}, {0.5, {0}, {2}}},
      .count = count > 1 ? 1 + count : 3,
      .k = 1,
      .prior_rows = 20,
      .prior_share = 1};
  ptrdiff_t row = 0;
  double reached = s->weights[0];
  for (int c = 0; count > 1 && c < count; c++) {
    while (reached < (c + 0.5) / count * (double)s->u.n && row + 1 < s->u.n) {
      reached += s->weights[++row];
    }
    m.parts[1 + c] = (component){1.0 / count, {s->u.x[row]}, {1.0 / count}};
  }
  return m;
}

void mean_mixture_score(workspace *ws, const sample *nodes, float *score) {
  enum { MODELS = 5, STEPS = 40 };
  static const int sizes[MODELS] = {1, 2, 3, 4, 6};
  const workspace_mark mark = ws->top;
  float *scores = TAKE(ws, float, (ptrdiff_t)NODES *MODELS);
  float *parameters = TAKE(ws, float, MAX_COMPONENTS *component_length(1));
  double *sums = TAKE(ws, double, MAX_COMPONENTS *component_length(1));
  float shares[MODELS];
  for (ptrdiff_t i = 0; i < MODELS; i++) {
    mixture m = spread_components(nodes, sizes[i]);
    const double likelihood = run_em(&m, nodes, STEPS, STEPS, parameters, sums);
    simd->mixture_sums(NODES, 1, nodes->u.x, nodes->weights, m.count,
                       parameters, sums, scores + i * NODES);
    shares[i] = (float)(likelihood * nodes->size - 3 * m.count) / 2;
  }
  log_mean_exp(shares, MODELS);
  simd->multiply_f(NODES, 1, MODELS, scores, NODES, shares, 1, 1, score, NODES,
                   false);
  workspace_release(ws, mark);
}

/* The mean Jacobian is sum (weight P - P scatter P) + mean(h h'). */
void evaluate_mixture(workspace *ws, const term *t, const sample *s,
                      field *out) {
  const workspace_mark mark = ws->top;
  const int k = t->k;
  double *sums = TAKE(ws, double, t->length);
  simd->mixture_sums(s->u.stride, k, s->u.x, s->weights, t->pieces,
                     t->parameters, sums, out->values.x);
  memcpy(out->slope, weighted_products(ws, s, &out->values, &out->values),
         sizeof(double) * (size_t)(k * k));
  for (ptrdiff_t c = 0; c < t->pieces; c++) {
    const double *sum = sums + c * component_length(k);
    double precision[CELLS];
    double half[CELLS];
    double spread[CELLS];
    for (int i = 0; i < k * k; i++) {
      precision[i] = t->parameters[c * component_length(k) + 1 + k + i];
    }
    cross_product(k, k, k, precision, sum + 1 + k, half);
    product(k, k, k, half, precision, spread);
    for (int i = 0; i < k * k; i++) {
      out->slope[i] += (sum[0] * precision[i] - spread[i]) / (double)s->u.n;
    }
  }
  workspace_release(ws, mark);
}

/* Fills `scores` with a component's, and `logs` with its log density. */
static void component_rows(const float *part, const rows *u,
                           const rows *offsets, const rows *scores,
                           float *logs) {
  const int k = u->p;
  for (int j = 0; j < k; j++) {
    for (ptrdiff_t i = 0; i < u->n; i++) {
      column_of(offsets, j)[i] = column_of(u, j)[i] - part[1 + j];
    }
  }
  simd->multiply_f(u->stride, k, k, offsets->x, u->stride, part + 1 + k, 1, k,
                   scores->x, u->stride, false);
  simd->times_f(u->stride * k, offsets->x, scores->x, offsets->x);
  for (ptrdiff_t i = 0; i < u->n; i++) {
    logs[i] = part[0];
  }
  for (int j = 0; j < k; j++) {
    add_scaled(u->n, -0.5F, column_of(offsets, j), logs);
  }
}

/* The mean precision less the covariance of the components' scores, both under
 * the row's chances of belonging to each. */
rows mixture_jacobians(workspace *ws, const term *t, const rows *u) {
  const int k = t->k;
  const ptrdiff_t n = u->n;
  const rows jacobians = new_rows(ws, n, k * k);
  const rows chances = new_rows(ws, n, t->pieces);
  const rows scratch = new_rows(ws, n, k);
  const rows scores = new_rows(ws, n, k);
  const rows mean = new_rows(ws, n, k);
  float *spare = TAKE(ws, float, u->stride);
  float *top = TAKE(ws, float, u->stride);
  float *total = TAKE(ws, float, u->stride);
  for (int c = 0; c < t->pieces; c++) {
    float *logs = column_of(&chances, c);
    component_rows(t->parameters + c * component_length(k), u, &scratch,
                   &scores, logs);
    for (ptrdiff_t i = 0; i < n; i++) {
      top[i] = c == 0 || logs[i] > top[i] ? logs[i] : top[i];
    }
  }
  for (int c = 0; c < t->pieces; c++) {
    add_scaled(n, -1, top, column_of(&chances, c));
    simd->exp_f(n, column_of(&chances, c), column_of(&chances, c));
    add_scaled(n, 1, column_of(&chances, c), total);
  }
  for (ptrdiff_t i = 0; i < n; i++) {
    total[i] = 1 / total[i];
    top[i] = 1;
  }
  simd->mixture_sums(u->stride, k, u->x, top, t->pieces, t->parameters,
                     TAKE(ws, double, t->length), mean.x);
  for (int c = 0; c < t->pieces; c++) {
    const float *part = t->parameters + c * component_length(k);
    float *chance = column_of(&chances, c);
    simd->times_f(n, chance, total, chance);
    component_rows(part, u, &scratch, &scores, spare);
    add_scaled(u->stride * k, -1, mean.x, scores.x);
    for (int l = 0; l < k; l++) {
      simd->times_f(n, chance, column_of(&scores, l), scratch.x);
      for (int j = 0; j < k; j++) {
        float *entry = column_of(&jacobians, j + k * l);
        simd->times_f(n, scratch.x, column_of(&scores, j), spare);
        add_scaled(n, -1, spare, entry);
        add_scaled(n, part[1 + k + j + k * l], chance, entry);
      }
    }
  }
  return jacobians;
}
