#include "inference/turns.h"

#include <math.h>

#include "axes/last_step.h"
#include "core/linalg.h"
#include "search/entropy.h"
#include "search/marginal.h"

/* In standard errors: how far a pair's curvature must be from that of
 * independent axes to be used, and how near to 0 it must then be to count as
 * flat. */
static const double CLEAR_DEPARTURE = 2.5;
static const double CLEAR_CURVATURE = 3;
/* Independent axes lose over half their evidence in a turn of 45 degrees, and
 * those of a ring only what chance gave them. */
static const double FLAT_LOSS = 0.4;
/* Of an axis that looks Gaussian. */
static const double LEAST_INFORMATION = 1e-3;
enum { BLOCK = 256 };

/* The columns that a block of rows gives for each axis. */
enum { SQUARE, FOURTH, MOMENT, POWER, BEND, BEND_POWER, FEATURES };

/* d by d means, with v the axis of the row and h the score of the column:
 * v^2 v^2, v^2 v h, v^2 h^2, v h v h, and for t = v^2 - 1, t h' and (t h')^2.
 */
typedef struct {
  double *squares, *mixed, *powers, *moments, *bends, *bend_powers;
} pair_means;

/* For each axis: the mean square of its contrast's score, the factor that takes
 * that score to the one that was used, and a table of its derivative. */
typedef struct {
  double information, scale;
  float bend[NODES];
} axis_summary;

static void look_up(const float *table, ptrdiff_t n, const float *v, float *h) {
  simd->interpolate(n, v, NODES / 2.0F, table, h);
}

void axis_score(const double *score, ptrdiff_t n, const float *v, float *h) {
  float table[NODES];
  const float intercept = (float)score[NODES + 1];
  for (int node = 0; node < NODES; node++) {
    table[node] = (float)score[node] - intercept;
  }
  look_up(table, n, v, h);
  add_scaled(n, (float)-score[NODES], v, h);
}

/* The score that the climb followed, scaled to `information` if that is not 0.
 * `h` is scratch. */
static void fit_axis(workspace *ws, const rows *v, double information, float *h,
                     double *score, axis_summary *out) {
  const workspace_mark mark = ws->top;
  axis_contrast *contrast = new_contrasts(ws, 1);
  float slope[NODES];
  float mass[NODES];
  bin_axis(contrast, v->x, v->n);
  adapt_contrast(ws, contrast, OWN_SCORE);
  contrast_of(contrast, slope);
  share_between_nodes(&contrast->cells, mass);
  look_up(slope, v->n, v->x, h);
  double mean = 0;
  for (int node = 0; node < NODES; node++) {
    mean += mass[node] * slope[node] / (double)v->n;
  }
  const double moment = mean_product(v, v->x, h);
  const double linear = moment / fmax(mean_product(v, v->x, v->x), 1e-6);
  out->information = fmax(mean_product(v, h, h) - linear * moment - mean * mean,
                          LEAST_INFORMATION);
  out->scale = information > 0 ? sqrt(information / out->information) : 1;
  for (int node = 0; node < NODES; node++) {
    const bool inner = node > 0 && node < NODES - 1;
    const float rise = inner ? slope[node + 1] - slope[node - 1] : 0;
    score[node] = -out->scale * slope[node];
    out->bend[node] = (float)linear - rise * NODES_PER_UNIT / 2;
  }
  score[NODES] = -out->scale * linear;
  score[NODES + 1] = -out->scale * mean;
  workspace_release(ws, mark);
}

static void fill_features(const float *v, ptrdiff_t n, const double *score,
                          const float *bend, float *const *to) {
  axis_score(score, n, v, to[POWER]);
  simd->times_f(n, v, to[POWER], to[MOMENT]);
  simd->times_f(n, to[POWER], to[POWER], to[POWER]);
  simd->times_f(n, v, v, to[SQUARE]);
  look_up(bend, n, v, to[BEND]);
  simd->times_f(n, to[BEND], to[BEND], to[BEND_POWER]);
}

static pair_means mean_pairs(workspace *ws, const rows *v, const double *scores,
                             const axis_summary *axes) {
  const ptrdiff_t d = v->p;
  double *all = TAKE(ws, double, 6 * d * d);
  const pair_means m = {all,
                        all + d * d,
                        all + 2 * d * d,
                        all + 3 * d * d,
                        all + 4 * d * d,
                        all + 5 * d * d};
  const rows block = new_rows(ws, BLOCK, FEATURES * v->p);
  const ptrdiff_t stride = block.stride;
  float *ones = TAKE(ws, float, BLOCK);
  float *f[FEATURES];
  for (int i = 0; i < BLOCK; i++) {
    ones[i] = 1;
  }
  for (ptrdiff_t first = 0; first < v->n; first += BLOCK) {
    const ptrdiff_t n = v->n - first < BLOCK ? v->n - first : BLOCK;
    /* Downwards, which leaves `f` at the first axis. */
    for (int j = v->p - 1; j >= 0; j--) {
      for (int i = 0; i < FEATURES; i++) {
        f[i] = column_of(&block, i * v->p + j);
      }
      fill_features(column_of(v, j) + first, n,
                    scores + (ptrdiff_t)j * SCORE_LENGTH, axes[j].bend, f);
    }
    simd->add_cross_f(d, d, n, f[SQUARE], stride, f[SQUARE], stride, m.squares,
                      d);
    /* MOMENT and POWER are neighbours, as are their means. */
    simd->add_cross_f(d, 2 * d, n, f[SQUARE], stride, f[MOMENT], stride,
                      m.mixed, d);
    simd->add_cross_f(d, d, n, f[MOMENT], stride, f[MOMENT], stride, m.moments,
                      d);
    for (ptrdiff_t j = 0; j < d; j++) {
      add_scaled(n, -1, ones, f[SQUARE] + j * stride);
    }
    simd->times_f(d * stride, f[SQUARE], f[SQUARE], f[FOURTH]);
    simd->add_cross_f(d, d, n, f[SQUARE], stride, f[BEND], stride, m.bends, d);
    simd->add_cross_f(d, d, n, f[FOURTH], stride, f[BEND_POWER], stride,
                      m.bend_powers, d);
    poll_interrupt();
  }
  scale_values(6 * d * d, 1 / (double)v->n, all);
  return m;
}

/* The mean square of a v_j h_k - b v_k h_j + c v_j v_k. */
static double mean_square(const pair_means *m, ptrdiff_t jk, ptrdiff_t kj,
                          double a, double b, double c) {
  return fmax(a * a * m->powers[jk] + b * b * m->powers[kj] +
                  c * c * m->squares[jk] - 2 * a * b * m->moments[jk] +
                  2 * c * (a * m->mixed[jk] - b * m->mixed[kj]),
              0);
}

/* The evidence that a pair loses in a turn of 45 degrees, for each row, or 0 if
 * that is little. */
static double wide_turn_loss(workspace *ws, const rows *v,
                             const double *evidence, ptrdiff_t j, ptrdiff_t k) {
  const workspace_mark mark = ws->top;
  const rows turned = new_rows(ws, v->n, 2);
  const float half = sqrtf(0.5F);
  const float turn[] = {half, half, -half, half};
  simd->multiply_f(v->stride, 2, 2, column_of(v, (int)j), (k - j) * v->stride,
                   turn, 1, 2, turned.x, turned.stride, false);
  const double *left = column_evidence(ws, &turned, 1);
  const double own = evidence[j] + evidence[k];
  const double loss = own - fmax(left[0], 0) - fmax(left[1], 0);
  workspace_release(ws, mark);
  return loss > FLAT_LOSS * own ? loss / (double)v->n : 0;
}

/* Fills the entries (j, k) and (k, j), for j < k. Index 0 is for the first of
 * these, in which axis k has the score. */
static void measure_pair(workspace *ws, const rows *v, const axes_rule *rule,
                         const double *evidence, const axis_summary *axes,
                         const pair_means *m, ptrdiff_t j, ptrdiff_t k,
                         turn_errors *out) {
  const ptrdiff_t at[] = {j + k * v->p, k + j * v->p};
  const ptrdiff_t axis[] = {k, j};
  const double departure = m->bends[at[0]] + m->bends[at[1]];
  const double noise =
      sqrt((m->bend_powers[at[0]] + m->bend_powers[at[1]]) / (double)v->n);
  const double independent = axes[j].information + axes[k].information;
  const bool departs = fabs(departure) > CLEAR_DEPARTURE * noise;
  const bool doubtful = departs && departure < -independent / 2 &&
                        independent + departure < CLEAR_CURVATURE * noise;
  /* A contrast that goes as cos(4 angle) has 8 times that loss as curvature. */
  const double wide = doubtful ? 8 * wide_turn_loss(ws, v, evidence, j, k) : 0;
  double curvature[2];
  /* A held axis solves its own equation alone. */
  double weight[] = {rule->held[k] >= rule->held[j],
                     rule->held[j] >= rule->held[k]};
  for (int i = 0; i < 2; i++) {
    const axis_summary *a = axes + axis[i];
    double extra = departs ? m->bends[at[i]] : 0;
    if (doubtful) {
      extra = wide > 0 ? a->information * fmin(wide / independent - 1, 0) : 0;
    }
    curvature[i] = (a->information + extra) * a->scale * a->scale;
  }
  const bool smoothed = rule->information[k] > 0;
  if (smoothed) {
    last_step_weights(rule->information[k], rule->information[j], weight);
  }
  const double total = fmax(weight[0] * curvature[0] + weight[1] * curvature[1],
                            LEAST_INFORMATION * (weight[0] + weight[1]));
  for (int i = 0; i < 2; i++) {
    const double a = weight[i] / total;
    const double b = weight[1 - i] / total;
    /* The climb leaves the scores' linear parts in its equations. */
    const double linear = a * out->scores[axis[i] * SCORE_LENGTH + NODES] -
                          b * out->scores[axis[1 - i] * SCORE_LENGTH + NODES];
    const double share = 0.5 + (b * curvature[1 - i] - a * curvature[i]) / 2;
    out->pull[at[i]] = a;
    out->share[at[i]] = share;
    out->variance[at[i]] = mean_square(m, at[i], at[1 - i], a, b, share);
    out->turn_variance[at[i]] =
        mean_square(m, at[i], at[1 - i], a, b, smoothed ? 0 : linear);
    out->product_variance[at[i]] = m->squares[at[i]];
    out->flat[at[i]] = doubtful && wide == 0;
  }
}

void measure_turns(workspace *ws, const rows *v, const axes_rule *rule,
                   const double *evidence, turn_errors *out) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t d = v->p;
  axis_summary *axes = TAKE(ws, axis_summary, d);
  float *scratch = TAKE(ws, float, v->stride);
  for (ptrdiff_t k = 0; k < d && d > 1; k++) {
    const rows axis = {column_of(v, (int)k), v->n, v->stride, 1};
    fit_axis(ws, &axis, rule->information[k], scratch,
             out->scores + k * SCORE_LENGTH, axes + k);
  }
  const pair_means m = mean_pairs(ws, v, out->scores, axes);
  for (ptrdiff_t k = 0; k < d; k++) {
    const ptrdiff_t own = k + k * d;
    const float *axis = column_of(v, (int)k);
    const double square = mean_product(v, axis, axis);
    out->share[own] = 0.5;
    out->product_variance[own] = fmax(m.squares[own] - square * square, 0);
    out->variance[own] = out->product_variance[own] / 4;
    for (ptrdiff_t j = 0; j < k; j++) {
      measure_pair(ws, v, rule, evidence, axes, &m, j, k, out);
    }
  }
  workspace_release(ws, mark);
}
