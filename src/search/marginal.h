/* How far one white variable is from the Gaussian. */
#ifndef NGCA_MARGINAL_H
#define NGCA_MARGINAL_H

#include <stdbool.h>
#include <stddef.h>

#include "search/rows.h"
#include "search/shapes.h"

/* The position of 0 on the grid. */
static const float CENTRE_NODE = (NODES - 1) / 2.0F;

/* The penalty for having picked a direction among q. A shape of Fisher
 * information I has a peak of width (n I / q)^(-1/2) on the sphere, so the
 * evidence is charged (q - 1) / 2 log(1 + n I / q), minus its log volume. */
typedef struct {
  double n, q;
  float of_shape[SHAPES];
  /* Kernel estimates leave out one count at a time, so they are of no use when
   * a row can weigh more. */
  bool shapes_only;
} selection_penalty;

/* Main thread only. With q = 1 nothing is charged. */
selection_penalty penalty_for(ptrdiff_t n, int q);
double penalty_of(const selection_penalty *t, double information);

typedef struct {
  /* A log Bayes factor against the Gaussian, in nats. */
  double evidence;
  /* mean(g^2) and mean(u g - dg / du), where g is the slope of the
   * log likelihood ratio. They agree when the shape is right. */
  double information, curvature;
} verdict;

/* Takes the better of an average over the shape library and leave-one-out
 * kernel estimates. `slopes` gets g at each row, unless it is NULL. */
verdict judge_marginal(const float *u, const selection_penalty *t,
                       float *slopes);

/* The evidence of each column, as if it had been picked among q directions. */
double *column_evidence(workspace *ws, const rows *u, int q);

/* The steps of judge_marginal(), for rows that come in blocks. The first shares
 * each row between its two nodes, and returns what rows off the grid add to the
 * evidence, taking half the Gaussian's rate of decay there. The second gives
 * the evidence and the log ratio at the nodes, the third the curvature. */
double bin_values(const float *u, ptrdiff_t n, float *counts);
verdict judge_counts(const float *binned, const selection_penalty *t,
                     float *log_ratio);
double ratio_slopes(const float *log_ratio, const float *u, ptrdiff_t n,
                    float *slopes);

void share_between_nodes(const histogram *cells, float *counts);

/* A kernel of 2 reach + 1 taps that sum to 1, with its `width` in nodes, and
 * its use on `values` that go on for `reach` entries past both ends of the
 * grid. */
void gaussian_taps(float width, int reach, float *taps);
void smooth_nodes(const float *values, const float *taps, int reach,
                  float *smoothed);

/* The log of the mean of exp(x); x becomes each term's share of that mean. */
double log_mean_exp(float *x, int count);

#endif
