/* Eigenvectors of a large symmetric matrix by Householder's reduction, in steps
 * that are short enough to interrupt. */
#ifndef NGCA_TRIDIAGONAL_H
#define NGCA_TRIDIAGONAL_H

#include "core/workspace.h"

/* The k largest eigenvalues of `a` (n by n, and read from its lower triangle)
 * and their vectors (n by k). Entries must be near enough to 1 to square.
 * Returns 0 on success. */
int reduced_eigen(workspace *ws, int n, int k, const double *a, double *values,
                  double *vectors);

#endif
