/* Sparse NGCA (Diederichs et al. 2010). U and G are p by `count`, with columns
 * mean(grad g) and mean(y g) for the test functions g. */
#ifndef NGCA_SNGCA_H
#define NGCA_SNGCA_H

#include "methods/subspace.h"

typedef struct {
  const double *u, *g;
  int p, count;
} stein_system;

/* Turns one round's system into a p by p matrix whose leading eigenvectors are
 * the next estimate. `around` is the last estimate, or NULL. */
typedef int round_solver(workspace *ws, const stein_system *system,
                         const double *around, int round, void *solver,
                         double *scatter);

typedef struct {
  int size;  /* test functions in each family */
  int steps; /* FastICA steps for each */
  /* NULL, or the symmetric p by p matrix that takes white rows to the
   * coordinates in which to work. */
  const double *colour;
} sampling_settings;

/* Structural adaptation: max_iter rounds of sampling and solving. */
int adapt_structure(workspace *ws, const method_input *in,
                    const sampling_settings *sampling,
                    round_solver *solve_round, void *solver,
                    method_output *out);

/* For each unit probe (p by `probe_count`), the weights c (a column of
 * `weights`) that bring U c / scale nearest to it, with G c = 0 and
 * |c|_1 <= 1. The scale is the longest column of U on G's null space. */
int convex_projection(workspace *ws, const stein_system *system,
                      int probe_count, const double *probes, int steps,
                      double *weights);

/* The p by p matrix S for which the ellipsoid x' S^-1 x <= 1 lies inside the
 * hull of the vectors and their negatives, and holds it when stretched by
 * sqrt(1.05 p). */
int rounding_ellipsoid(workspace *ws, int p, int count, const double *vectors,
                       double *shape);

typedef struct {
  int d, probes, solver_steps;
} sngca_settings;

round_solver solve_sngca_round;

#endif
