#include "search/grow.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "search/polish.h"
#include "search/pool.h"

enum { REMEMBERED = 24, DEPENDENT_STARTS = 4, SCAN_STARTS = 3 };

static const polish_limits MEASURE = {0, 0};
static const polish_limits FINE = {30, 1e-4};

typedef struct {
  const rows *y;
  const search_plan *plan;
  /* Directions met so far, in the coordinates of y. */
  candidates memory;
  int batches_used;
} search;

/* The choice of one more direction, beside k others. */
typedef struct {
  rows z;
  features f;
  double *axes;
  candidates found;
  int k;
} stage;

static stage open_stage(workspace *ws, const rows *y, const double *basis,
                        int k) {
  stage s = {.axes = TAKE(ws, double, (ptrdiff_t)y->p * y->p), .k = k};
  const rows v = rows_times(ws, y, basis, k);
  s.z = complement_rows(ws, y, basis, k, s.axes);
  s.f = features_of(ws, &v);
  s.found = new_candidates(ws, s.z.p, REMEMBERED);
  return s;
}

static void try_starts(workspace *ws, stage *s, candidates *starts) {
  polish(ws, &s->z, &s->f, s->z.p, starts, (polish_limits){8, 0.01}, &s->found);
}

/* Far enough above noise that no wider search would be worth its time. */
static bool is_clear(const search *all, int k, double evidence) {
  return evidence > 1.3 * all->plan->cutoffs[k] + 10;
}

static bool has_clear(const search *all, const stage *s) {
  return s->found.count > 0 && is_clear(all, s->k, s->found.merits[0]);
}

static void recall(workspace *ws, const search *all, stage *s) {
  const int q = s->z.p;
  candidates seen = new_candidates(ws, q, REMEMBERED);
  candidates starts = new_candidates(ws, q, 6);
  double *w = TAKE(ws, double, q);
  for (int i = 0; i < all->memory.count; i++) {
    cross_product(q, 1, all->y->p, s->axes, candidate(&all->memory, i), w);
    if (normalise(q, w) > 0.3) {
      offer(&seen, w, -i);
    }
  }
  polish(ws, &s->z, &s->f, s->z.p, &seen, MEASURE, &starts);
  try_starts(ws, s, &starts);
}

static void remember(workspace *ws, search *all, const stage *s) {
  double *w = TAKE(ws, double, all->y->p);
  for (int i = 0; i < s->found.count; i++) {
    product(all->y->p, 1, s->z.p, s->axes, candidate(&s->found, i), w);
    offer(&all->memory, w, s->found.merits[i]);
  }
}

/* Noise has many peaks once p^2 nears n, and a basin is then hard to hit. */
static int batch_allowance(const search *all) {
  const double p = all->y->p;
  const double wanted = 8 * p * p / (double)all->y->n;
  return (int)ceil(all->plan->effort * fmax(1, fmin(wanted, 8)));
}

static void explore(workspace *ws, search *all, stage *s) {
  const int q = s->z.p;
  const int least = s->k == 0 ? (int)ceil(all->plan->effort) : 1;
  for (int i = 0; i < least || (all->batches_used < batch_allowance(all) &&
                                !has_clear(all, s));
       i++) {
    const workspace_mark mark = ws->top;
    candidates peaks = new_candidates(ws, q, 24);
    candidates starts = new_candidates(ws, q, 8);
    climb_pool(ws, &s->z, all->batches_used++, &peaks);
    polish(ws, &s->z, &s->f, s->z.p, &peaks, MEASURE, &starts);
    try_starts(ws, s, &starts);
    workspace_release(ws, mark);
    poll_interrupt();
  }
  candidates peaks = new_candidates(ws, q, SCAN_STARTS);
  scan_frequencies(ws, &s->z, all->plan->effort, &peaks);
  try_starts(ws, s, &peaks);
}

/* Puts the best direction beside the k of `basis` in `direction`, and returns
 * its evidence. Fresh pools are tried only if `widely`. */
static double next_direction(workspace *ws, search *all, const double *basis,
                             int k, bool widely, double *direction) {
  const workspace_mark mark = ws->top;
  stage s = open_stage(ws, all->y, basis, k);
  recall(ws, all, &s);
  if (k > 0 && !has_clear(all, &s)) {
    candidates starts = new_candidates(ws, s.z.p, DEPENDENT_STARTS);
    dependent_directions(ws, &s.f, &s.z, &starts);
    try_starts(ws, &s, &starts);
  }
  if ((widely && !has_clear(all, &s)) || s.found.count == 0) {
    explore(ws, all, &s);
  }
  remember(ws, all, &s);
  candidates best = new_candidates(ws, s.z.p, 1);
  s.found.count = 1;
  polish(ws, &s.z, &s.f, s.z.p, &s.found, FINE, &best);
  product(all->y->p, 1, s.z.p, s.axes, best.directions, direction);
  const double evidence = best.merits[0];
  workspace_release(ws, mark);
  poll_interrupt();
  return evidence;
}

double evidence_of(workspace *ws, const rows *y, const double *basis,
                          int k) {
  const workspace_mark mark = ws->top;
  const rows v = rows_times(ws, y, basis, k);
  const rows u = rows_times(ws, y, basis + (ptrdiff_t)k * y->p, 1);
  const features f = features_of(ws, &v);
  candidates itself = new_candidates(ws, 1, 1);
  candidates result = new_candidates(ws, 1, 1);
  offer(&itself, (const double[]){1}, 0);
  polish(ws, &u, &f, y->p - k, &itself, MEASURE, &result);
  const double evidence = result.merits[0];
  workspace_release(ws, mark);
  return evidence;
}

/* Moves column j to the end of the first `count`. */
static void move_last(double *basis, double *evidence, ptrdiff_t p, int j,
                      int count) {
  for (; j + 1 < count; j++) {
    for (ptrdiff_t i = j * p; i < (j + 1) * p; i++) {
      const double swap = basis[i];
      basis[i] = basis[i + p];
      basis[i + p] = swap;
    }
    const double swap = evidence[j];
    evidence[j] = evidence[j + 1];
    evidence[j + 1] = swap;
  }
}

/* An early choice may have been a peak of noise that beat a weak signal. So
 * grow one direction more, drop the one that the others support least, and
 * choose each doubtful one again given the rest. */
static void reconsider(workspace *ws, search *all, double *basis,
                       double *evidence) {
  const ptrdiff_t p = all->y->p;
  const int d = all->plan->d;
  int weakest = 0;
  evidence[d] = next_direction(ws, all, basis, d, false, basis + d * p);
  for (int j = 0; j <= d; j++) {
    move_last(basis, evidence, p, 0, d + 1);
    if (!is_clear(all, d, evidence[d])) {
      evidence[d] = evidence_of(ws, all->y, basis, d);
    }
  }
  for (int j = 1; j <= d; j++) {
    weakest = evidence[j] < evidence[weakest] ? j : weakest;
  }
  move_last(basis, evidence, p, weakest, d + 1);
  for (int j = 0; j < d; j++) {
    move_last(basis, evidence, p, 0, d);
    if (d > 1 && !is_clear(all, d - 1, evidence[d - 1])) {
      evidence[d - 1] =
          next_direction(ws, all, basis, d - 1, false, basis + (d - 1) * p);
    }
  }
  for (int k = 0; k < d; k++) {
    evidence[k] = evidence_of(ws, all->y, basis, k);
  }
}

int grow_subspace(workspace *ws, const rows *y, const search_plan *plan,
                  double *basis, double *evidence) {
  search all = {y, plan, new_candidates(ws, y->p, REMEMBERED), 0};
  bool doubtful = false;
  for (int k = 0; k < plan->d; k++) {
    evidence[k] =
        next_direction(ws, &all, basis, k, true, basis + (ptrdiff_t)k * y->p);
    if (plan->stop_at_noise && evidence[k] < plan->cutoffs[k]) {
      return k + 1;
    }
    doubtful = doubtful || !is_clear(&all, k, evidence[k]);
  }
  if (doubtful && !plan->stop_at_noise && plan->d < y->p && 1) {
    reconsider(ws, &all, basis, evidence);
  }
  return plan->d;
}
