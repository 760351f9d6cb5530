#include "axes/orient.h"

#include <math.h>
#include <string.h>

#include "axes/dependence.h"
#include "axes/last_step.h"
#include "axes/pairs.h"
#include "core/linalg.h"
#include "core/products.h"
#include "search/joint.h"
#include "search/polish.h"

/* The tolerance is a step of about a twentieth of a standard error. */
static const climb_plan FINE = {2, 15, 0.001, 0, OWN_SCORE};

/* The share of the best projection's negentropy that the best axis keeps. */
static const double KEPT_SHARE = 0.97;
/* Of the variance along a lone row. */
static const double LONE_SHARE = 0.75;
enum { MOST_SWEEPS = 2 };
/* With more rows, kernel estimates of the scores lose nothing that matters. */
enum { LAST_STEP_ROWS = 10000 };

typedef struct {
  const rows *u;
  double *rotation;
  /* The best projection, with its evidence as its merit. */
  candidates lead;
  int held;
  bool lead_held;
} orientation;

static double best_evidence(workspace *ws, const rows *u, int *best) {
  const double *evidence = column_evidence(ws, u, 1);
  *best = decreasing_order(ws, u->p, evidence)[0];
  return evidence[*best];
}

/* Polishes the best of the given axes. */
static candidates best_projection(workspace *ws, const rows *u) {
  const polish_limits limits = {10, 0.003};
  const features none = {.one = NULL};
  candidates start = new_candidates(ws, u->p, 1);
  candidates lead = new_candidates(ws, u->p, 1);
  const workspace_mark mark = ws->top;
  int best = 0;
  best_evidence(ws, u, &best);
  start.directions[best] = 1;
  start.count = 1;
  polish(ws, u, &none, &start, limits, &lead);
  const rows along = rows_times(ws, u, lead.directions, 1);
  lead.merits[0] = best_evidence(ws, &along, &best);
  workspace_release(ws, mark);
  return lead;
}

/* Reflects the nearest axis onto a unit `direction`, and holds it. */
static void hold(workspace *ws, orientation *o, const double *direction) {
  const ptrdiff_t d = o->u->p;
  const size_t bytes = sizeof(double) * (size_t)d;
  double *normal = TAKE(ws, double, d);
  cross_product(d, 1, d, o->rotation, direction, normal);
  ptrdiff_t nearest = 0;
  for (int j = 1; j < d; j++) {
    nearest = fabs(normal[j]) > fabs(normal[nearest]) ? j : nearest;
  }
  const double side = copysign(1, normal[nearest]);
  memcpy(normal, o->rotation + nearest * d, bytes);
  add_multiple(d, side, direction, normal);
  normalise(d, normal);
  for (ptrdiff_t j = 0; j < d; j++) {
    double *axis = o->rotation + j * d;
    add_multiple(d, -2 * dot(d, normal, axis), normal, axis);
  }
  if (nearest >= o->held) {
    memmove(o->rotation + nearest * d, o->rotation + o->held * d, bytes);
    nearest = o->held++;
  }
  memcpy(o->rotation + nearest * d, direction, bytes);
}

/* A row that makes most of the variance in its own direction gets that axis.
 * No density can feel it, so the climb would mix it with other such rows. */
static void hold_lone_rows(workspace *ws, orientation *o) {
  const rows *u = o->u;
  const double least = fmax(LONE_SHARE * (double)u->n, 4.0 * u->p + 40);
  float *squares = TAKE(ws, float, u->stride);
  add_row_squares(ws, u, 1, squares);
  double *direction = TAKE(ws, double, u->p);
  for (ptrdiff_t i = u->n - 1; i >= 0; i--) {
    if (squares[i] > least) {
      for (int j = 0; j < u->p; j++) {
        direction[j] = column_of(u, j)[i];
      }
      project_out(u->p, o->held, o->rotation, direction);
      if (normalise(u->p, direction) > sqrt(least)) {
        hold(ws, o, direction);
      }
    }
  }
}

/* Holds the lead if no axis comes near its evidence. A free direction gains
 * about half a nat for each dimension by chance, so twice that is let pass. */
static bool guard_lead(workspace *ws, orientation *o) {
  if (o->lead_held) {
    return false;
  }
  const workspace_mark mark = ws->top;
  const rows turned = rows_times(ws, o->u, o->rotation, o->u->p);
  const double lead = o->lead.merits[0];
  int best = 0;
  const double reached = best_evidence(ws, &turned, &best);
  if (reached < fmin(KEPT_SHARE * lead, lead - (o->u->p + 1))) {
    hold(ws, o, o->lead.directions);
    o->lead_held = true;
  }
  workspace_release(ws, mark);
  return o->lead_held;
}

static void climb(workspace *ws, const rows *y, const orientation *o,
                  climb_plan plan) {
  plan.held = o->held;
  climb_jointly(ws, y, &plan, o->rotation);
}

/* Returns how many of the first axes are held. */
static int climb_to_peak(workspace *ws, const rows *u, double *rotation) {
  const workspace_mark mark = ws->top;
  orientation o = {u, rotation, best_projection(ws, u), 0, false};
  set_identity(u->p, rotation);
  hold_lone_rows(ws, &o);
  const rows few = rows_for_rough_climb(ws, u);
  climb(ws, &few, &o, ROUGH_CLIMB);
  for (int sweep = 0;
       sweep < MOST_SWEEPS && try_wide_turns(ws, &few, o.held, rotation);
       sweep++) {
    climb(ws, &few, &o, ROUGH_CLIMB);
  }
  guard_lead(ws, &o);
  climb(ws, u, &o, FINE);
  if (guard_lead(ws, &o)) {
    climb(ws, u, &o, FINE);
  }
  workspace_release(ws, mark);
  return o.held;
}

void orient_axes(workspace *ws, const rows *u, int turnable, double *rotation,
                 double *dependence, axes_rule *rule) {
  const ptrdiff_t d = u->p;
  bool free = turnable == d;
  set_identity(u->p, rotation);
  if (turnable > 1) {
    const rows first = {u->x, u->n, u->stride, turnable};
    double *turn = TAKE(ws, double, (ptrdiff_t)turnable *turnable);
    const int held = climb_to_peak(ws, &first, turn);
    free &= held == 0;
    for (int j = 0; j < held; j++) {
      rule->held[j] = 1;
    }
    for (ptrdiff_t j = 0; j < turnable; j++) {
      memcpy(rotation + j * d, turn + j * turnable,
             sizeof(double) * (size_t)turnable);
    }
  }
  if (d == 1) {
    return;
  }
  measure_dependence(ws, u, rotation, dependence);
  if (discount_chance(u, dependence) && free && u->n <= LAST_STEP_ROWS) {
    take_last_step(ws, u, rotation, rule->information);
  }
}
