#include "core/lanczos.h"

#include <float.h>
#include <math.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/quasi.h"
#include "simd/kernels.h"

enum { STEPS_BETWEEN_TESTS = 8, COLUMNS_IN_CACHE = 24 };

/* Residuals below this share of their eigenvalue are lost in the rounding of
 * the matrix's own sums. */
static const double RESIDUAL_SHARE = 1e-13;

/* A generic unit vector has about 1 / n of its square along a given direction,
 * and under this share of that only once in a million times. */
static const double LEAST_OVERLAP = 1e-12;

/* In the first `size` columns of `basis` the matrix is tridiagonal. The next
 * column is ready. `norm` is the matrix's, as far as it has been seen. */
typedef struct {
  const double *a;
  ptrdiff_t n;
  int size, most, starts;
  double norm;
  double *basis, *diagonal, *beside;
} krylov;

/* Makes x a unit vector orthogonal to the basis, and returns the length that
 * was left. A sweep that cancels much of x is repeated. */
static double orthogonalise(const krylov *space, double *x) {
  const ptrdiff_t n = space->n;
  double length = normalise(n, x);
  for (double kept = 0; kept < M_SQRT1_2 && length > 0; length *= kept) {
    for (ptrdiff_t j = 0; j < space->size; j += COLUMNS_IN_CACHE) {
      const ptrdiff_t count =
          (ptrdiff_t)fmin(COLUMNS_IN_CACHE, (double)(space->size - j));
      const double *columns = space->basis + j * n;
      double along[COLUMNS_IN_CACHE];
      cross_product(count, 1, n, columns, x, along);
      scale_values(count, -1, along);
      simd->multiply_d(n, 1, count, columns, n, along, 1, 1, x, n, true);
    }
    kept = normalise(n, x);
  }
  return length;
}

static void start_afresh(krylov *space) {
  double *next = space->basis + space->size * space->n;
  quasi_directions((int)space->n, space->starts++, 1, next);
  orthogonalise(space, next);
  if (space->size > 0) {
    space->beside[space->size - 1] = 0;
  }
}

static void take_step(krylov *space) {
  const ptrdiff_t n = space->n;
  const int j = space->size++;
  const double *last = space->basis + j * n;
  double *next = space->basis + space->size * n;
  poll_interrupt();
  simd->symmetric_times(n, space->a, n, last, next);
  space->norm = fmax(space->norm, sqrt(dot(n, next, next)));
  if (j > 0) {
    add_multiple(n, -space->beside[j - 1], last - n, next);
  }
  space->diagonal[j] = dot(n, last, next);
  add_multiple(n, -space->diagonal[j], last, next);
  space->beside[j] = orthogonalise(space, next);
  if (space->beside[j] <= DBL_EPSILON * space->norm) {
    start_afresh(space);
  }
}

/* Finds `count` Ritz pairs after the `skipped` largest. The residual of each is
 * its last coordinate times the last entry beside the diagonal. */
static bool have_converged(workspace *ws, const krylov *space, int skipped,
                           int count, double *values, double *coordinates) {
  const ptrdiff_t m = space->size;
  bool converged =
      tridiagonal_eigen(ws, space->size, space->diagonal, space->beside,
                        skipped, count, values, coordinates) == 0;
  for (ptrdiff_t j = 0; converged && j < count; j++) {
    converged = fabs(space->beside[m - 1] * coordinates[m - 1 + j * m]) <=
                RESIDUAL_SHARE * fabs(values[j]) + DBL_EPSILON * space->norm;
  }
  return converged;
}

/* One start sees one vector of each eigenvalue, so any other is orthogonal to
 * the basis, and a second run looks there. Its orthonormal polynomials stay
 * positive at `bar` while its Ritz values are below that, and the sum of their
 * squares bounds the inverse of the start's weight above `bar`. */
static bool none_missed(krylov *space, double bar) {
  double before = 0;
  double now = 1;
  double squares = 1;
  start_afresh(space);
  while (squares * LEAST_OVERLAP < (double)space->n) {
    const int j = space->size;
    if (j == space->most) {
      return false;
    }
    take_step(space);
    const double next =
        (bar - space->diagonal[j]) * now - space->beside[j - 1] * before;
    if (next < 0 || space->beside[j] == 0) {
      return next >= 0;
    }
    before = now;
    now = next / space->beside[j];
    squares += now * now;
  }
  return true;
}

bool lanczos_eigen(workspace *ws, int n, int k, const double *a, double *values,
                   double *vectors) {
  /* The flat spectrum of noise needs about this many steps at worst. */
  const double steps = 3 * k + 6 * cbrt((double)n * (k + 20) * 10);
  if (steps > 0.8 * n) {
    return false;
  }
  const workspace_mark mark = ws->top;
  krylov space = {.a = a, .n = n, .most = (int)fmin(1.6 * steps, n - 1)};
  space.basis = TAKE(ws, double, (space.most + 1) * space.n);
  space.diagonal = TAKE(ws, double, space.most);
  space.beside = TAKE(ws, double, space.most);
  double *coordinates = TAKE(ws, double, (ptrdiff_t)space.most *k);
  bool found = false;
  start_afresh(&space);
  while (!found && space.size < space.most) {
    take_step(&space);
    /* The last pair is cheap to test, and as a rule the last to converge. */
    found = space.size > k && space.size % STEPS_BETWEEN_TESTS == 0 &&
            have_converged(ws, &space, k - 1, 1, values, coordinates) &&
            have_converged(ws, &space, 0, k, values, coordinates);
  }
  if (found) {
    product(n, k, space.size, space.basis, coordinates, vectors);
    const double rounding =
        RESIDUAL_SHARE * fabs(values[k - 1]) + 8 * DBL_EPSILON * space.norm;
    found = none_missed(&space, values[k - 1] + rounding);
  }
  workspace_release(ws, mark);
  return found;
}
