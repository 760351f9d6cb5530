/* Many non-Gaussian directions at once. */
#ifndef NGCA_BLOCK_H
#define NGCA_BLOCK_H

#include <stdbool.h>

#include "search/rows.h"

/* Noise that climbs with strong axes tilts each a little in its own favour, so
 * its evidence is charged this many nats for each. Without that, 5 Gaussian
 * directions beside 295 sources gave 3 components too many. */
static const double JOINT_CHARGE = 0.05;

typedef struct {
  /* Orthonormal axes of the whole space, from the most evidence to the least.
   * Each is charged for a choice in the complement of those before it. */
  double *axes, *evidence;
  /* How many of the first axes reach their cutoffs. */
  int passed;
} axis_block;

/* Whether most coordinates are plainly not Gaussian, as in most real tables. A
 * few signals among Gaussian noise leave no such trace. */
bool is_crowded(workspace *ws, const rows *y);

/* `cutoffs` has an entry for each column of z. If signals are `expected`, a
 * quick climb that finds none is followed by a longer one. */
axis_block find_block(workspace *ws, const rows *z, const double *cutoffs,
                      bool expected);

#endif
