/* A weighted column in rising order. */
#ifndef NGCA_KINDS_ORDER_H
#define NGCA_KINDS_ORDER_H

#include "core/workspace.h"

/* The rows of `u` from the least to the greatest, to single precision. */
const int *rising_order(workspace *ws, const double *u, int n);

/* The n quantiles at (i + 1/2) / n, under `weights` of mean 1. */
const double *even_quantiles(workspace *ws, const double *u,
                             const double *weights, const int *order, int n);

#endif
