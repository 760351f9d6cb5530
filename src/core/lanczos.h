/* A few leading eigenvectors of a large matrix, by Lanczos's iteration. */
#ifndef NGCA_LANCZOS_H
#define NGCA_LANCZOS_H

#include <stdbool.h>

#include "core/workspace.h"

/* As reduced_eigen(), and as accurate. Returns false, with no result, if the
 * iteration would be the slower, or may have missed a repeated eigenvalue. */
bool lanczos_eigen(workspace *ws, int n, int k, const double *a, double *values,
                   double *vectors);

#endif
