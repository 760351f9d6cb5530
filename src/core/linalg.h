/* Small dense algebra, and the only calls to LAPACK. Matrices are packed and
 * column-major. Functions that return int give 0 on success. */
#ifndef NGCA_LINALG_H
#define NGCA_LINALG_H

#include <stddef.h>

#include "core/workspace.h"

double dot(ptrdiff_t n, const double *a, const double *b);

void scale_values(ptrdiff_t n, double factor, double *a);

/* to += factor * from */
void add_multiple(ptrdiff_t n, double factor, const double *from, double *to);

/* The positions of the values from the largest down; ties keep their order. */
int *decreasing_order(workspace *ws, int n, const double *values);

/* Scales to unit length unless zero, and returns the old length. */
double normalise(ptrdiff_t n, double *a);

/* Removes from `a` its part in the span of orthonormal `basis` (p by k). */
void project_out(int p, int k, const double *basis, double *a);

/* Fills `a` (n by n) with the identity. */
void set_identity(int n, double *a);

/* Replaces skew-symmetric `a` by its exponential, which is a rotation. */
void skew_exponential(workspace *ws, int n, double *a);

/* Replaces symmetric `a` by its eigenvectors, largest eigenvalue first. */
int symmetric_eigen(workspace *ws, int n, double *a, double *values);

/* Of a symmetric tridiagonal matrix, the k eigenvalues after the `skipped`
 * largest, and their vectors (n by k). */
int tridiagonal_eigen(workspace *ws, int n, const double *diagonal,
                      const double *beside, int skipped, int k, double *values,
                      double *vectors);

/* Raises a positive semidefinite matrix to a power, after lifting its
 * eigenvalues to at least `least`. */
int symmetric_power(workspace *ws, int n, double *a, double power,
                    double least);

/* Replaces `a` (p by k) by the nearest matrix with orthonormal columns. */
int orthonormalise(workspace *ws, int p, int k, double *a);

/* Replaces `b` (n by m) by solve(a, b). */
int solve(workspace *ws, int n, int m, const double *a, double *b);

#endif
