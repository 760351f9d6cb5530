/* A smooth contrast for one white axis, whose slope estimates the axis's score.
 *
 * It is a weighted sum of the negative entropies of kernel density estimates of
 * several widths. Score matching sets the weights, so a sharp edge or a lattice
 * gets a narrow kernel, and a nearly Gaussian law a wide one. */
#ifndef NGCA_ENTROPY_H
#define NGCA_ENTROPY_H

#include "core/workspace.h"
#include "simd/kernels.h"

enum { KERNEL_WIDTHS = 5 };

/* Near a mixture of many sources an estimated score is mostly noise, and one
 * axis that holds two sources earns a weight that keeps them there. So a climb
 * from afar does better with a fixed contrast: for the tails that each axis
 * has, or for light tails, whose trace in a mixture is the faintest. */
typedef enum { OWN_SCORE, OWN_TAILS, LIGHT_TAILS } contrast_kind;

typedef struct {
  double weights[KERNEL_WIDTHS];
  /* If not 0, this multiple of log cosh takes the place of the entropies. */
  double tails;
  /* The values that were measured last. */
  histogram cells;
  double n;
} axis_contrast;

/* Main thread only. */
axis_contrast *new_contrasts(workspace *ws, int count);

void bin_axis(axis_contrast *axis, const float *u, ptrdiff_t n);

/* Fits the contrast to the binned values. */
void adapt_contrast(workspace *ws, axis_contrast *axis, contrast_kind kind);

/* The contrast of the binned values. `slope` gets n times its derivative in one
 * value, as a table for contrast_slopes(). */
double contrast_of(const axis_contrast *axis, float *slope);

/* Replaces the binned values `u` by their slopes g. Returns mean(dg / du). */
double contrast_slopes(const axis_contrast *axis, const float *slope, float *u);

#endif
