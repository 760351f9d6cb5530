/* Least squares with weights that may not be negative. */
#ifndef NGCA_NONNEGATIVE_H
#define NGCA_NONNEGATIVE_H

#include "core/workspace.h"

/* Minimises w' gram w / 2 - w' gains over w >= 0. */
void nonnegative_weights(workspace *ws, int m, const double *gram,
                         const double *gains, double *w);

#endif
