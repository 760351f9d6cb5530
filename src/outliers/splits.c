/* For white rows, Fisher's discriminant between a group and the rest is the
 * group's mean. So the direction and the group can be improved in turn. */
#include "outliers/splits.h"

#include <R_ext/Utils.h>
#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"

/* The first steps weight rows by the square of their positive scores, which
 * draws a rough start towards a group of any size. */
enum { SOFT_STEPS = 3, HARD_STEPS = 4 };

/* The rounding of a sum of squares of white rows. */
static const double LEAST_NOISE = 1e-14;

typedef struct {
  split far; /* the best whose members all pass the limit */
  double far_evidence;
  double edge; /* the least member of the best of all */
} scan;

/* The upper half of `u` is sorted, and follows the greatest of the lower. The
 * evidence for a group of g rows is its log likelihood ratio less log choose(n,
 * g), which is in `prices`. */
static scan scan_splits(const split_problem *problem, const double *u,
                        double noise, const double *prices) {
  const int n = problem->n;
  double total = 0;
  for (int i = 0; i < n; i++) {
    total += u[i];
  }
  const double variance = dot(n, u, u) / n - total * total / n / n + noise;
  scan result = {.far_evidence = -INFINITY, .edge = u[n - 1]};
  double best = -INFINITY;
  double sum = 0;
  double squares = 0;
  for (int rest = 1; rest <= n - 2; rest++) {
    sum += u[rest - 1];
    squares += u[rest - 1] * u[rest - 1];
    const int size = n - rest;
    if (size > rest || rest < problem->r + 2) {
      continue;
    }
    const double mean = sum / rest;
    const double shift = (total - sum) / size - mean;
    const double explained =
        fmin(shift * shift * size * rest / n / n / variance, 1 - 1e-15);
    const double evidence =
        -(n - problem->r - 1) * log(1 - explained) / 2 - prices[size];
    if (evidence > best) {
      best = evidence;
      result.edge = u[rest];
    }
    const double sd = sqrt(fmax(squares - sum * mean, 0) / (rest - 1) +
                           fmax(noise, LEAST_NOISE));
    if (evidence > result.far_evidence && u[rest] > u[rest - 1] &&
        u[rest] - mean > problem->limit * sd) {
      result.far_evidence = evidence;
      result.far = (split){size, explained, mean, sd, u[rest - 1], u[rest]};
    }
  }
  return result;
}

split best_split(workspace *ws, const split_problem *problem,
                 double *direction) {
  const workspace_mark mark = ws->top;
  const int n = problem->n;
  const int r = problem->r;
  double *u = TAKE(ws, double, n);
  double *sorted = TAKE(ws, double, n);
  double *prices = TAKE(ws, double, n / 2 + 1);
  double *w = TAKE(ws, double, r);
  double *noise_w = TAKE(ws, double, r);
  for (int size = 1; size <= n / 2; size++) {
    prices[size] = prices[size - 1] + log((n - size + 1.0) / size);
  }
  memcpy(w, direction, sizeof(double) * (size_t)r);
  scan best = {.far_evidence = -INFINITY};
  double last_edge = NAN;
  for (int step = -SOFT_STEPS; step < HARD_STEPS && normalise(r, w) > 0;
       step++) {
    product(n, 1, r, problem->y, w, u);
    if (step < 0) {
      for (int i = 0; i < n; i++) {
        u[i] = u[i] > 0 ? u[i] * u[i] : 0;
      }
    } else {
      memcpy(sorted, u, sizeof(double) * (size_t)n);
      Rf_rPsort(sorted, n, n / 2 - 1);
      R_qsort(sorted, (size_t)n / 2 + 1, (size_t)n);
      product(r, 1, r, problem->noise, w, noise_w);
      const scan now = scan_splits(problem, sorted, dot(r, w, noise_w), prices);
      if (now.far_evidence > best.far_evidence) {
        best = now;
        memcpy(direction, w, sizeof(double) * (size_t)r);
      }
      if (now.edge == last_edge) {
        break;
      }
      last_edge = now.edge;
      for (int i = 0; i < n; i++) {
        u[i] = u[i] >= now.edge;
      }
    }
    cross_product(r, 1, n, problem->y, u, w);
  }
  workspace_release(ws, mark);
  return best.far;
}
