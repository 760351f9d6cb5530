/* Joint low-rank approximation of the fourth-order cumulant matrices. */
#ifndef NGCA_CUMULANT_H
#define NGCA_CUMULANT_H

#include "methods/subspace.h"

int fit_cumulant(workspace *ws, const method_input *in, double tol,
                 method_output *out);

#endif
