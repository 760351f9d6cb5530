/* Limited-memory BFGS on the Grassmann manifold. Its first guess at the Hessian
 * is (2/3) M (x) I, which is right at the true subspace. Tangent vectors are
 * p by d, and move between points by projection. */
#include <math.h>
#include <string.h>

#include "chf/criterion.h"
#include "core/linalg.h"
#include "core/products.h"
#include "core/secants.h"

enum { MEMORY = 12, MAX_HALVINGS = 12 };
static const double LONGEST_STEP = 0.5;
static const double ENOUGH_DECREASE = 1e-4;

typedef struct {
  int p, d;
  ptrdiff_t size;
  secants memory;
} history;

static void make_tangent(const history *past, const double *basis, double *x) {
  for (ptrdiff_t k = 0; k < past->d; k++) {
    project_out(past->p, past->d, basis, x + k * past->p);
  }
}

/* M is near zero along a Gaussian axis, where a floor keeps steps in scale. */
static void precondition(workspace *ws, const history *past,
                         const chf_point *point, const double *x, double *out) {
  const ptrdiff_t d = past->d;
  double *inverse = TAKE(ws, double, d *d);
  double trace = 0;
  for (ptrdiff_t i = 0; i < d * d; i++) {
    inverse[i] = point->curvature[i] / 1.5;
    trace += i % (d + 1) == 0 ? fabs(inverse[i]) : 0;
  }
  symmetric_power(ws, past->d, inverse, -1, 0.03 * trace / (double)d + 1e-12);
  product(past->p, d, d, x, inverse, out);
}

static void choose_step(workspace *ws, const history *past,
                        const chf_point *point, double *step) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t size = past->size;
  double *rest = TAKE(ws, double, size);
  add_multiple(size, -1, point->gradient, rest);
  backward_loop(&past->memory, rest);
  precondition(ws, past, point, rest, step);
  forward_loop(&past->memory, step);
  make_tangent(past, point->basis, step);
  workspace_release(ws, mark);
}

/* Returns false if the criterion curved downwards along the step. */
static bool remember(workspace *ws, history *past, const chf_point *from,
                     const chf_point *to) {
  const ptrdiff_t size = past->size;
  const workspace_mark mark = ws->top;
  double *s = TAKE(ws, double, size);
  double *c = TAKE(ws, double, size);
  for (ptrdiff_t i = 0; i < size; i++) {
    s[i] = to->basis[i] - from->basis[i];
    c[i] = to->gradient[i] - from->gradient[i];
  }
  make_tangent(past, to->basis, s);
  make_tangent(past, to->basis, c);
  const bool convex = dot(size, s, c) > 0;
  if (convex) {
    add_secant(&past->memory, s, c);
  } else {
    past->memory.count = 0;
  }
  workspace_release(ws, mark);
  return convex;
}

static bool search_line(workspace *ws, const chf_problem *problem,
                        const chf_point *from, const double *step,
                        double fraction, chf_point *to) {
  const ptrdiff_t size = (ptrdiff_t)problem->p * problem->d;
  const double slope = dot(size, step, from->gradient);
  /* The last steps gain less than the value's rounding, yet the gradient still
   * guides them. */
  const double rounding = 1e-12 * fabs(from->value);
  for (int trial = 0; trial < MAX_HALVINGS; trial++) {
    memcpy(to->basis, from->basis, sizeof(double) * (size_t)size);
    add_multiple(size, fraction, step, to->basis);
    orthonormalise(ws, problem->p, problem->d, to->basis);
    chf_evaluate(ws, problem, to, NULL);
    poll_interrupt();
    const double gain = to->value - from->value;
    if (gain <= ENOUGH_DECREASE * fraction * slope + rounding) {
      return true;
    }
    /* The minimum of the parabola through both ends, within limits. */
    fraction *= fmax(0.1, 0.5 / (1 - gain / (fraction * slope)));
  }
  return false;
}

static void copy_point(const history *past, const chf_point *from,
                       chf_point *to) {
  const size_t bytes = sizeof(double) * (size_t)past->d;
  to->value = from->value;
  memcpy(to->basis, from->basis, bytes * (size_t)past->p);
  memcpy(to->gradient, from->gradient, bytes * (size_t)past->p);
  memcpy(to->curvature, from->curvature, bytes * (size_t)past->d);
}

int chf_descend(workspace *ws, const chf_problem *problem, chf_point *point,
                int max_steps, double tolerance, bool *converged) {
  const ptrdiff_t d = problem->d;
  const ptrdiff_t size = problem->p * d;
  history past = {problem->p, problem->d, size, new_secants(ws, size, MEMORY)};
  chf_point next = {0, TAKE(ws, double, size), TAKE(ws, double, size),
                    TAKE(ws, double, d *d)};
  double *step = TAKE(ws, double, size);
  double stretch = 1;
  chf_evaluate(ws, problem, point, NULL);
  for (int steps = 0;; steps++) {
    choose_step(ws, &past, point, step);
    const double length = sqrt(dot(size, step, step));
    *converged = length < tolerance;
    if (*converged || steps == max_steps || !isfinite(length)) {
      return steps;
    }
    if (search_line(ws, problem, point, step,
                    fmin(stretch, LONGEST_STEP / length), &next)) {
      stretch = remember(ws, &past, point, &next) ? 1 : 3 * stretch;
      copy_point(&past, &next, point);
    } else if (past.memory.count > 0) {
      past.memory.count = 0;
    } else {
      /* Downhill gains nothing that rounding does not hide. */
      *converged = true;
      return steps;
    }
  }
}
