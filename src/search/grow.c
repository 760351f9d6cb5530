#include "search/grow.h"

#include <math.h>

#include "core/linalg.h"
#include "core/products.h"
#include "search/polish.h"
#include "search/pool.h"

enum {
  REMEMBERED = 24,
  POLISHED = 5,
  MOST_BATCHES = 8,
  LONGEST_ROWS = 6,
  SCAN_STARTS = 3
};

static const polish_limits MEASURE = {0, 0};
static const polish_limits ROUGH = {8, 0.01};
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
  polish(ws, &s->z, &s->f, starts, ROUGH, &s->found);
}

/* Measures all the starts, and polishes the best `count`. */
static void try_best(workspace *ws, stage *s, candidates *starts, int count) {
  candidates best = new_candidates(ws, s->z.p, count);
  polish(ws, &s->z, &s->f, starts, MEASURE, &best);
  try_starts(ws, s, &best);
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

  double *w = TAKE(ws, double, q);
  for (int i = 0; i < all->memory.count; i++) {
    cross_product(q, 1, all->y->p, s->axes, candidate(&all->memory, i), w);
    if (normalise(q, w) > 0.3) {
      offer(&seen, w, -i);
    }
  }
  try_best(ws, s, &seen, POLISHED);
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
  const double crowding = fmin(p * p / (double)all->y->n, 1);
  return (int)ceil(all->plan->effort * MOST_BATCHES * crowding);
}

static void try_pool(workspace *ws, stage *s, const rows *z, int batch) {
  const workspace_mark mark = ws->top;
  candidates peaks = new_candidates(ws, z->p, REMEMBERED);
  climb_pool(ws, z, batch, &peaks);
  try_best(ws, s, &peaks, POLISHED);
  workspace_release(ws, mark);
  poll_interrupt();
}

/* Too few rows to sway a bounded contrast can still make a component. */
static void try_longest_rows(workspace *ws, stage *s) {
  const int q = s->z.p;
  candidates starts = new_candidates(ws, q, LONGEST_ROWS);
  double *w = TAKE(ws, double, q);
  for (int back = 1; back <= LONGEST_ROWS && back <= s->z.n; back++) {
    for (int j = 0; j < q; j++) {
      w[j] = column_of(&s->z, j)[s->z.n - back];
    }
    if (normalise(q, w) > 0) {
      offer(&starts, w, -back);
    }
  }
  try_best(ws, s, &starts, 1);
}

/* A strong signal shows in a share of the rows, so they are tried first. */
static void explore(workspace *ws, search *all, stage *s) {
  const int q = s->z.p;
  const ptrdiff_t enough = 1000 + 2 * (ptrdiff_t)q * q;
  int least = s->k == 0 ? (int)ceil(all->plan->effort) : 1;
  try_longest_rows(ws, s);
  if (s->z.n > 2 * enough) {
    const rows few = thinned_rows(ws, &s->z, enough);
    try_pool(ws, s, &few, s->k);
    least -= has_clear(all, s);
  }
  while (least-- > 0 ||
         (all->batches_used < batch_allowance(all) && !has_clear(all, s))) {
    try_pool(ws, s, &s->z, all->batches_used++);
  }
  candidates peaks = new_candidates(ws, q, SCAN_STARTS);
  scan_frequencies(ws, &s->z, all->plan->effort, &peaks);
  try_starts(ws, s, &peaks);
}

/* Adds to the k columns of `basis` the best direction, and returns its
 * evidence. */
static double next_direction(workspace *ws, search *all, double *basis, int k) {
  const workspace_mark mark = ws->top;
  const int p = all->y->p;
  stage s = open_stage(ws, all->y, basis, k);
  recall(ws, all, &s);
  if (k > 0 && !has_clear(all, &s)) {
    candidates starts = new_candidates(ws, s.z.p, REMEMBERED);
    dependent_directions(ws, &s.f, &s.z, &starts);
    try_best(ws, &s, &starts, POLISHED);
  }
  if (!has_clear(all, &s)) {
    explore(ws, all, &s);
  }
  remember(ws, all, &s);
  candidates best = new_candidates(ws, s.z.p, 1);
  s.found.count = 1;
  polish(ws, &s.z, &s.f, &s.found, FINE, &best);
  product(p, 1, s.z.p, s.axes, best.directions, basis + (ptrdiff_t)k * p);
  const double evidence = best.merits[0];
  workspace_release(ws, mark);
  poll_interrupt();
  return evidence;
}

double evidence_of(workspace *ws, const rows *y, const double *basis, int k) {
  const workspace_mark mark = ws->top;
  const rows v = rows_times(ws, y, basis, k);
  const rows u = rows_times(ws, y, basis + (ptrdiff_t)k * y->p, 1);
  const rows scratch = new_rows(ws, y->n, 4);
  const features f = features_of(ws, &v);
  const selection_penalty penalty = penalty_for(y->n, y->p - k);
  verdict result = judge_marginal(u.x, &penalty, scratch.x);
  add_dependence(&f, u.x, &penalty, &result, scratch.x, column_of(&scratch, 1));
  workspace_release(ws, mark);
  return result.evidence;
}

int grow_subspace(workspace *ws, const rows *y, const search_plan *plan,
                  double *basis, double *evidence) {
  search all = {y, plan, new_candidates(ws, y->p, REMEMBERED), 0};
  for (int k = 0; k < plan->d; k++) {
    evidence[k] = k < plan->known ? evidence_of(ws, y, basis, k)
                                  : next_direction(ws, &all, basis, k);
    if (plan->stop_at_noise && evidence[k] < plan->cutoffs[k]) {
      return k + 1;
    }
  }
  return plan->d;
}
