#include "methods/sngca.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "methods/simplex.h"
#include "methods/test_functions.h"
#include "simd/kernels.h"

enum { ELLIPSOID_STEPS = 2000, FIRST_PROBE = 1 << 16 };
static const double ELLIPSOID_SLACK = 1.05;
static const double LEAST_PARAMETER = 0.5;

/* a = matrix a, for p by count `a`. */
static void transform(workspace *ws, int p, ptrdiff_t count,
                      const double *matrix, double *a) {
  const workspace_mark mark = ws->top;
  double *result = TAKE(ws, double, count *p);
  product(p, count, p, matrix, a, result);
  memcpy(a, result, sizeof(double) * (size_t)(count * p));
  workspace_release(ws, mark);
}

/* A direction w in the working coordinates is to_working w in the white ones.
 */
static void sample_system(workspace *ws, const method_input *in,
                          test_pool *pool, double *gradients) {
  const int p = pool->p;
  if (in->to_working) {
    transform(ws, p, pool->count, in->to_working, pool->directions);
    for (ptrdiff_t l = 0; l < pool->count; l++) {
      normalise(p, pool->directions + l * p);
    }
  }
  stein_matrices(ws, pool, in->steps, gradients);
  if (in->to_working) {
    transform(ws, p, pool->count, in->to_white, gradients);
  }
}

/* Takes the basis to other coordinates, unless `matrix` is NULL. */
static void change_basis(workspace *ws, const method_input *in,
                         const double *matrix, double *basis) {
  if (matrix) {
    transform(ws, in->p, in->d, matrix, basis);
    check_solved(orthonormalise(ws, in->p, in->d, basis));
  }
}

/* This round's `count` unit vectors, numbered from `first` in the first round.
 * Half come from the last estimate, or the start, if there is one. */
static void draw_directions(workspace *ws, const method_input *in,
                            const method_output *out, ptrdiff_t first,
                            ptrdiff_t count, double *directions) {
  const double *around = out->iterations > 0 || in->start ? out->basis : NULL;
  adapted_directions(ws, in->p, in->d, around, 2,
                     first + out->iterations * count, count, directions);
}

void adapt_structure(workspace *ws, const method_input *in,
                     round_solver *solve_round, method_output *out) {
  const int p = in->p;
  test_pool pool = open_pool(ws, in, LEAST_PARAMETER);
  double *gradients = TAKE(ws, double, (ptrdiff_t)p *pool.count);
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  const stein_system system = {gradients, pool.moments, p, pool.count};
  if (adopt_start(in, out)) {
    change_basis(ws, in, in->to_white, out->basis);
  }
  for (; out->iterations < in->max_iter; out->iterations++) {
    const workspace_mark mark = ws->top;
    draw_directions(ws, in, out, 0, pool.count, pool.directions);
    sample_system(ws, in, &pool, gradients);
    solve_round(ws, in, &system, out, scatter);
    adopt_leading(ws, p, in->d, scatter, out);
    workspace_release(ws, mark);
  }
  change_basis(ws, in, in->to_working, out->basis);
}

static double *transposed(workspace *ws, ptrdiff_t rows, ptrdiff_t columns,
                          const double *a) {
  double *result = TAKE(ws, double, rows *columns);
  for (ptrdiff_t j = 0; j < columns; j++) {
    for (ptrdiff_t i = 0; i < rows; i++) {
      result[j + i * columns] = a[i + j * rows];
    }
  }
  return result;
}

/* a -= F F' a, for the `count` by k factor F and `columns` columns of a. */
static void take_off(workspace *ws, ptrdiff_t count, ptrdiff_t k,
                     const double *factor, ptrdiff_t columns, double *a) {
  const workspace_mark mark = ws->top;
  double *along = TAKE(ws, double, k *columns);
  cross_product(k, columns, count, factor, a, along);
  scale_values(k * columns, -1, along);
  simd->multiply_d(count, columns, k, factor, count, along, 1, k, a, count,
                   true);
  workspace_release(ws, mark);
}

/* With A the scaled U on G's null space, returns A' and finds the `count` by 2p
 * factor F for which I - F F' is the inverse of I + A'A on that space, and 0
 * off it.
 */
static double *factor_system(workspace *ws, const stein_system *system,
                             double *factor) {
  const int p = system->p;
  const ptrdiff_t count = system->count;
  memcpy(factor, transposed(ws, p, count, system->g),
         sizeof(double) * (size_t)(count * p));
  check_solved(orthonormalise(ws, system->count, p, factor));
  double *a = transposed(ws, p, count, system->u);
  take_off(ws, count, p, factor, p, a);
  const double *columns = transposed(ws, count, p, a);
  double longest = 0;
  for (ptrdiff_t l = 0; l < count; l++) {
    longest = fmax(longest, dot(p, columns + l * p, columns + l * p));
  }
  scale_values(count * p, longest > 0 ? 1 / sqrt(longest) : 0, a);
  double *root = TAKE(ws, double, (ptrdiff_t)p *p);
  cross_product(p, p, count, a, a, root);
  add_to_diagonal(p, 1, root);
  check_solved(symmetric_power(ws, p, root, -0.5, 1));
  product(count, p, p, a, root, factor + count * p);
  return a;
}

/* For each unit probe (p by in->probes), the weights c (a column of `weights`)
 * that bring U c / scale nearest to it, with G c = 0 and |c|_1 <= 1. The scale
 * is the longest column of U on G's null space. By ADMM: c fits the probe with
 * G c = 0, z keeps to the l1 ball, and `excess` is their running difference. */
static void convex_projection(workspace *ws, const method_input *in,
                              const stein_system *system, const double *probes,
                              double *weights) {
  const ptrdiff_t p = system->p;
  const ptrdiff_t count = system->count;
  const ptrdiff_t cells = count * in->probes;
  double *factor = TAKE(ws, double, 2 * p * count);
  double *targets = TAKE(ws, double, cells);
  double *inside = TAKE(ws, double, cells);
  double *excess = TAKE(ws, double, cells);
  const double *map = factor_system(ws, system, factor);
  product(count, in->probes, p, map, probes, targets);
  for (int step = 0; step < in->solver_steps; step++) {
    for (ptrdiff_t i = 0; i < cells; i++) {
      weights[i] = targets[i] + inside[i] - excess[i];
    }
    take_off(ws, count, 2 * p, factor, in->probes, weights);
    for (ptrdiff_t i = 0; i < cells; i++) {
      inside[i] = excess[i] += weights[i];
    }
    for (ptrdiff_t j = 0; j < in->probes; j++) {
      beyond_l1_ball(count, 1, excess + j * count);
    }
    add_multiple(cells, -1, excess, inside);
    poll_interrupt();
  }
}

/* The p by p matrix S for which the ellipsoid x' S^-1 x <= 1 lies inside the
 * hull of the vectors and their negatives, and holds it when stretched by
 * sqrt(ELLIPSOID_SLACK p). By Khachiyan's steps, with S^-1 times the vectors
 * kept up by rank-one updates. */
static void rounding_ellipsoid(workspace *ws, int p, int count,
                               const double *vectors, double *shape) {
  const ptrdiff_t cells = (ptrdiff_t)p * count;
  double *weights = filled(ws, count, 1.0 / count);
  double *solved = TAKE(ws, double, cells);
  double *reach = TAKE(ws, double, count);
  double *inner = TAKE(ws, double, count);
  double *pivot = TAKE(ws, double, p);
  weighted_scatter(ws, p, count, vectors, weights, shape);
  add_to_diagonal(p, 1e-10 * matrix_trace(p, shape) + 1e-100, shape);
  memcpy(solved, vectors, sizeof(double) * (size_t)cells);
  check_solved(solve(ws, p, count, shape, solved));
  for (int step = 0; step < ELLIPSOID_STEPS; step++) {
    ptrdiff_t far = 0;
    for (ptrdiff_t j = 0; j < count; j++) {
      reach[j] = dot(p, vectors + j * p, solved + j * p);
      far = reach[j] > reach[far] ? j : far;
    }
    if (reach[far] <= ELLIPSOID_SLACK * p) {
      break;
    }
    const double share = (reach[far] / p - 1) / (reach[far] - 1);
    scale_values(count, 1 - share, weights);
    weights[far] += share;
    memcpy(pivot, solved + far * p, sizeof(double) * (size_t)p);
    cross_product(count, 1, p, vectors, pivot, inner);
    scale_values(p, -share / (1 - share + share * reach[far]), pivot);
    simd->multiply_d(p, count, 1, pivot, p, inner, 1, 1, solved, p, true);
    scale_values(cells, 1 / (1 - share), solved);
  }
  weighted_scatter(ws, p, count, vectors, weights, shape);
}

static void project_probes(workspace *ws, const method_input *in,
                           const stein_system *system, method_output *out,
                           double *scatter) {
  const int p = system->p;
  const ptrdiff_t count = in->probes;
  double *probes = TAKE(ws, double, count *p);
  double *vectors = TAKE(ws, double, count *p);
  double *weights = TAKE(ws, double, count * system->count);
  draw_directions(ws, in, out, FIRST_PROBE, count, probes);
  convex_projection(ws, in, system, probes, weights);
  product(p, count, system->count, system->u, weights, vectors);
  rounding_ellipsoid(ws, p, in->probes, vectors, scatter);
}

void fit_sngca(workspace *ws, const method_input *in, method_output *out) {
  adapt_structure(ws, in, project_probes, out);
}
