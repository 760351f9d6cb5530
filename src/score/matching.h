/* Score matching. For h = sum w_a f_a, the squared distance to the true score
 * is w' gram w - 2 w' slopes plus a constant, with gram = E f f' and slopes =
 * E f', so the best weights need no density. */
#ifndef NGCA_MATCHING_H
#define NGCA_MATCHING_H

#include "core/workspace.h"

/* Takes the first `free` of m functions out of the rest, by least squares: the
 * later rows and columns of `gram`, and of `slopes`, become
 * those of the residuals. Returns the coefficients, `free` by m. */
double *sweep_out(workspace *ws, int m, int free, double *gram, double *slopes);

#endif
