/* What the classical estimators share: their input, their output, and small
 * operations on subspaces. */
#ifndef NGCA_METHODS_SUBSPACE_H
#define NGCA_METHODS_SUBSPACE_H

#include <stddef.h>

#include "core/workspace.h"

typedef struct {
  const double *y;     /* n by p, white */
  const double *start; /* p by d, orthonormal, or NULL */
  ptrdiff_t n;
  int p, d, max_iter;
} method_input;

typedef struct {
  double *basis;   /* p by d, zero at first */
  double *values;  /* the p eigenvalues behind the basis */
  double *extra;   /* two numbers of the method's own */
  double movement; /* mean squared sine between the last two bases */
  int iterations;
} method_output;

/* Copies in the start, if there is one, and returns it. */
const double *adopt_start(const method_input *in, method_output *out);

/* Moves the output to the d leading eigenvectors of `scatter` (p by p), which
 * is left holding all of its eigenvectors. */
int adopt_leading(workspace *ws, int p, int d, double *scatter,
                  method_output *out);

/* Unit vectors number `first` onwards (p by count). Given a p by d `basis`,
 * one in every `stride` is drawn from its span. */
void adapted_directions(workspace *ws, int p, int d, const double *basis,
                        int stride, ptrdiff_t first, ptrdiff_t count,
                        double *out);

/* out = vectors diag(weights) vectors', for p by k vectors. */
void weighted_scatter(workspace *ws, int p, ptrdiff_t k, const double *vectors,
                      const double *weights, double *out);

void scale_values(ptrdiff_t n, double factor, double *a);

/* to += factor * from */
void add_multiple(ptrdiff_t n, double factor, const double *from, double *to);

void add_to_diagonal(ptrdiff_t n, double amount, double *a);
double matrix_trace(ptrdiff_t n, const double *a);

#endif
