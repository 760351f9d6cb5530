/* Whether a component takes only a few values. */
#ifndef NGCA_KINDS_ATOMS_H
#define NGCA_KINDS_ATOMS_H

#include <stdbool.h>

#include "core/workspace.h"

/* `u` is a unit combination of the columns of the nearly white y (n by p), and
 * `order` sorts it. An estimated axis blurs a discrete source by about
 * sqrt(p / n), which is as wide as a tight cluster. So the axis is first moved
 * to where its clumps are narrowest: only a discrete source's shrink to
 * points. */
bool is_discrete(workspace *ws, const double *y, int n, int p, const double *u,
                 const int *order);

#endif
