/* A way out of the local maxima of the joint climb. */
#ifndef NGCA_AXES_PAIRS_H
#define NGCA_AXES_PAIRS_H

#include <stdbool.h>

#include "search/rows.h"

/* Sources that are left mixed depend on each other. This tries wide turns of
 * the most dependent pairs after the first `held` axes, keeps in `rotation`
 * those that add evidence, and returns whether any did. */
bool try_wide_turns(workspace *ws, const rows *y, int held, double *rotation);

#endif
