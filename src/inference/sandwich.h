/* The sandwich covariance of the tilt B (q by d), kept as a root: a matrix with
 * a row of vec(B) for each unit of sampling, whose cross-product is the
 * covariance. Blocks of the covariance then never need the whole. */
#ifndef NGCA_SANDWICH_H
#define NGCA_SANDWICH_H

#include <stdbool.h>

#include "core/workspace.h"

/* n rows of: the rest z (q columns), the white signal v, the score's axes u and
 * the score h (d each), and its Jacobian. That has d h_k / d u_l in column
 * l + d k if `joint`, and otherwise only d h_k / d u_k, in column k. */
typedef struct {
  ptrdiff_t n;
  int q, d;
  bool joint;
  const double *z, *v, *u, *h, *jacobians;
} score_rows;

/* The root (n by q d, zeroed) for the equations mean(z h') = 0. Unless they are
 * `joint`, each axis is solved by itself. If `units` is not 0, the root has
 * that many rows, and comes holding their influence; the rows then give only
 * the Jacobian. */
void score_root(workspace *ws, const score_rows *rows, ptrdiff_t units,
                double *root);

/* Turns each row's influence (n by m) on m equations into the root. */
void solve_influence(workspace *ws, ptrdiff_t n, int m, const double *jacobian,
                     double *influence);

/* `blocks` (p by d by d) gets the covariance of each row of L B, for the p by q
 * `loadings` L. */
void loading_blocks(workspace *ws, ptrdiff_t n, int q, int d,
                    const double *root, int p, const double *loadings,
                    double *blocks);

#endif
