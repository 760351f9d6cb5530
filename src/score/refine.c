#include "score/refine.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "score/profile.h"
#include "simd/kernels.h"

/* Squared errors of an axis: beyond the first, a linear step means nothing, and
 * below the second, single precision ends. */
static const double LARGEST_ERROR = 0.25;
static const double SMALLEST_ERROR = 1e-9;

/* The score is refitted between rounds of steps, until a squared step is small
 * beside the squared error; then steps go on until it is negligible. */
enum { STEPS_A_ROUND = 3, MOST_ROUNDS = 10 };
static const double SMALL_STEP = 0.12;
static const double NEGLIGIBLE_STEP = 1e-3;
static const double LEAST_DAMPED = 0.8;

typedef struct {
  const rows *y;
  double *frame;
  /* Each row's squared length over n, and its leave-one-out shift. */
  float *leverage;
  rows shift;
  /* For each axis: the expected squared error, the last Newton step (p by d),
   * and the share of such a step that is taken. */
  double *error, *last_step, *damping;
  /* Kept while the model is, as it is noisy when a few rows decide it. */
  double *inverse_slope;
  int d;
} state;

static sample left_out_sample(workspace *ws, const state *s) {
  const rows u = rows_times(ws, s->y, s->frame, s->d);
  add_scaled(u.stride * s->d, 1, s->shift.x, u.x);
  return sample_of(ws, &u, NULL, s->error);
}

/* A sharp edge shows only along an exact axis, and those of a finite sample are
 * not quite orthogonal. So each axis takes a Newton step of its own inside the
 * subspace, for its own ridge score. */
static void sharpen_axes(workspace *ws, state *s) {
  const workspace_mark mark = ws->top;
  const int d = s->d;
  const int p = s->y->p;
  const sample all = left_out_sample(ws, s);
  const double *gram = mean_products(ws, &all.u, &all.u);
  double *turn = TAKE(ws, double, (ptrdiff_t)d *d);
  for (int j = 0; j < d; j++) {
    const workspace_mark inner = ws->top;
    const sample axis = sample_on(ws, &all, &j, 1);
    const term ridge = fit_profile(ws, &axis);
    field h = new_field(ws, all.u.n, 1);
    evaluate_profile(ws, &ridge, &axis, &h);
    const double *pull = mean_products(ws, &all.u, &h.values);
    const double linear = pull[j] / gram[j + j * d];
    const double curvature = h.slope[0] - linear;
    for (int i = 0; i < d; i++) {
      const double step = curvature > 0.3
                              ? (linear * gram[i + j * d] - pull[i]) / curvature
                              : 0;
      const bool collapses = step * gram[i + j * d] > 0 &&
                             fabs(gram[i + j * d]) > 0.5 / sqrt(d - 1);
      turn[i + j * d] = i == j      ? 1
                        : collapses ? 0
                                    : fmax(-0.2, fmin(0.5 * step, 0.2));
    }
    workspace_release(ws, inner);
  }
  double *turned = TAKE(ws, double, (ptrdiff_t)p *d);
  product(p, d, d, s->frame, turn, turned);
  for (ptrdiff_t j = 0; j < d; j++) {
    normalise(p, turned + j * p);
  }
  memcpy(s->frame, turned, sizeof(double) * (size_t)p * (size_t)d);
  const rows shift = rows_times(ws, &s->shift, turn, d);
  memcpy(s->shift.x, shift.x, sizeof(float) * (size_t)(shift.stride * d));
  workspace_release(ws, mark);
}

/* Inverts the mean slope A, less the optimism on its diagonal if `honest`. An
 * axis with no score stays where it is, and so does the whole if A is singular.
 */
static void invert_slope(workspace *ws, state *s, const score_model *model,
                         const field *h, bool honest) {
  const int d = s->d;
  double *slope = TAKE(ws, double, (ptrdiff_t)d *d);
  double *inverse = s->inverse_slope;
  for (int l = 0; l < d; l++) {
    const double own = h->slope[l + l * d];
    const float *values = column_of(&h->values, l);
    const double square = mean_product(&h->values, values, values);
    /* Noise in the other entries must not rival a weak axis's own. */
    for (int j = 0; j < d; j++) {
      const double bound =
          0.8 * sqrt(fmax(own * h->slope[j + j * d], 0) / fmax(d - 1, 1));
      slope[j + l * d] = fmax(-bound, fmin(h->slope[j + l * d], bound));
      inverse[j + l * d] = j == l;
    }
    slope[l + l * d] =
        square > 0 ? fmax(own - honest * model_optimism(model, l), 0.5 * square)
                   : 1;
  }
  if (solve(ws, d, d, slope, inverse) != 0) {
    memset(inverse, 0, sizeof(double) * (size_t)d * (size_t)d);
  }
}

typedef enum { KEPT_SLOPE, FRESH_SLOPE, HONEST_SLOPE } slope_choice;

/* The rows' influence on the axes, h A^-1. */
static rows influence(workspace *ws, state *s, const score_model *model,
                      slope_choice slope) {
  const sample u = left_out_sample(ws, s);
  const field h = evaluate_model(ws, model, &u);
  if (slope != KEPT_SLOPE) {
    invert_slope(ws, s, model, &h, slope == HONEST_SLOPE);
  }
  return rows_times(ws, &h.values, s->inverse_slope, s->d);
}

/* Takes one damped step. Each axis's damping follows the secant rule, changing
 * by a factor of at most `most_growth`. Returns the longest step, squared, in
 * units of its axis's squared error. */
static double newton_step(workspace *ws, state *s, const score_model *model,
                          slope_choice slope, double most_growth) {
  const workspace_mark mark = ws->top;
  const int d = s->d;
  const int p = s->y->p;
  const ptrdiff_t n = s->y->n;
  const rows pull = influence(ws, s, model, slope);
  double *steps = mean_products(ws, s->y, &pull);
  double *basis = TAKE(ws, double, (ptrdiff_t)p *d);
  memcpy(basis, s->frame, sizeof(double) * (size_t)p * (size_t)d);
  orthonormalise(ws, p, d, basis);
  const rows v = rows_times(ws, s->y, basis, d);
  float *leverage = TAKE(ws, float, v.stride);
  add_scaled(n, 1, s->leverage, leverage);
  for (int j = 0; j < d; j++) {
    simd->times_f(n, column_of(&v, j), column_of(&v, j), column_of(&v, j));
    add_scaled(n, -1 / (float)n, column_of(&v, j), leverage);
  }
  double longest = 0;
  for (int j = 0; j < d; j++) {
    double *step = steps + (ptrdiff_t)j * p;
    double *last = s->last_step + (ptrdiff_t)j * p;
    double *axis = s->frame + (ptrdiff_t)j * p;
    project_out(p, d, basis, step);
    const double error =
        (p - d) *
        mean_product(&pull, column_of(&pull, j), column_of(&pull, j)) /
        (double)n;
    const double trust =
        fmin(1, sqrt(LARGEST_ERROR / fmax(error, dot(p, step, step))));
    const double before = dot(p, last, last);
    if (before > 0) {
      const double kept = dot(p, step, last) / before;
      s->damping[j] =
          fmin(s->damping[j] / fmax(1 - kept, 1 / most_growth), LEAST_DAMPED);
    }
    memcpy(last, step, sizeof(double) * (size_t)p);
    s->error[j] = error > 0 ? fmin(error, LARGEST_ERROR) : s->error[j];
    longest = fmax(longest, s->damping[j] * s->damping[j] * dot(p, step, step) /
                                (error + SMALLEST_ERROR));
    for (int i = 0; i < p; i++) {
      axis[i] -= s->damping[j] * trust * step[i];
    }
    normalise(p, axis);
    float *shift = column_of(&s->shift, j);
    simd->times_f(n, leverage, column_of(&pull, j), column_of(&pull, j));
    add_scaled(n, (float)-s->damping[j], shift, shift);
    add_scaled(n, (float)(s->damping[j] * trust), column_of(&pull, j), shift);
  }
  workspace_release(ws, mark);
  return longest;
}

static state first_state(workspace *ws, const rows *y, int d, double *frame) {
  const state s = {y,
                   frame,
                   TAKE(ws, float, y->stride),
                   new_rows(ws, y->n, d),
                   TAKE(ws, double, d),
                   TAKE(ws, double, (ptrdiff_t)y->p *d),
                   TAKE(ws, double, d),
                   TAKE(ws, double, (ptrdiff_t)d *d),
                   d};
  float *square = TAKE(ws, float, y->stride);
  for (int j = 0; j < y->p; j++) {
    simd->times_f(y->n, column_of(y, j), column_of(y, j), square);
    add_scaled(y->n, 1 / (float)y->n, square, s.leverage);
  }
  for (int j = 0; j < d; j++) {
    s.error[j] = fmin(0.2 * (y->p - d) / (double)y->n, LARGEST_ERROR);
  }
  return s;
}

/* Refits the score, and returns whether that or the steps after it changed
 * much. */
static bool adapt(workspace *ws, state *s, score_model *model) {
  const int d = s->d;
  double *before = TAKE(ws, double, d);
  memcpy(before, s->error, sizeof(double) * (size_t)d);
  if (d > 1) {
    sharpen_axes(ws, s);
  }
  const sample u = left_out_sample(ws, s);
  *model = fit_model(ws, &u, true);
  memset(s->last_step, 0, sizeof(double) * (size_t)s->y->p * (size_t)d);
  for (int j = 0; j < d; j++) {
    s->damping[j] = LEAST_DAMPED;
  }
  bool changed = newton_step(ws, s, model, FRESH_SLOPE, 1) > SMALL_STEP;
  for (int step = 1; step < STEPS_A_ROUND; step++) {
    newton_step(ws, s, model, KEPT_SLOPE, 1.3);
  }
  for (int j = 0; j < d; j++) {
    changed = changed || s->error[j] < 0.92 * before[j];
  }
  return changed;
}

void refine_subspace(workspace *ws, const rows *y, int d, int max_iter,
                     refinement *result) {
  state s = first_state(ws, y, d, result->frame);
  const workspace_mark mark = ws->top;
  bool adapting = true;
  int iterations = 0;
  while (adapting && iterations < max_iter) {
    workspace_release(ws, mark);
    adapting = adapt(ws, &s, &result->model) || iterations == 0;
    adapting = ++iterations < MOST_ROUNDS && adapting;
  }
  result->converged = false;
  for (; !result->converged && iterations < max_iter; iterations++) {
    result->converged =
        newton_step(ws, &s, &result->model, KEPT_SLOPE, 0.9) < NEGLIGIBLE_STEP;
    poll_interrupt();
  }
  result->iterations = iterations;
  const rows pull = influence(ws, &s, &result->model, HONEST_SLOPE);
  memcpy(result->covariance, mean_products(ws, &pull, &pull),
         sizeof(double) * (size_t)d * (size_t)d);
}
