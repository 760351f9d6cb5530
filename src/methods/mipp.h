/* Multi-index projection pursuit (Blanchard et al. 2006). */
#ifndef NGCA_MIPP_H
#define NGCA_MIPP_H

#include "methods/subspace.h"

/* `size` functions of each family take max_iter FastICA steps. The first extra
 * output counts those whose signal-to-noise ratio exceeds `threshold`. */
int fit_mipp(workspace *ws, const method_input *in, int size, double threshold,
             method_output *out);

#endif
