/* Joint low-rank approximation of Hessians of the log characteristic function,
 * at `points` points of length `radius`. */
#ifndef NGCA_HESSIAN_H
#define NGCA_HESSIAN_H

#include "methods/subspace.h"

typedef struct {
  int points;
  double radius, tol;
} hessian_settings;

int fit_hessian(workspace *ws, const method_input *in,
                const hessian_settings *settings, method_output *out);

#endif
