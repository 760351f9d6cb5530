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
 * the next estimate. `out` holds the last estimate, or the start. */
typedef void round_solver(workspace *ws, const method_input *in,
                          const stein_system *system, method_output *out,
                          double *scatter);

/* Structural adaptation: max_iter rounds of sampling and solving. */
void adapt_structure(workspace *ws, const method_input *in,
                     round_solver *solve_round, method_output *out);

#endif
