#include "score/refine.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "score/newton.h"
#include "score/profile.h"
#include "search/joint.h"
#include "simd/kernels.h"

/* The score is refitted between rounds of steps, until a standardised step is
 * small; then steps go on until it is negligible. Whole steps overshoot, as the
 * leave-one-out projections move with them. The values were chosen by the
 * errors and times of inst/bench/accuracy.R. */
enum { STEPS_A_ROUND = 3, MOST_ROUNDS = 10 };
static const double SMALL_STEP = 0.12;
static const double NEGLIGIBLE_STEP = 1e-3;
static const double MOST_DAMPING = 0.8;
static const double LEAST_SLOPE = 0.5;

/* Along axis j, mean(u_i h_j(u_j)) = 0 for each other axis i that is
 * independent of it. This is half a Newton step on those equations, except
 * where it would bring two axes close together. */
double *align_axes(workspace *ws, const sample *s) {
  const int d = s->u.p;
  const double *gram = weighted_products(ws, s, &s->u, &s->u);
  double *turn = TAKE(ws, double, (ptrdiff_t)d *d);
  for (int j = 0; j < d; j++) {
    const workspace_mark mark = ws->top;
    const sample axis = sample_on(ws, s, &j, 1);
    const term ridge = fit_profile(ws, &axis);
    field h = new_field(ws, s->u.n, 1);
    evaluate_profile(ws, &ridge, &axis, &h);
    const double *uh = weighted_products(ws, s, &s->u, &h.values);
    const double linear = uh[j] / gram[j + j * d];
    const double curvature = h.slope[0] - linear;
    for (int i = 0; i < d; i++) {
      const double step =
          curvature > 0.3 ? (linear * gram[i + j * d] - uh[i]) / curvature : 0;
      const bool collapses = step * gram[i + j * d] > 0 &&
                             fabs(gram[i + j * d]) > 0.5 / sqrt(d - 1);
      turn[i + j * d] =
          i == j ? 1 : (collapses ? 0 : fmax(-0.2, fmin(step / 2, 0.2)));
    }
    workspace_release(ws, mark);
  }
  return turn;
}

typedef struct {
  newton_state newton;
  const sample *y;
  /* Each row's |y|^2 / n, and the shift that undoes its own influence. */
  float *leverage;
  rows shift;
} state;

static sample left_out_sample(workspace *ws, const state *s) {
  const rows u = rows_times(ws, &s->y->u, s->newton.frame, s->newton.d);
  add_scaled(u.stride * u.p, 1, s->shift.x, u.x);
  return (sample){u, s->y->weights, s->y->size, s->newton.error};
}

/* `h` gets the score times the weight, at the leave-one-out projections. */
static score_means means_in_memory(workspace *ws, const state *s,
                                   const score_model *model, rows *h) {
  const sample u = left_out_sample(ws, s);
  const field score = evaluate_model(ws, model, &u);
  *h = scaled_rows(ws, &score.values, u.weights);
  double *hh = mean_products(ws, h, h);
  for (int i = 0; i < h->p * h->p; i++) {
    hh[i] *= u.size / (double)h->n;
  }
  return (score_means){mean_products(ws, &s->y->u, h), score.slope, hh, u.size};
}

/* A row moves its own projection by -|z|^2 h A^-1 / n. The slope is kept while
 * the model is, as it is noisy when a few rows decide it. */
static double step_in_memory(workspace *ws, state *s, const score_model *model,
                             bool fresh_slope, double most_growth) {
  const workspace_mark mark = ws->top;
  newton_state *newton = &s->newton;
  const int d = newton->d;
  rows h;
  const score_means means = means_in_memory(ws, s, model, &h);
  if (fresh_slope) {
    invert_slope(ws, newton, &means, NULL);
  }
  double *basis = TAKE(ws, double, (ptrdiff_t)newton->p *d);
  memcpy(basis, newton->frame, sizeof(double) * (size_t)newton->p * (size_t)d);
  orthonormalise(ws, newton->p, d, basis);
  const rows v = rows_times(ws, &s->y->u, basis, d);
  float *leverage = TAKE(ws, float, v.stride);
  add_scaled(v.n, 1, s->leverage, leverage);
  add_row_squares(ws, &v, -1 / (float)v.n, leverage);
  const double longest = newton_step(ws, newton, &means, most_growth);
  const rows influence = rows_times(ws, &h, newton->inverse_slope, d);
  const rows own = scaled_rows(ws, &influence, leverage);
  for (int j = 0; j < d; j++) {
    float *shift = column_of(&s->shift, j);
    add_scaled(v.n, (float)-newton->damping[j], shift, shift);
    add_scaled(v.n, (float)newton->taken[j], column_of(&own, j), shift);
  }
  workspace_release(ws, mark);
  return longest;
}

static void turn_frame(workspace *ws, state *s) {
  const int d = s->newton.d;
  const int p = s->newton.p;
  const workspace_mark mark = ws->top;
  const sample u = left_out_sample(ws, s);
  const double *turn = align_axes(ws, &u);
  double *turned = TAKE(ws, double, (ptrdiff_t)p *d);
  product(p, d, d, s->newton.frame, turn, turned);
  for (ptrdiff_t j = 0; j < d; j++) {
    normalise(p, turned + j * p);
  }
  memcpy(s->newton.frame, turned, sizeof(double) * (size_t)p * (size_t)d);
  const rows shift = rows_times(ws, &s->shift, turn, d);
  memcpy(s->shift.x, shift.x, sizeof(float) * (size_t)(shift.stride * d));
  workspace_release(ws, mark);
}

/* Refits the score, and returns whether that or the steps after it changed
 * much. */
static bool adapt(workspace *ws, state *s, score_model *model) {
  newton_state *newton = &s->newton;
  const int d = newton->d;
  double *before = TAKE(ws, double, d);
  if (d > 1 && d <= FEW_AXES) {
    turn_frame(ws, s);
  }
  const sample u = left_out_sample(ws, s);
  *model = fit_model(ws, &u, true);
  memset(newton->last_step, 0, sizeof(double) * (size_t)newton->p * (size_t)d);
  for (int j = 0; j < d; j++) {
    before[j] = newton->error[j];
    newton->damping[j] = MOST_DAMPING;
  }
  bool changed = step_in_memory(ws, s, model, true, 1) > SMALL_STEP;
  for (int step = 1; step < STEPS_A_ROUND; step++) {
    step_in_memory(ws, s, model, false, 1.3);
  }
  double mean_ratio = 0;
  for (int j = 0; j < d; j++) {
    changed = changed || newton->error[j] < 0.92 * before[j];
    mean_ratio += newton->error[j] / before[j] / d;
  }
  /* Some one of many axes nearly always changes. */
  return d > FEW_AXES ? mean_ratio < 0.85 : changed;
}

/* Many axes are aligned once, by the joint climb. The first stays, as the
 * search has made it the best single direction. */
static void align_many_axes(workspace *ws, const rows *y, int d,
                            double *frame) {
  const workspace_mark mark = ws->top;
  const rows few = rows_for_rough_climb(ws, y);
  const rows u = rows_times(ws, &few, frame, d);
  double *rotation = TAKE(ws, double, (ptrdiff_t)d *d);
  double *turned = TAKE(ws, double, (ptrdiff_t)y->p *d);
  climb_plan plan = ROUGH_CLIMB;
  plan.held = 1;
  set_identity(d, rotation);
  climb_jointly(ws, &u, &plan, rotation);
  product(y->p, d, d, frame, rotation, turned);
  memcpy(frame, turned, sizeof(double) * (size_t)y->p * (size_t)d);
  workspace_release(ws, mark);
}

void refine_subspace(workspace *ws, const sample *y, int d, int max_iter,
                     refinement *result) {
  const int p = y->u.p;
  state s = {{p, d, result->frame, TAKE(ws, double, (ptrdiff_t)p *d),
              TAKE(ws, double, d), TAKE(ws, double, d), TAKE(ws, double, d),
              TAKE(ws, double, (ptrdiff_t)d *d), result->covariance,
              MOST_DAMPING, LEAST_SLOPE},
             y,
             TAKE(ws, float, y->u.stride),
             new_rows(ws, y->u.n, d)};
  if (d > FEW_AXES) {
    align_many_axes(ws, &y->u, d, result->frame);
  }
  add_row_squares(ws, &y->u, 1 / (float)y->u.n, s.leverage);
  for (int j = 0; j < d; j++) {
    s.newton.error[j] = fmin(0.2 * (p - d) / y->size, LARGEST_ERROR);
  }
  const workspace_mark mark = ws->top;
  bool adapting = true;
  int iterations = 0;
  while (adapting && iterations < max_iter) {
    workspace_release(ws, mark);
    adapting = adapt(ws, &s, &result->model) || iterations == 0;
    adapting = ++iterations < MOST_ROUNDS && adapting;
  }
  for (; !result->converged && iterations < max_iter; iterations++) {
    result->converged =
        step_in_memory(ws, &s, &result->model, false, 0.9) < NEGLIGIBLE_STEP;
    poll_interrupt();
  }
  result->iterations = iterations;
  rows h;
  const score_means means = means_in_memory(ws, &s, &result->model, &h);
  invert_slope(ws, &s.newton, &means, model_optimism(ws, &result->model));
  set_covariance(ws, &s.newton, &means);
}
