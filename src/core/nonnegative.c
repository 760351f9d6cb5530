#include "core/nonnegative.h"

#include <math.h>
#include <stdbool.h>

#include "core/linalg.h"

typedef struct {
  const double *gram, *gains;
  double *w;
  int *active;
  int m, count;
} active_set;

static bool add_steepest(active_set *set) {
  int best = -1;
  double steepest = 1e-6;
  for (int j = 0; j < set->m; j++) {
    const double *column = set->gram + (ptrdiff_t)j * set->m;
    if (set->w[j] > 0 || !(column[j] > 0)) {
      continue;
    }
    const double slope =
        (set->gains[j] - dot(set->m, column, set->w)) / sqrt(column[j]);
    if (slope > steepest) {
      steepest = slope;
      best = j;
    }
  }
  if (best >= 0) {
    set->active[set->count++] = best;
  }
  return best >= 0;
}

/* Moves towards the optimum on the active set until a weight reaches zero and
 * leaves it. Returns whether the optimum was reached. */
static bool advance(workspace *ws, active_set *set) {
  const workspace_mark mark = ws->top;
  const int count = set->count;
  double *square = TAKE(ws, double, (ptrdiff_t)count *count);
  double *target = TAKE(ws, double, count);
  for (ptrdiff_t j = 0; j < count; j++) {
    target[j] = set->gains[set->active[j]];
    for (int i = 0; i < count; i++) {
      square[i + j * count] =
          set->gram[set->active[i] + (ptrdiff_t)set->active[j] * set->m];
    }
  }
  double share = solve(ws, count, 1, square, target) == 0 ? 1 : 0;
  int blocking = -1;
  for (int j = 0; j < count; j++) {
    const double now = set->w[set->active[j]];
    if (target[j] < 0 && now / (now - target[j]) <= share) {
      share = now / (now - target[j]);
      blocking = j;
    }
  }
  set->count = 0;
  for (int j = 0; j < count; j++) {
    double *weight = set->w + set->active[j];
    *weight =
        j == blocking ? 0 : fmax(*weight + share * (target[j] - *weight), 0);
    if (*weight > 0) {
      set->active[set->count++] = set->active[j];
    }
  }
  workspace_release(ws, mark);
  return blocking < 0;
}

/* Lawson and Hanson's active-set method. */
void nonnegative_weights(workspace *ws, int m, const double *gram,
                         const double *gains, double *w) {
  active_set set = {gram, gains, w, TAKE(ws, int, m), m, 0};
  for (int j = 0; j < m; j++) {
    w[j] = 0;
  }
  for (int round = 0; round < 3 * m && add_steepest(&set); round++) {
    while (!advance(ws, &set)) {
    }
  }
}
