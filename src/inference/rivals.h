/* Comparing the evidence for two subspaces, row by row. */
#ifndef NGCA_RIVALS_H
#define NGCA_RIVALS_H

#include "search/rows.h"

/* Fills `log_ratios` with each row's log likelihood ratio against the Gaussian,
 * under the estimated law of the white column `u`. That is also the row's
 * influence on the evidence, which is returned. */
double row_log_ratios(workspace *ws, const float *u, ptrdiff_t n,
                      double *log_ratios);

#endif
