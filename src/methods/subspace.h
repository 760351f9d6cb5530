/* What the classical estimators share: small operations on subspaces. */
#ifndef NGCA_METHODS_SUBSPACE_H
#define NGCA_METHODS_SUBSPACE_H

#include "methods/methods.h"

/* Raises an R error unless a routine of core/linalg.h returned 0. */
static inline void check_solved(int status) {
  check_status(status, "the estimator");
}

/* Copies in the start, if there is one, and returns it. */
const double *adopt_start(const method_input *in, method_output *out);

/* Moves the output to the d leading eigenvectors of `scatter` (p by p), which
 * is left holding all of its eigenvectors. */
void adopt_leading(workspace *ws, int p, int d, double *scatter,
                   method_output *out);

/* Unit vectors number `first` onwards (p by count). Given a p by d `basis`,
 * one in every `stride` is drawn from its span. */
void adapted_directions(workspace *ws, int p, int d, const double *basis,
                        int stride, ptrdiff_t first, ptrdiff_t count,
                        double *out);

/* out = vectors diag(weights) vectors', for p by k vectors. */
void weighted_scatter(workspace *ws, int p, ptrdiff_t k, const double *vectors,
                      const double *weights, double *out);

void add_to_diagonal(ptrdiff_t n, double amount, double *a);
double matrix_trace(ptrdiff_t n, const double *a);

#endif
