/* How far one white variable is from the Gaussian. */
#ifndef NGCA_MARGINAL_H
#define NGCA_MARGINAL_H

#include <stddef.h>

#include "search/shapes.h"

/* What it costs to have picked a direction among q. The more information a
 * shape has, the narrower its peak on the sphere and the more peaks noise can
 * offer, so evidence is charged the log of that peak's volume. */
typedef struct {
  double n, q;
  float of_shape[SHAPES];
} tariff;

/* Main thread only. With q = 1 nothing is charged. */
tariff tariff_for(ptrdiff_t n, int q);
double price(const tariff *t, double information);

typedef struct {
  /* A log Bayes factor against the Gaussian, in nats. */
  double evidence;
  /* mean(pull^2) and mean(u pull - d pull / du), where pull is the slope of the
   * log likelihood ratio. They agree when the shape is right. */
  double information, curvature;
} verdict;

/* Takes the better of an average over the shape library and leave-one-out
 * kernel estimates. `pull` gets a value for each row, unless it is NULL. */
verdict judge_marginal(const float *u, const tariff *t, float *pull);

/* The steps of judge_marginal(), for rows that come in blocks. The first shares
 * each row between its two nodes, and returns what rows off the grid add to the
 * evidence, taking half the Gaussian's rate of decay there. The second gives
 * the evidence and the log ratio at the nodes, the third the curvature. */
double bin_values(const float *u, ptrdiff_t n, float *counts);
verdict judge_counts(const float *binned, const tariff *t, float *log_ratio);
double pull_rows(const float *log_ratio, const float *u, ptrdiff_t n,
                 float *pull);

/* The log of the mean of exp(x); x becomes each term's share of that mean. */
double log_mean_exp(float *x, int count);

#endif
