#include "chf/criterion.h"

#include <math.h>

#include "chf/routes.h"
#include "core/linalg.h"
#include "core/products.h"
#include "simd/kernels.h"

static const double LARGEST_LOG_WEIGHT = 300;

/* Each route's time for one point, in units of the time for one pair. */
static double grid_cost(int d, bool exact) {
  return pow(exact ? WIDE_WINDOW : NARROW_WINDOW, d) / 3;
}

/* By the cheapest route. Unless `exact`, the time is linear in n for any d. */
static double *gauss_transform(workspace *ws, const point_cloud *cloud,
                               bool exact) {
  const int d = cloud->d;
  const double n = (double)cloud->n;
  double *out = TAKE(ws, double, cloud->n *(d + 1) * cloud->fields);
  const workspace_mark mark = ws->top;
  if (d > 0 && d <= GRID_AXES && n > grid_cost(d, exact)) {
    transform_by_grid(ws, cloud, exact, out);
  } else if (d > GRID_AXES && !exact && n > hermite_rank(d)) {
    transform_by_hermite(ws, cloud, out);
  } else {
    const row_range all = {0, cloud->n};
    transform_by_pairs(ws, cloud, all, all, out);
  }
  workspace_release(ws, mark);
  return out;
}

chf_problem chf_problem_for(workspace *ws, ptrdiff_t n, int p, int d,
                            const double *y, bool exact) {
  double *square_norms = TAKE(ws, double, n);
  simd->row_squares(n, p, y, n, square_norms);
  return (chf_problem){n, p, d, y, square_norms, exact};
}

static void gaussian_weights(const chf_problem *problem, const double *v,
                             double *w) {
  const ptrdiff_t n = problem->n;
  const double shift = 0.5 * (problem->p - problem->d) * log(1.5);
  simd->row_squares(n, problem->d, v, n, w);
  for (ptrdiff_t i = 0; i < n; i++) {
    const double rest = problem->square_norms[i] - w[i];
    const double exponent = shift - (rest > 0 ? rest / 4 : 0);
    w[i] = exponent < LARGEST_LOG_WEIGHT ? exponent : LARGEST_LOG_WEIGHT;
  }
  simd->exp_d(n, w, w);
}

/* M = E K(u) [I - 2 u u' + V V*'] = E [S I + V (S V + 5 grad S)'], where S is
 * the transform of unit charges, given in `density` with its gradient. */
static void curvature_from(workspace *ws, ptrdiff_t n, int d, const double *v,
                           const double *density, double pairs,
                           double *curvature) {
  double *mixed = TAKE(ws, double, n *d);
  double total = 0;
  for (ptrdiff_t i = 0; i < n; i++) {
    total += density[i];
  }
  for (ptrdiff_t k = 0; k < d; k++) {
    for (ptrdiff_t i = 0; i < n; i++) {
      mixed[i + k * n] =
          density[i] * v[i + k * n] + 5 * density[i + (k + 1) * n];
    }
  }
  cross_product(d, d, n, v, mixed, curvature);
  for (ptrdiff_t k = 0; k < d; k++) {
    for (ptrdiff_t j = 0; j <= k; j++) {
      const double both = (curvature[j + k * d] + curvature[k + j * d]) / 2;
      curvature[j + k * d] = curvature[k + j * d] =
          (both + (j == k ? total : 0)) / pairs;
    }
  }
}

/* With a = 1/2 - w, the value is the mean of K_ij (a_i + a_j): it needs the
 * transforms of unit charges and of a. */
void chf_evaluate(workspace *ws, const chf_problem *problem, chf_point *point,
                  const chf_rows *rows) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t n = problem->n;
  const int d = problem->d;
  const double pairs = (double)n * (double)n;
  double *v = TAKE(ws, double, n *d);
  double *charges = filled(ws, 2 * n, 1);
  double *a = charges + n;
  product(n, d, problem->p, problem->y, point->basis, v);
  gaussian_weights(problem, v, a);
  for (ptrdiff_t i = 0; i < n; i++) {
    a[i] = 0.5 - a[i];
  }
  const double *density =
      gauss_transform(ws, &(point_cloud){n, d, 2, v, charges}, problem->exact);
  const double *charged = density + n * (d + 1);
  point->value = 2 * dot(n, a, density) / pairs;

  double *by_signal = rows ? rows->by_signal : TAKE(ws, double, n *d);
  for (ptrdiff_t k = 0; k < d; k++) {
    for (ptrdiff_t i = 0, at = k * n; i < n; i++, at++) {
      by_signal[at] = (2 * (a[i] * density[n + at] + charged[n + at]) -
                       (0.5 - a[i]) * density[i] * v[at]) *
                      (1 / pairs);
    }
  }
  for (ptrdiff_t i = 0; rows && i < n; i++) {
    rows->by_square_norm[i] = (0.5 - a[i]) * density[i] / (2 * pairs);
    rows->by_weight[i] = 2 * (a[i] * density[i] + charged[i]) / (double)n;
  }
  cross_product(problem->p, d, n, problem->y, by_signal, point->gradient);
  for (ptrdiff_t k = 0; k < d; k++) {
    project_out(problem->p, d, point->basis, point->gradient + k * problem->p);
  }
  curvature_from(ws, n, d, v, density, pairs, point->curvature);
  workspace_release(ws, mark);
}

/* h(v) = E K(v - V) (v - 2 V) = -v S - 2 grad S. */
void chf_moments(workspace *ws, ptrdiff_t n, int d, const double *v, double *h,
                 double *curvature) {
  const double *ones = filled(ws, n, 1);
  double *density =
      gauss_transform(ws, &(point_cloud){n, d, 1, v, ones}, false);
  const double others = (double)n - 1;
  for (ptrdiff_t i = 0; i < n; i++) {
    density[i] = fmax(density[i] - 1, 0);
    for (ptrdiff_t at = i; at < n * d; at += n) {
      h[at] = -(v[at] * density[i] + 2 * density[n + at]) / others;
    }
  }
  curvature_from(ws, n, d, v, density, (double)n * others, curvature);
}
