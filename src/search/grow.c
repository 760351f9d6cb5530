#include "search/grow.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "search/block.h"
#include "search/polish.h"
#include "search/pool.h"

enum {
  REMEMBERED = 24,
  POLISHED = 5,
  MOST_BATCHES = 8,
  LONGEST_ROWS = 6,
  SCAN_STARTS = 3
};

/* Directions, and dimensions. */
enum { MANY = 4, WIDE = 50 };

static const polish_limits MEASURE = {0, 0};
static const polish_limits ROUGH = {8, 0.01};
static const polish_limits FINE = {30, 1e-4};

typedef struct {
  const rows *y;
  const search_plan *plan;
  /* Directions met so far, in the coordinates of y. */
  candidates memory;
  int batches_used;
  /* The directions that blocks have added. */
  int in_blocks;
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

/* Far enough above noise that no wider search would be worth its time. What a
 * block has left over is weak, and only has to pass. */
static bool is_clear(const search *all, int k, double evidence) {
  const double cutoff = all->plan->cutoffs[k];
  return evidence > (all->in_blocks > 0 ? cutoff : 1.3 * cutoff + 10);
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
    /* A block has already climbed on all the rows. */
    least -= has_clear(all, s) || all->in_blocks > 0;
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
  const bool no_choice = s.z.p == 1 && s.found.count > 0;
  if (k > 0 && !no_choice && !has_clear(all, &s)) {
    candidates starts = new_candidates(ws, s.z.p, REMEMBERED);
    dependent_directions(ws, &s.f, &s.z, &starts);
    try_best(ws, &s, &starts, POLISHED);
  }
  if (!no_choice && !has_clear(all, &s)) {
    explore(ws, all, &s);
  }
  remember(ws, all, &s);
  candidates best = new_candidates(ws, s.z.p, 1);
  s.found.count = 1;
  polish(ws, &s.z, &s.f, &s.found, FINE, &best);
  product(p, 1, s.z.p, s.axes, best.directions, basis + (ptrdiff_t)k * p);
  const double evidence = best.merits[0] - JOINT_CHARGE * all->in_blocks;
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

/* Adds to the k columns of `basis` all the axes of their complement that pass
 * the cutoffs, remembers the others, and returns how many it added. */
static int next_block(workspace *ws, search *all, double *basis,
                      double *evidence, int k) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t p = all->y->p;
  double *axes = TAKE(ws, double, p *p);
  const rows z = complement_rows(ws, all->y, basis, k, axes);
  const axis_block found = find_block(ws, &z, all->plan->cutoffs + k, k > 1);
  const int wanted = all->plan->d - k;
  const int count = found.passed < wanted ? found.passed : wanted;
  product(p, z.p, z.p, axes, found.axes, basis + k * p);
  memcpy(evidence + k, found.evidence, sizeof(double) * (size_t)count);
  all->in_blocks += count;
  if (all->in_blocks > 0) {
    all->memory.count = 0;
    for (int j = count; j < z.p; j++) {
      offer(&all->memory, basis + (k + j) * p, found.evidence[j]);
    }
  }
  workspace_release(ws, mark);
  return count;
}

/* A block follows many clear directions. One is enough in crowded data, and in
 * a wide complement, where a block costs less than a single direction. */
static bool block_is_due(workspace *ws, const search *all, int k, int clear) {
  if (clear == 0 || all->plan->d - k < MANY) {
    return false;
  }
  const bool wide = all->y->p - k > WIDE && (k == 1 || all->in_blocks > 0);
  return clear >= MANY || wide || (k == 1 && is_crowded(ws, all->y));
}

/* Goes on from `known` directions, and returns the number reached. */
static int grow_from(workspace *ws, search *all, int known, double *basis,
                     double *evidence) {
  const search_plan *plan = all->plan;
  /* Clear directions since the last block. */
  int clear = 0;
  int k = 0;
  while (k < plan->d) {
    if (k >= known && block_is_due(ws, all, k, clear)) {
      k += next_block(ws, all, basis, evidence, k);
      clear = 0;
      continue;
    }
    evidence[k] = k < known ? evidence_of(ws, all->y, basis, k)
                            : next_direction(ws, all, basis, k);
    if (plan->stop_at_noise && evidence[k] < plan->cutoffs[k]) {
      return k + 1;
    }
    clear += is_clear(all, k, evidence[k]);
    k++;
  }
  return k;
}

/* A scan of high frequencies reaches further in the span of k directions than
 * in the whole space. If it shows a better first direction than the one with
 * evidence `to_beat`, that takes its place. */
static bool finds_lattice(workspace *ws, const search *all, double *basis,
                          int k, double to_beat) {
  const workspace_mark mark = ws->top;
  const int p = all->y->p;
  const rows v = rows_times(ws, all->y, basis, k);
  const features none = {.one = NULL};
  candidates peak = new_candidates(ws, k, 1);
  candidates start = new_candidates(ws, p, 1);
  candidates found = new_candidates(ws, p, 1);
  scan_frequencies(ws, &v, all->plan->effort, &peak);
  product(p, peak.count, k, basis, peak.directions, start.directions);
  start.count = peak.count > 0 && is_lattice_peak(&v, peak.merits[0]) &&
                fabs(peak.directions[0]) < NEARLY_PARALLEL;
  polish(ws, all->y, &none, &start, FINE, &found);
  const bool better = found.count > 0 && found.merits[0] > 1.1 * to_beat;
  if (better) {
    memcpy(basis, found.directions, sizeof(double) * (size_t)p);
  }
  workspace_release(ws, mark);
  return better;
}

int grow_subspace(workspace *ws, const rows *y, const search_plan *plan,
                  double *basis, double *evidence) {
  search all = {y, plan, new_candidates(ws, y->p, REMEMBERED), 0, 0};
  const int count = grow_from(ws, &all, plan->known, basis, evidence);
  int passed = 0;
  while (passed < count && evidence[passed] >= plan->cutoffs[passed]) {
    passed++;
  }
  if (plan->known == 0 && passed > 1 && passed < y->p &&
      scans_frequencies(passed, plan->effort) &&
      finds_lattice(ws, &all, basis, passed, evidence[0])) {
    return grow_from(ws, &all, 1, basis, evidence);
  }
  return count;
}
