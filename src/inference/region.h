/* The geometry of confidence regions. A tilt from an orthonormal basis (p by d)
 * is a q by d matrix in the frame `rest` (p by q) of its complement, whose
 * singular values are the principal angles. */
#ifndef NGCA_REGION_H
#define NGCA_REGION_H

#include <stdbool.h>

#include "core/workspace.h"

typedef struct {
  const double *basis, *rest;
  int p, d;
} chart;

/* The Grassmann logarithm of orthonormal `other`. */
void tilt_between(workspace *ws, const chart *at, const double *other,
                  double *tilt);

/* Its inverse. The axes stay as near to the old as they can. */
void apply_tilt(workspace *ws, const chart *at, const double *tilt,
                double *moved);

/* tr(across^-1 B within^-1 B') for each of `count` tilts B. */
void ellipsoid_sizes(workspace *ws, int q, int d, const double *across,
                     const double *within, int count, const double *tilts,
                     double *sizes);

typedef bool membership(void *region, const double *basis);

/* The multiple of the unit tilt `ray` at which it leaves a region, to about 2%,
 * and at most a right angle. */
double edge_along(workspace *ws, const chart *at, const double *ray,
                  double guess, membership *holds, void *region);

#endif
