/* SNGCA by semidefinite relaxation (Diederichs et al. 2013):
 *   min over P, max over Z, of tr(U' (I - P) U Z),
 *   0 <= P <= I, tr P = d, Z >= 0, sum |Z| <= 1, tr(G Z G') <= delta^2. */
#ifndef NGCA_SDP_H
#define NGCA_SDP_H

#include "methods/sngca.h"

typedef struct {
  int d, solver_steps;
  double delta;
  double lower, upper; /* set by the solver: bounds on the saddle value */
} sdp_settings;

/* Leaves P in `scatter`. */
round_solver solve_sdp_round;

#endif
