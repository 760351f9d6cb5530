#include "axes/last_step.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "score/mixture.h"
#include "score/model.h"
#include "search/marginal.h"

static const double LEAST_INFORMATION = 0.02;
/* In standard errors. */
static const double LONGEST_STEP = 2;
/* Above this information an axis is sharp, and must stay where it is sharpest.
 */
static const double SHARP_INFORMATION = 20;

/* `h` gets the score of the axis, less its linear part. */
static void mean_score(workspace *ws, const rows *axis, float *h) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t n = axis->n;
  const double error_variance = 1 / (double)n;
  const sample s = sample_of(ws, axis, NULL, &error_variance);
  const sample nodes = binned_sample(ws, axis->x, n, &s);
  float table[NODES];
  mean_mixture_score(ws, &nodes, table);
  simd->interpolate(n, axis->x, CENTRE_NODE, table, h);
  add_scaled(n, (float)-mean_product(axis, axis->x, h), axis->x, h);
  const score_model model = fit_model(ws, &s, true);
  add_scaled(n, -0.5F, h, h);
  add_scaled(n, 0.5F, evaluate_model(ws, &model, &s).values.x, h);
  workspace_release(ws, mark);
}

/* Sources have a sample correlation of order 1 / sqrt(n), which white axes
 * cannot have. The likelihood's own step leaves most of that error to the less
 * informative axis. The skew part of the step for oblique axes shares it
 * evenly. Half way between them was best on Bach and Jordan's sources. */
static double even_share(double a, double b) {
  return 0.5 / (1 + pow(fmax(a, b) / SHARP_INFORMATION, 4));
}

void last_step_weights(double a, double b, double *weights) {
  const double share = even_share(a, b);
  const double own = (1 - share) / (a + b);
  const double even = share / (2 * (a * b + a + b));
  weights[0] = own + even * (b + 2);
  weights[1] = own + even * (a + 2);
}

static double pair_angle(double a, double b, double of_a, double of_b,
                         double n) {
  double weights[2];
  last_step_weights(a, b, weights);
  const double limit =
      LONGEST_STEP * sqrt((even_share(a, b) + 1 / (a + b)) / n);
  return fmax(-limit, fmin(weights[0] * of_a - weights[1] * of_b, limit));
}

void take_last_step(workspace *ws, const rows *y, double *rotation,
                    double *information) {
  const workspace_mark mark = ws->top;
  const int d = y->p;
  const ptrdiff_t size = (ptrdiff_t)d * d;
  const rows u = rows_times(ws, y, rotation, d);
  const rows h = new_rows(ws, y->n, d);
  for (int j = 0; j < d; j++) {
    const rows axis = {column_of(&u, j), u.n, u.stride, 1};
    float *score = column_of(&h, j);
    mean_score(ws, &axis, score);
    information[j] = fmax(mean_product(&h, score, score), LEAST_INFORMATION);
  }
  const double *moments = mean_products(ws, &u, &h);
  double *turn = TAKE(ws, double, size);
  for (ptrdiff_t j = 0; j < d; j++) {
    for (ptrdiff_t i = 0; i < j; i++) {
      turn[i + j * d] =
          pair_angle(information[i], information[j], moments[j + i * d],
                     moments[i + j * d], (double)u.n);
      turn[j + i * d] = -turn[i + j * d];
    }
  }
  skew_exponential(ws, d, turn);
  double *turned = TAKE(ws, double, size);
  product(d, d, d, rotation, turn, turned);
  memcpy(rotation, turned, sizeof(double) * (size_t)size);
  workspace_release(ws, mark);
}
