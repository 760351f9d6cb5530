/* The search for the non-Gaussian subspace: one direction at a time, and many
 * at once when there are many. */
#ifndef NGCA_GROW_H
#define NGCA_GROW_H

#include <stdbool.h>

#include "search/rows.h"

typedef struct {
  /* Entry k is what noise reaches in the complement of k directions. */
  const double *cutoffs;
  double effort;
  /* The first `known` directions are given, and only measured. */
  int known, d;
  /* Whether d is only a limit, and the first direction within noise ends it. */
  bool stop_at_noise;
} search_plan;

/* Fills `basis` (p by p at most) with orthonormal directions, and `evidence`
 * with that of each given the earlier ones, or with its marginal evidence if it
 * came in a block. Returns how many there are. */
int grow_subspace(workspace *ws, const rows *y, const search_plan *plan,
                  double *basis, double *evidence);

/* The evidence for column k of `basis`, given the columns before it. */
double evidence_of(workspace *ws, const rows *y, const double *basis, int k);

#endif
