/* The rotation R moves to R exp(E), for skew E. With g_j the slopes of axis j
 * and G = mean(u g'), the gradient in E is G - G'. For independent axes the
 * Hessian is diagonal, with -(c_i + c_j) for a pair, where c = mean(u g - g').
 * Real axes are seldom independent, so that only preconditions L-BFGS. */
#include "search/joint.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "core/secants.h"
#include "core/threads.h"

enum { REMEMBERED_STEPS = 7, MOST_HALVINGS = 4 };
/* Of a pair of axes that both look Gaussian. */
static const double LEAST_CURVATURE = 0.02;
/* In radians. Beyond it the contrast's curvature has the other sign. */
static const double LONGEST_TURN = 0.5;
/* A tolerance that grew with all the pairs would swallow whole sources. */
static const double PAIRS_AN_AXIS = 15;

/* A rotation, and the sum of contrasts there. The gradient and the curvature
 * have an entry for each pair of axes. */
typedef struct {
  double *rotation, *gradient, *curvature;
  double value;
} point;

typedef struct {
  const rows *y;
  axis_contrast *axes;
  /* A task takes `width` axes, with that many columns of `scratch`. */
  int width, held;
  ptrdiff_t pairs;
  rows scratch;
  const double *rotation;
  float *directions;
  /* For each axis: its contrast, its curvature and the sums of y g and u g. */
  double *values, *curvatures, *pulls, *moments;
  bool bin_only;
} climb;

static void measure_axes(void *job, ptrdiff_t task, int worker) {
  const climb *c = job;
  const rows *y = c->y;
  const ptrdiff_t p = y->p;
  const ptrdiff_t first = c->held + task * c->width;
  const ptrdiff_t count = p - first < c->width ? p - first : c->width;
  float *u = column_of(&c->scratch, worker * c->width);
  simd->multiply_f(y->stride, count, p, y->x, y->stride,
                   c->directions + first * p, 1, p, u, y->stride, false);
  for (ptrdiff_t j = first; j < first + count; j++) {
    float *column = u + (j - first) * y->stride;
    bin_axis(c->axes + j, column, y->n);
    if (!c->bin_only) {
      float slope[NODES];
      c->values[j] = contrast_of(c->axes + j, slope);
      c->curvatures[j] = contrast_slopes(c->axes + j, slope, column);
    }
  }
  if (!c->bin_only) {
    double *pulls = c->pulls + first * p;
    memset(pulls, 0, sizeof(double) * (size_t)(count * p));
    simd->add_cross_f(p, count, y->stride, y->x, y->stride, u, y->stride, pulls,
                      p);
    cross_product(p, count, p, c->rotation, pulls, c->moments + first * p);
  }
}

static void pass_over_rows(workspace *ws, climb *c, const double *rotation,
                           bool bin_only) {
  const int p = c->y->p;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)p * p; i++) {
    c->directions[i] = (float)rotation[i];
  }
  c->rotation = rotation;
  c->bin_only = bin_only;
  /* Binning and looking up a value take as long as some 200 flops. */
  run_tasks(ws, measure_axes, c, (p - c->held + c->width - 1) / c->width,
            (double)c->y->n * c->width * (4 * p + 200));
  poll_interrupt();
}

static void measure(workspace *ws, climb *c, point *at) {
  const ptrdiff_t p = c->y->p;
  const double *moments = c->moments;
  pass_over_rows(ws, c, at->rotation, false);
  at->value = 0;
  ptrdiff_t pair = 0;
  for (ptrdiff_t j = c->held; j < p; j++) {
    at->value += c->values[j];
    c->curvatures[j] =
        fmax(moments[j + j * p] / (double)c->y->n - c->curvatures[j],
             LEAST_CURVATURE / 2);
    for (ptrdiff_t i = c->held; i < j; i++, pair++) {
      at->gradient[pair] =
          (moments[i + j * p] - moments[j + i * p]) / (double)c->y->n;
      at->curvature[pair] = c->curvatures[i] + c->curvatures[j];
    }
  }
}

/* Turns by `step`, first shortening it if it moves an axis too far. */
static void turn(workspace *ws, const climb *c, const double *from,
                 double *step, double *to) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t p = c->y->p;
  double *skew = TAKE(ws, double, p *p);
  const double *angle = step;
  for (ptrdiff_t j = c->held; j < p; j++) {
    for (ptrdiff_t i = c->held; i < j; i++, angle++) {
      skew[i + j * p] = *angle;
      skew[j + i * p] = -*angle;
    }
  }
  double longest = 0;
  for (ptrdiff_t j = 0; j < p; j++) {
    longest = fmax(longest, dot(p, skew + j * p, skew + j * p));
  }
  const double share = LONGEST_TURN / fmax(sqrt(longest), LONGEST_TURN);
  scale_values(c->pairs, share, step);
  scale_values(p * p, share, skew);
  skew_exponential(ws, (int)p, skew);
  product(p, p, p, from, skew, to);
  workspace_release(ws, mark);
}

typedef struct {
  secants memory;
  /* The latest fall of the gradient, and its product with the step. */
  double *fall, product;
} history;

/* A step along which the gradient hardly fell says nothing of a peak. */
static void record(history *past, const double *step, const point *from,
                   const point *to) {
  const ptrdiff_t m = past->memory.size;
  const double slope = dot(m, step, from->gradient);
  const double product = slope - dot(m, step, to->gradient);
  if (product > 0.01 * slope) {
    past->product = product;
    memcpy(past->fall, from->gradient, sizeof(double) * (size_t)m);
    add_multiple(m, -1, to->gradient, past->fall);
    add_secant(&past->memory, step, past->fall);
  }
}

/* The diagonal Hessian is scaled to agree with the latest step. */
static void quasi_newton_step(const history *past, const point *at,
                              double *step) {
  const ptrdiff_t m = past->memory.size;
  double square = 0;
  memcpy(step, at->gradient, sizeof(double) * (size_t)m);
  backward_loop(&past->memory, step);
  for (ptrdiff_t i = 0; i < m; i++) {
    const double inverse = 1 / at->curvature[i];
    square += past->fall[i] * past->fall[i] * inverse;
    step[i] *= inverse;
  }
  scale_values(m, square > 0 ? past->product / square : 1, step);
  forward_loop(&past->memory, step);
}

static point new_point(workspace *ws, const climb *c) {
  return (point){TAKE(ws, double, (ptrdiff_t)c->y->p * c->y->p),
                 TAKE(ws, double, c->pairs), TAKE(ws, double, c->pairs), 0};
}

/* Climbs with the contrasts as they are, and returns the steps taken. */
static int climb_round(workspace *ws, climb *c, const climb_plan *plan,
                       double *rotation) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t m = c->pairs;
  const size_t bytes = sizeof(double) * (size_t)c->y->p * (size_t)c->y->p;
  const double pairs = fmin((double)m, PAIRS_AN_AXIS * c->y->p);
  const double negligible = plan->tolerance * pairs / (double)c->y->n;
  history past = {new_secants(ws, m, REMEMBERED_STEPS), TAKE(ws, double, m), 0};
  double *step = TAKE(ws, double, m);
  point at = new_point(ws, c);
  point trial = new_point(ws, c);
  memcpy(at.rotation, rotation, bytes);
  measure(ws, c, &at);
  int taken = 0;
  for (int halvings = 0; taken < plan->steps && halvings <= MOST_HALVINGS;
       taken++) {
    if (halvings == 0) {
      quasi_newton_step(&past, &at, step);
      if (!(dot(m, step, at.gradient) / 2 > negligible)) {
        break;
      }
    }
    turn(ws, c, at.rotation, step, trial.rotation);
    measure(ws, c, &trial);
    if (trial.value < at.value - negligible) {
      scale_values(m, 0.3, step);
      halvings++;
      continue;
    }
    record(&past, step, &at, &trial);
    const point left = at;
    at = trial;
    trial = left;
    halvings = 0;
  }
  memcpy(rotation, at.rotation, bytes);
  workspace_release(ws, mark);
  return taken;
}

static climb open_climb(workspace *ws, const rows *y, int held) {
  const ptrdiff_t p = y->p;
  const int width = p <= 8 ? 4 : p <= 64 ? 8 : p <= 128 ? 12 : 24;
  return (climb){.y = y,
                 .axes = new_contrasts(ws, y->p),
                 .width = width,
                 .held = held,
                 .pairs = (p - held) * (p - held - 1) / 2,
                 .scratch = new_rows(ws, y->n, width * ws->threads),
                 .directions = TAKE(ws, float, p *p),
                 .values = TAKE(ws, double, p),
                 .curvatures = TAKE(ws, double, p),
                 .pulls = TAKE(ws, double, p *p),
                 .moments = TAKE(ws, double, p *p)};
}

void climb_jointly(workspace *ws, const rows *y, const climb_plan *plan,
                   double *rotation) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t p = y->p;
  const ptrdiff_t turning = p - plan->held;
  if (turning < 2) {
    return;
  }
  climb c = open_climb(ws, y, plan->held);
  pass_over_rows(ws, &c, rotation, true);
  bool moved = true;
  for (int round = 0; round < plan->rounds && moved; round++) {
    for (int j = plan->held; j < p; j++) {
      adapt_contrast(ws, c.axes + j, plan->kind);
    }
    moved = climb_round(ws, &c, plan, rotation) > 0;
  }
  workspace_release(ws, mark);
}

const climb_plan ROUGH_CLIMB = {3, 12, 0.05, 0, OWN_SCORE};

rows rows_for_rough_climb(workspace *ws, const rows *y) {
  const ptrdiff_t enough = 2000 + 60 * (ptrdiff_t)y->p;
  return y->n > 2 * enough ? thinned_rows(ws, y, enough) : *y;
}
