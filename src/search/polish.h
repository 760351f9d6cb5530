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

/* Replaces the evidence's gradient at the unit vector `w`, in `step`, by the
 * Newton step along the sphere, of length at most `longest`. */
void ascent_step(int q, const double *w, double curvature, double longest,
                 double *step);

#endif
