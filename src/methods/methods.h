/* The six estimators from the literature. Their help pages give the algebra. */
#ifndef NGCA_METHODS_H
#define NGCA_METHODS_H

#include <stddef.h>

#include "core/workspace.h"

/* The data, and the settings under their names in R. A setting that the method
 * does not have is NA or NULL. */
typedef struct {
  const double *y;     /* n by p, white */
  const double *start; /* p by d, orthonormal, or NULL */
  ptrdiff_t n;
  int p, d, max_iter;
  int points, functions, kernels, steps, solver_steps, probes;
  double tol, radius, threshold, ridge, delta;
  const double *widths; /* squared kernel widths, as multiples of p */
  int width_count;
  /* For SNGCA without whitening: the symmetric p by p matrix that takes white
   * rows to the working coordinates, and its inverse. */
  const double *to_working, *to_white;
} method_input;

typedef struct {
  double *basis;   /* p by d, zero at first */
  double *values;  /* the p eigenvalues behind the basis */
  double *extra;   /* two numbers of the method's own */
  double movement; /* mean squared sine between the last two bases */
  int iterations;
} method_output;

typedef void method(workspace *ws, const method_input *in, method_output *out);

method fit_cumulant, fit_hessian, fit_mipp, fit_imak, fit_sngca, fit_sdp;

#endif
