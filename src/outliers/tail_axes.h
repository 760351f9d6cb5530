/* Orthogonal axes along which white rows are skewed or heavy-tailed. */
#ifndef NGCA_TAIL_AXES_H
#define NGCA_TAIL_AXES_H

#include "core/workspace.h"

/* Turns orthonormal `axes` (r by k) for the rows y (n by r). Returns 0 on
 * success. */
int tail_axes(workspace *ws, const double *y, int n, int r, int k,
              double *axes);

#endif
