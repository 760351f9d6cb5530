/* Iterative metric adaptation for radial kernels (Kawanabe et al. 2007). */
#ifndef NGCA_IMAK_H
#define NGCA_IMAK_H

#include "methods/subspace.h"

typedef struct {
  const double *widths; /* squared kernel widths, as multiples of p */
  int width_count, centers;
  double ridge;
} imak_settings;

int fit_imak(workspace *ws, const method_input *in,
             const imak_settings *settings, method_output *out);

#endif
