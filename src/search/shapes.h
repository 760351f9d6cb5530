/* A library of standardised densities, tabulated on one grid. Averaging the
 * likelihood over it detects the common departures from the Gaussian at the
 * cost of very few parameters. */
#ifndef NGCA_SHAPES_H
#define NGCA_SHAPES_H

#include "simd/kernels.h"

enum { SHAPES = 128 };

typedef struct {
  /* Log density ratios to the Gaussian, NODES by SHAPES. */
  float log_ratios[NODES * SHAPES];
  float information[SHAPES];
} shape_library;

/* The first call builds the library, so it must come from the main thread. */
const shape_library *shapes(void);

void differentiate(const float *values, float *slope);

/* The mean squared slope of a log ratio, with nodes weighted by `mass`. */
double information_of(const float *log_ratio, const float *mass);

#endif
