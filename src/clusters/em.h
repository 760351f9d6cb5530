/* EM for a mixture of k multivariate t laws in p dimensions. */
#ifndef NGCA_EM_H
#define NGCA_EM_H

#include <stdbool.h>

#include "core/workspace.h"

/* Shares (k), means (p by k) and scatter matrices (p by p by k). */
typedef struct {
  double *shares, *means, *scatters;
  /* `ridge` is added to every scatter. Rows are scored as if blurred by errors
   * of covariance `noise`, so that tied rows have no infinite density. */
  const double *ridge, *noise;
  double df;
  /* The weight, in rows, of the pooled scatter in each group's own. If it is
   * infinite, the groups share one scatter. */
  double pooling;
  /* The rows added to each group's count, which draw the shares together. */
  double evening;
  int p, k;
} t_mixture;

typedef struct {
  double log_likelihood;
  /* Of the rows' posterior probabilities, summed. */
  double entropy;
  int iterations;
  bool converged;
} em_result;

/* Where to put each row's results; any may be NULL. */
typedef struct {
  double *posteriors; /* n by k */
  int *labels;        /* the likeliest group, from 1 */
} row_results;

/* Sets the parameters from the rows of y (n by p) and their labels, from 1. */
void start_mixture(workspace *ws, const double *y, ptrdiff_t n,
                   const int *labels, t_mixture *model);

/* Iterates until the log likelihood changes by under `tolerance` for each row.
 * With `max_iter` 0 it only evaluates. Returns 0 on success. */
int run_em(workspace *ws, const double *y, ptrdiff_t n, t_mixture *model,
           int max_iter, double tolerance, const row_results *rows,
           em_result *result);

#endif
