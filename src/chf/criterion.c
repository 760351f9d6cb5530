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

/* Two columns: 1, and a = 1/2 - w. */
static double *charges_at(workspace *ws, const chf_problem *problem,
                          const double *v) {
  double *charges = filled(ws, 2 * problem->n, 1);
  double *a = charges + problem->n;
  gaussian_weights(problem, v, a);
  for (ptrdiff_t i = 0; i < problem->n; i++) {
    a[i] = 0.5 - a[i];
  }
  return charges;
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
  product(n, d, problem->p, problem->y, point->basis, v);
  const double *charges = charges_at(ws, problem, v);
  const double *a = charges + n;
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

/* Entry (j, k) of the Hessian of the transform `t` of charges c, at row i. With
 * `moved` the transform of c v_k, the slope of t along k is moved - v_k t. The
 * row's `own` charge is left out, as it moves with the row. */
static double second_slope(const double *t, const double *moved, ptrdiff_t n,
                           ptrdiff_t i, int j, int k, double v_k, double own) {
  const ptrdiff_t slope = i + (j + 1) * n;
  return moved[slope] - v_k * t[slope] - (j == k ? t[i] - own : 0);
}

/* The force is f = 2 (a grad S + grad C) - w S v, for the transforms S of unit
 * charges and C of a, over n. With |y|^2 fixed, grad w = w v / 2. */
void chf_forces(workspace *ws, const chf_problem *problem, const double *v,
                double *force, double *jacobian) {
  const ptrdiff_t n = problem->n;
  const int d = problem->d;
  const ptrdiff_t field = n * (d + 1);
  const double *charges = charges_at(ws, problem, v);
  const double *a = charges + n;
  double *moments = TAKE(ws, double, 2 * n);
  const double *s =
      gauss_transform(ws, &(point_cloud){n, d, 2, v, charges}, problem->exact);
  for (int k = 0; k < d; k++) {
    const workspace_mark mark = ws->top;
    const double *v_k = v + k * n;
    const double *s_k = s + (k + 1) * n;
    for (ptrdiff_t i = 0; i < n; i++) {
      moments[i] = v_k[i];
      moments[i + n] = a[i] * v_k[i];
      force[i + k * n] = (2 * (a[i] * s_k[i] + s_k[i + field]) -
                          (0.5 - a[i]) * s[i] * v_k[i]) /
                         (double)n;
    }
    const double *moved = gauss_transform(
        ws, &(point_cloud){n, d, 2, v, moments}, problem->exact);
    for (int j = 0; j < d; j++) {
      const double *v_j = v + j * n;
      const double *s_j = s + (j + 1) * n;
      for (ptrdiff_t i = 0; i < n; i++) {
        const double pairs =
            a[i] * second_slope(s, moved, n, i, j, k, v_k[i], 1) +
            second_slope(s + field, moved + field, n, i, j, k, v_k[i], a[i]);
        const double weight = v_j[i] * s_k[i] + v_k[i] * s_j[i] +
                              s[i] * ((j == k) + v_j[i] * v_k[i] / 2);
        jacobian[i + (j + (ptrdiff_t)k * d) * n] =
            (2 * pairs - (0.5 - a[i]) * weight) / (double)n;
      }
    }
    workspace_release(ws, mark);
    poll_interrupt();
  }
}
