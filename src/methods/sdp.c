/* SNGCA by semidefinite relaxation (Diederichs et al. 2013):
 *   min over P, max over Z, of tr(U' (I - P) U Z),
 *   0 <= P <= I, tr P = d, Z >= 0, sum |Z| <= 1, tr(G Z G') <= delta^2.
 * The extra outputs are bounds on the last round's saddle value.
 *
 * Z = N X N', where N holds G's right singular vectors, each shortened so that
 * |G n| <= delta. With delta = 0 that leaves the null space alone; otherwise
 * it keeps the slack constraint, sum_k w_k X_kk <= 1, well scaled. */
#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "methods/simplex.h"
#include "methods/sngca.h"

/* Chambolle and Pock's steps converge if this product is below one over the
 * number of constraints that X is coupled to, each scaled to norm one. */
static const double DUAL_STEP = 7;
static const double STEP_PRODUCT = 0.98;

typedef struct {
  int p, count, size;
  int slack_count;         /* leading columns of N that G does not annul */
  double *frame;           /* N, count by size */
  double *slack;           /* w, slack_count */
  double *map;             /* A = U N over its norm, p by size */
  double scale;            /* that norm, squared */
  double *x, *x_ahead;     /* size by size */
  double *projector;       /* P */
  double *l1_multiplier;   /* multiplier of sum |Z| <= 1, count by count */
  double slack_multiplier; /* multiplier of the slack constraint */
} relaxation;

/* out = a s a', for `rows` by k `a`. */
static void sandwich(workspace *ws, ptrdiff_t rows, ptrdiff_t k,
                     const double *a, const double *s, double *out) {
  const workspace_mark mark = ws->top;
  double *half = TAKE(ws, double, rows *k);
  product(rows, k, k, a, s, half);
  tcross_product(rows, rows, k, half, a, out);
  workspace_release(ws, mark);
}

/* out += factor a' s a, for `rows` by k `a`. */
static void add_cross_sandwich(workspace *ws, ptrdiff_t rows, ptrdiff_t k,
                               double factor, const double *a, const double *s,
                               double *out) {
  const workspace_mark mark = ws->top;
  double *half = TAKE(ws, double, rows *k);
  double *whole = TAKE(ws, double, k *k);
  product(rows, k, rows, s, a, half);
  cross_product(k, k, rows, a, half, whole);
  add_multiple(k * k, factor, whole, out);
  workspace_release(ws, mark);
}

static void choose_frame(workspace *ws, const stein_system *system,
                         double delta, relaxation *r) {
  const ptrdiff_t count = r->count;
  r->frame = TAKE(ws, double, count *count);
  r->slack = TAKE(ws, double, count);
  cross_product(count, count, r->p, system->g, system->g, r->frame);
  check_solved(symmetric_eigen(ws, r->count, r->frame, r->slack));
  r->slack_count = delta > 0 ? r->p : 0;
  r->size = r->count - r->p + r->slack_count;
  r->frame += count * (count - r->size);
  for (ptrdiff_t k = 0; k < r->slack_count; k++) {
    const double ratio = sqrt(fmax(r->slack[k], 0)) / delta;
    scale_values(count, 1 / fmax(ratio, 1), r->frame + k * count);
    r->slack[k] = fmin(ratio * ratio, 1);
  }
}

static void open_relaxation(workspace *ws, const method_input *in,
                            const stein_system *system, relaxation *r) {
  const ptrdiff_t p = r->p;
  choose_frame(ws, system, in->delta, r);
  const ptrdiff_t size = r->size;
  r->map = TAKE(ws, double, p *size);
  r->x = TAKE(ws, double, size *size);
  r->x_ahead = TAKE(ws, double, size *size);
  r->l1_multiplier = TAKE(ws, double, (ptrdiff_t)r->count * r->count);
  double *values = TAKE(ws, double, p);
  product(p, size, r->count, system->u, r->frame, r->map);
  tcross_product(p, p, size, r->map, r->map, r->projector);
  check_solved(symmetric_eigen(ws, r->p, r->projector, values));
  r->scale = values[0];
  scale_values(p * size, r->scale > 0 ? 1 / sqrt(r->scale) : 0, r->map);
  memset(r->projector, 0, sizeof(double) * (size_t)(p * p));
  add_to_diagonal(p, (double)in->d / r->p, r->projector);
}

static double slack_used(const relaxation *r, const double *x) {
  double used = 0;
  for (ptrdiff_t k = 0; k < r->slack_count; k++) {
    used += r->slack[k] * x[k + k * r->size];
  }
  return used;
}

static void step_multipliers(workspace *ws, int d, relaxation *r) {
  const ptrdiff_t cells = (ptrdiff_t)r->count * r->count;
  double *image = TAKE(ws, double, cells);
  double *values = TAKE(ws, double, r->p);
  sandwich(ws, r->count, r->size, r->frame, r->x_ahead, image);
  add_multiple(cells, DUAL_STEP, image, r->l1_multiplier);
  beyond_l1_ball(cells, DUAL_STEP, r->l1_multiplier);
  const double overrun = slack_used(r, r->x_ahead) - 1;
  r->slack_multiplier =
      fmax(r->slack_multiplier + DUAL_STEP * overrun / r->p, 0);
  sandwich(ws, r->p, r->size, r->map, r->x_ahead, image);
  scale_values((ptrdiff_t)r->p * r->p, DUAL_STEP, image);
  add_multiple((ptrdiff_t)r->p * r->p, 1, r->projector, image);
  check_solved(symmetric_eigen(ws, r->p, image, values));
  project_on_capped_simplex(r->p, d, values);
  weighted_scatter(ws, r->p, r->p, image, values, r->projector);
}

/* out += factor times the Lagrangian's gradient in X. */
static void add_gradient(workspace *ws, const relaxation *r, double factor,
                         double *out) {
  const ptrdiff_t p = r->p;
  double *rest = TAKE(ws, double, p *p);
  add_to_diagonal(p, 1, rest);
  add_multiple(p * p, -1, r->projector, rest);
  add_cross_sandwich(ws, p, r->size, factor, r->map, rest, out);
  add_cross_sandwich(ws, r->count, r->size, -factor, r->frame, r->l1_multiplier,
                     out);
  for (ptrdiff_t k = 0; k < r->slack_count; k++) {
    out[k + k * r->size] -= factor * r->slack_multiplier * r->slack[k];
  }
}

/* Drops the negative eigenvalues of `a`, which is overwritten. */
static void positive_part(workspace *ws, int size, double *a, double *out) {
  double *values = TAKE(ws, double, size);
  check_solved(symmetric_eigen(ws, size, a, values));
  int rank = 0;
  while (rank < size && values[rank] > 0) {
    rank++;
  }
  weighted_scatter(ws, size, rank, a, values, out);
}

static void step_x(workspace *ws, relaxation *r) {
  const ptrdiff_t cells = (ptrdiff_t)r->size * r->size;
  const double step = STEP_PRODUCT / (DUAL_STEP * (r->slack_count ? 3 : 2));
  double *moved = TAKE(ws, double, cells);
  memcpy(moved, r->x, sizeof(double) * (size_t)cells);
  memcpy(r->x_ahead, r->x, sizeof(double) * (size_t)cells);
  add_gradient(ws, r, step, moved);
  positive_part(ws, r->size, moved, r->x);
  scale_values(cells, -1, r->x_ahead);
  add_multiple(cells, 2, r->x, r->x_ahead);
}

/* The value of X, rescaled to be feasible, against its best P. */
static double lower_bound(workspace *ws, const relaxation *r, int d) {
  const ptrdiff_t cells = (ptrdiff_t)r->count * r->count;
  double *image = TAKE(ws, double, cells);
  double *values = TAKE(ws, double, r->p);
  sandwich(ws, r->count, r->size, r->frame, r->x, image);
  double mass = 0;
  for (ptrdiff_t i = 0; i < cells; i++) {
    mass += fabs(image[i]);
  }
  mass = fmax(mass, slack_used(r, r->x));
  sandwich(ws, r->p, r->size, r->map, r->x, image);
  check_solved(symmetric_eigen(ws, r->p, image, values));
  double bound = 0;
  for (int k = d; k < r->p && mass > 0; k++) {
    bound += r->scale * fmax(values[k], 0) / mass;
  }
  return bound;
}

/* Raises the l1 multipliers by the gradient's positive part. */
static void absorb_gain(workspace *ws, relaxation *r) {
  const ptrdiff_t cells = (ptrdiff_t)r->count * r->count;
  double *gradient = TAKE(ws, double, cells);
  double *gain = TAKE(ws, double, cells);
  add_gradient(ws, r, 1, gradient);
  positive_part(ws, r->size, gradient, gain);
  sandwich(ws, r->count, r->size, r->frame, gain, gradient);
  add_multiple(cells, 1, gradient, r->l1_multiplier);
}

/* The value of the multipliers, raised until no X gains: N'N + diag(w) >= I, so
 * adding the gradient's top eigenvalue to both is enough. */
static double upper_bound(workspace *ws, relaxation *r) {
  double *gradient = TAKE(ws, double, (ptrdiff_t)r->size * r->size);
  double *values = TAKE(ws, double, r->size);
  absorb_gain(ws, r);
  add_gradient(ws, r, 1, gradient);
  check_solved(symmetric_eigen(ws, r->size, gradient, values));
  const double lift = fmax(values[0], 0);
  add_to_diagonal(r->count, lift, r->l1_multiplier);
  double largest = 0;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)r->count * r->count; i++) {
    largest = fmax(largest, fabs(r->l1_multiplier[i]));
  }
  return r->scale *
         (largest + (r->slack_count ? r->slack_multiplier + lift : 0));
}

/* Leaves P in `scatter`. */
static void solve_relaxation(workspace *ws, const method_input *in,
                             const stein_system *system, method_output *out,
                             double *scatter) {
  relaxation r = {.p = system->p, .count = system->count};
  r.projector = scatter;
  open_relaxation(ws, in, system, &r);
  for (int step = 0; step < in->solver_steps; step++) {
    const workspace_mark mark = ws->top;
    step_multipliers(ws, in->d, &r);
    step_x(ws, &r);
    workspace_release(ws, mark);
    poll_interrupt();
  }
  out->extra[0] = lower_bound(ws, &r, in->d);
  out->extra[1] = upper_bound(ws, &r);
}

void fit_sdp(workspace *ws, const method_input *in, method_output *out) {
  adapt_structure(ws, in, solve_relaxation, out);
}
