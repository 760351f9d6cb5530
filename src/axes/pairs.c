#include "axes/pairs.h"

#include <R_ext/Constants.h>
#include <math.h>
#include <string.h>

#include "axes/dependence.h"
#include "search/marginal.h"

/* A sharp source is visible from some 8 degrees away. */
enum { ANGLES = 6 };
/* All the pairs of 8 axes. */
enum { MOST_PAIRS = 28 };
/* In nats. */
static const double LEAST_GAIN = 1;

typedef struct {
  rows u, pair;
  double *rotation, *evidence;
  selection_penalty none;
} sweep;

/* Fills `pair` with axes a and b after a turn, and returns their evidence. */
static double turned_pair(const sweep *s, int a, int b, double angle,
                          double *evidence) {
  const float turn[] = {(float)cos(angle), (float)sin(angle),
                        (float)-sin(angle), (float)cos(angle)};
  simd->multiply_f(s->u.stride, 2, 2, column_of(&s->u, a),
                   (b - a) * s->u.stride, turn, 1, 2, s->pair.x, s->pair.stride,
                   false);
  for (int k = 0; k < 2; k++) {
    evidence[k] =
        judge_marginal(column_of(&s->pair, k), &s->none, NULL).evidence;
  }
  return evidence[0] + evidence[1];
}

static bool try_pair(const sweep *s, int a, int b) {
  double best = s->evidence[a] + s->evidence[b] + LEAST_GAIN;
  double evidence[2];
  double angle = 0;
  for (int k = 1; k < ANGLES; k++) {
    const double trial = remainder(k * M_PI / 2 / ANGLES, M_PI / 2 + 1e-9);
    const double reached = turned_pair(s, a, b, trial, evidence);
    if (reached > best) {
      best = reached;
      angle = trial;
    }
  }
  if (angle == 0) {
    return false;
  }
  turned_pair(s, a, b, angle, evidence);
  const int axes[] = {a, b};
  for (int k = 0; k < 2; k++) {
    s->evidence[axes[k]] = evidence[k];
    memcpy(column_of(&s->u, axes[k]), column_of(&s->pair, k),
           sizeof(float) * (size_t)s->u.n);
  }
  double *first = s->rotation + (ptrdiff_t)a * s->u.p;
  double *second = s->rotation + (ptrdiff_t)b * s->u.p;
  for (int i = 0; i < s->u.p; i++) {
    const double old = first[i];
    first[i] = cos(angle) * old + sin(angle) * second[i];
    second[i] = cos(angle) * second[i] - sin(angle) * old;
  }
  return true;
}

bool try_wide_turns(workspace *ws, const rows *y, int held, double *rotation) {
  const workspace_mark mark = ws->top;
  const rows u = rows_times(ws, y, rotation, y->p);
  const sweep s = {u, new_rows(ws, y->n, 2), rotation,
                   column_evidence(ws, &u, 1), penalty_for(y->n, 1)};
  const ptrdiff_t d = y->p;
  double *dependence = TAKE(ws, double, d *d);
  measure_dependence(ws, y, rotation, dependence);
  bool turned = false;
  for (ptrdiff_t k = 0; k < MOST_PAIRS && k < (d - held) * (d - held - 1) / 2;
       k++) {
    ptrdiff_t most = held * (d + 1) + 1;
    for (ptrdiff_t j = held; j < d; j++) {
      for (ptrdiff_t i = j * d + j + 1; i < (j + 1) * d; i++) {
        most = dependence[i] > dependence[most] ? i : most;
      }
    }
    dependence[most] = -1;
    turned |= try_pair(&s, (int)(most / d), (int)(most % d));
  }
  workspace_release(ws, mark);
  return turned;
}
