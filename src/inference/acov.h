/* The asymptotic covariance of the characteristic-function estimator, in the
 * notation of ?ngca_acov. */
#ifndef NGCA_ACOV_H
#define NGCA_ACOV_H

#include <stdbool.h>

#include "core/workspace.h"

/* The d by d matrices M, H and E L L'. */
typedef struct {
  int d;
  const double *curvature, *second, *linear;
} criterion_moments;

/* D, for q Gaussian directions and a mean and covariance that may be `known`.
 */
void chf_factor(workspace *ws, const criterion_moments *m, int q, bool known,
                double *factor);

/* The model in the eigenbasis of its covariance: the `roots` of the p
 * eigenvalues, orthonormal bases of the `signal` (p by d) and of the `rest`,
 * and n rows `v` of the white signal. */
typedef struct {
  ptrdiff_t n, p, d;
  const double *roots, *signal, *rest, *v;
} whitened_model;

/* What the root of the sample covariance adds to the covariance of vec(B),
 * which is square of size d (p - d). */
void whitening_covariance(workspace *ws, const whitened_model *m, double *out);

#endif
