/* Local ascent of the evidence for single directions. */
#ifndef NGCA_POLISH_H
#define NGCA_POLISH_H

#include "search/dependence.h"

typedef struct {
  int steps;
  double tolerance;
} polish_limits;

/* Moves each of `starts` uphill, and offers it with its evidence, marginal plus
 * dependence. With no steps it only measures. */
void polish(workspace *ws, const rows *z, const features *f, candidates *starts,
            polish_limits limits, candidates *found);

#endif
