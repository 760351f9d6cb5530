#include "search/candidates.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"

candidates new_candidates(workspace *ws, int p, int capacity) {
  return (candidates){TAKE(ws, double, (ptrdiff_t)p *capacity),
                      TAKE(ws, double, capacity), p, 0, capacity};
}

static void put(candidates *list, int at, const double *direction,
                double merit) {
  memcpy(candidate(list, at), direction, sizeof(double) * (size_t)list->p);
  list->merits[at] = merit;
}

void offer(candidates *list, const double *direction, double merit) {
  const int full = list->count == list->capacity;
  if (isnan(merit) || (full && merit <= list->merits[list->count - 1])) {
    return;
  }
  int at = 0;
  while (at < list->count &&
         fabs(dot(list->p, candidate(list, at), direction)) < NEARLY_PARALLEL) {
    at++;
  }
  if (at < list->count && merit <= list->merits[at]) {
    return;
  }
  if (at == list->count) {
    at = full ? at - 1 : list->count++;
  }
  for (; at > 0 && list->merits[at - 1] < merit; at--) {
    put(list, at, candidate(list, at - 1), list->merits[at - 1]);
  }
  put(list, at, direction, merit);
}
