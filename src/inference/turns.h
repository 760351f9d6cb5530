/* The sampling error of the axes inside the subspace.
 *
 * The estimated components are v (I + E), for the true ones v. Whiteness gives
 * E + E' = I - mean(v v'). With h the score of an axis less its linear part,
 * each pair of axes also solves mean(v_j h_k - v_k h_j) = 0. So -E_jk is the
 * mean of
 *
 *     pull_jk v_j h_k - pull_kj v_k h_j + share_jk v_j v_k,
 *
 * to first order. Each pair is taken by itself, which is exact for independent
 * components. */
#ifndef NGCA_TURNS_H
#define NGCA_TURNS_H

#include "axes/orient.h"
#include "simd/kernels.h"

/* An axis's score: a table, then its slope and its intercept on the axis, which
 * are subtracted. */
enum { SCORE_LENGTH = NODES + 2 };

/* Zeroed by the caller. All but `scores` are d by d. */
typedef struct {
  double *scores, *pull, *share;
  /* For one row: the variance of E, what it would be if the covariance were
   * known, and the variance of E + E'. */
  double *variance, *turn_variance, *product_variance;
  /* 1 for a pair whose contrast is flat along their turn. */
  double *flat;
} turn_errors;

/* `evidence` is each axis's own, and not negative. */
void measure_turns(workspace *ws, const rows *v, const axes_rule *rule,
                   const double *evidence, turn_errors *out);

/* `h` gets the score at the n values `v`. */
void axis_score(const double *score, ptrdiff_t n, const float *v, float *h);

#endif
