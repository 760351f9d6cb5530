/* One ingredient of an estimated score: a vector field on some of the axes. */
#ifndef NGCA_TERM_H
#define NGCA_TERM_H

#include "search/rows.h"

/* Rows of the signal, with weights that have mean 1 and are 0 in the padding.
 */
typedef struct {
  rows u;
  const float *weights;
  /* The effective number of rows, and the variance of the error in each axis.
   */
  double size;
  const double *error_variance;
} sample;

typedef enum { RIDGE, RADIAL, MIXTURE } term_kind;

typedef struct {
  term_kind kind;
  int k, pieces;
  int *axes;
  /* Laid out as profile.c or mixture.c says. */
  float *parameters;
  ptrdiff_t length;
  /* For each axis: the weight in the score, and by how much fitting flatters
   * the field's mean slope on the rows that it was fitted to. */
  double *weights, *optimism;
} term;

/* A term's values, and slope[j + k l], the mean of d value_l / d u_j. */
typedef struct {
  rows values;
  double *slope;
} field;

term new_term(workspace *ws, term_kind kind, int k, int pieces,
              ptrdiff_t length);
field new_field(workspace *ws, ptrdiff_t n, int k);

/* Equal weights if `weights` is NULL. */
sample sample_of(workspace *ws, const rows *u, const double *weights,
                 const double *error_variance);

/* The nodes of the grid, weighted by the n values `u`, with the size and the
 * error of `like`, which has one axis. */
sample binned_sample(workspace *ws, const float *u, ptrdiff_t n,
                     const sample *like);

/* Some of the axes: copied, unless they lie side by side. */
sample sample_on(workspace *ws, const sample *s, const int *axes, int k);

/* A copy of x with each row times its `factor`. */
rows scaled_rows(workspace *ws, const rows *x, const float *factor);

/* The weighted mean of a' b. */
double *weighted_products(workspace *ws, const sample *s, const rows *a,
                          const rows *b);

#endif
