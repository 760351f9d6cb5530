/* A short list of distinct unit vectors, best first. */
#ifndef NGCA_CANDIDATES_H
#define NGCA_CANDIDATES_H

#include "core/workspace.h"

/* A cosine. */
static const double NEARLY_PARALLEL = 0.9;

typedef struct {
  double *directions, *merits;
  int p, count, capacity;
} candidates;

static inline double *candidate(const candidates *list, int i) {
  return list->directions + (ptrdiff_t)i * list->p;
}

candidates new_candidates(workspace *ws, int p, int capacity);

/* Of two nearly parallel directions only the better stays. */
void offer(candidates *list, const double *direction, double merit);

#endif
