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

/* A direction w in the working coordinates is colour w in the white ones. */
static void sample_system(workspace *ws, const sampling_settings *sampling,
                          const double *uncolour, test_pool *pool,
                          double *gradients) {
  const int p = pool->p;
  if (uncolour) {
    transform(ws, p, pool->count, sampling->colour, pool->directions);
    for (ptrdiff_t l = 0; l < pool->count; l++) {
      normalise(p, pool->directions + l * p);
    }
  }
  stein_matrices(ws, pool, sampling->steps, gradients);
  if (uncolour) {
    transform(ws, p, pool->count, uncolour, gradients);
  }
}

static int change_basis(workspace *ws, const method_input *in,
                        const double *matrix, double *basis) {
  transform(ws, in->p, in->d, matrix, basis);
  return orthonormalise(ws, in->p, in->d, basis);
}

int adapt_structure(workspace *ws, const method_input *in,
                    const sampling_settings *sampling,
                    round_solver *solve_round, void *solver,
                    method_output *out) {
  const int p = in->p;
  test_pool pool = open_pool(ws, in, sampling->size, LEAST_PARAMETER);
  double *gradients = TAKE(ws, double, (ptrdiff_t)p *pool.count);
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  const stein_system system = {gradients, pool.moments, p, pool.count};
  const double *around = adopt_start(in, out);
  double *uncolour = NULL;
  int status = 0;
  if (sampling->colour) {
    uncolour = TAKE(ws, double, (ptrdiff_t)p *p);
    add_to_diagonal(p, 1, uncolour);
    status = solve(ws, p, p, sampling->colour, uncolour);
    if (around && !status) {
      status = change_basis(ws, in, uncolour, out->basis);
    }
  }
  for (; out->iterations < in->max_iter && !status; out->iterations++) {
    const workspace_mark mark = ws->top;
    adapted_directions(ws, p, in->d, around, 2,
                       (ptrdiff_t)out->iterations * pool.count, pool.count,
                       pool.directions);
    sample_system(ws, sampling, uncolour, &pool, gradients);
    status = solve_round(ws, &system, around, out->iterations, solver, scatter);
    status = status ? status : adopt_leading(ws, p, in->d, scatter, out);
    around = out->basis;
    workspace_release(ws, mark);
  }
  return uncolour && !status
             ? change_basis(ws, in, sampling->colour, out->basis)
             : status;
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

/* a -= left (right' a), for `count` by k factors and `columns` columns of a. */
static void take_off(workspace *ws, ptrdiff_t count, ptrdiff_t k,
                     const double *left, const double *right, ptrdiff_t columns,
                     double *a) {
  const workspace_mark mark = ws->top;
  double *along = TAKE(ws, double, k *columns);
  cross_product(k, columns, count, right, a, along);
  scale_values(k * columns, -1, along);
  simd->multiply_d(count, columns, k, left, count, along, 1, k, a, count, true);
  workspace_release(ws, mark);
}

/* With A the scaled U on G's null space, finds A' and the `count` by 2p factor
 * F for which I - F F' is the inverse of I + A'A on that space, and 0 off it.
 */
static int factor_system(workspace *ws, const stein_system *system,
                         double **map, double *factor) {
  const int p = system->p;
  const ptrdiff_t count = system->count;
  memcpy(factor, transposed(ws, p, count, system->g),
         sizeof(double) * (size_t)(count * p));
  int status = orthonormalise(ws, system->count, p, factor);
  double *a = *map = transposed(ws, p, count, system->u);
  take_off(ws, count, p, factor, factor, p, a);
  const double *columns = transposed(ws, count, p, a);
  double longest = 0;
  for (ptrdiff_t l = 0; l < count; l++) {
    longest = fmax(longest, dot(p, columns + l * p, columns + l * p));
  }
  scale_values(count * p, longest > 0 ? 1 / sqrt(longest) : 0, a);
  double *root = TAKE(ws, double, (ptrdiff_t)p *p);
  cross_product(p, p, count, a, a, root);
  add_to_diagonal(p, 1, root);
  status = status ? status : symmetric_power(ws, p, root, -0.5, 1);
  product(count, p, p, a, root, factor + count * p);
  return status;
}

/* ADMM: c fits the probe with G c = 0, z keeps to the l1 ball, and `excess` is
 * their running difference. */
int convex_projection(workspace *ws, const stein_system *system,
                      int probe_count, const double *probes, int steps,
                      double *weights) {
  const ptrdiff_t p = system->p;
  const ptrdiff_t count = system->count;
  const ptrdiff_t cells = count * probe_count;
  double *factor = TAKE(ws, double, 2 * p * count);
  double *targets = TAKE(ws, double, cells);
  double *inside = TAKE(ws, double, cells);
  double *excess = TAKE(ws, double, cells);
  double *map = NULL;
  const int status = factor_system(ws, system, &map, factor);
  product(count, probe_count, p, map, probes, targets);
  for (int step = 0; step < steps && !status; step++) {
    for (ptrdiff_t i = 0; i < cells; i++) {
      weights[i] = targets[i] + inside[i] - excess[i];
    }
    take_off(ws, count, 2 * p, factor, factor, probe_count, weights);
    for (ptrdiff_t i = 0; i < cells; i++) {
      inside[i] = excess[i] += weights[i];
    }
    for (ptrdiff_t j = 0; j < probe_count; j++) {
      beyond_l1_ball(count, 1, excess + j * count);
    }
    add_multiple(cells, -1, excess, inside);
    poll_interrupt();
  }
  return status;
}

/* Khachiyan's steps, with S^-1 times the vectors kept up by rank-one updates.
 */
int rounding_ellipsoid(workspace *ws, int p, int count, const double *vectors,
                       double *shape) {
  const ptrdiff_t cells = (ptrdiff_t)p * count;
  double *weights = TAKE(ws, double, count);
  double *solved = TAKE(ws, double, cells);
  double *reach = TAKE(ws, double, count);
  double *inner = TAKE(ws, double, count);
  double *pivot = TAKE(ws, double, p);
  for (int j = 0; j < count; j++) {
    weights[j] = 1.0 / count;
  }
  weighted_scatter(ws, p, count, vectors, weights, shape);
  add_to_diagonal(p, 1e-10 * matrix_trace(p, shape) + 1e-100, shape);
  memcpy(solved, vectors, sizeof(double) * (size_t)cells);
  const int status = solve(ws, p, count, shape, solved);
  for (int step = 0; step < ELLIPSOID_STEPS && !status; step++) {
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
  return status;
}

int solve_sngca_round(workspace *ws, const stein_system *system,
                      const double *around, int round, void *solver,
                      double *scatter) {
  const sngca_settings *settings = solver;
  const int p = system->p;
  const ptrdiff_t count = settings->probes;
  double *probes = TAKE(ws, double, count *p);
  double *vectors = TAKE(ws, double, count *p);
  double *weights = TAKE(ws, double, count * system->count);
  adapted_directions(ws, p, settings->d, around, 2, FIRST_PROBE + round * count,
                     count, probes);
  const int status = convex_projection(ws, system, settings->probes, probes,
                                       settings->solver_steps, weights);
  product(p, count, system->count, system->u, weights, vectors);
  return status ? status
                : rounding_ellipsoid(ws, p, settings->probes, vectors, scatter);
}
