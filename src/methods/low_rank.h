/* Joint low-rank approximation (Kawanabe and Theis), and the products of pairs
 * of variables from which both its families of matrices are made. */
#ifndef NGCA_LOW_RANK_H
#define NGCA_LOW_RANK_H

#include "methods/subspace.h"

enum { PAIR_ROWS = 256 };

static inline ptrdiff_t pair_count(ptrdiff_t p) { return p * (p + 1) / 2; }

static inline ptrdiff_t pair_index(ptrdiff_t i, ptrdiff_t j) {
  return i < j ? pair_count(j) + i : pair_count(i) + j;
}

/* Fills `pairs` (rows by pair_count) from up to PAIR_ROWS rows, starting at
 * `first`, and returns how many rows that is. */
ptrdiff_t pair_products(const method_input *in, ptrdiff_t first, double *pairs);

/* Maximises the sum of |E' M E|^2 over `count` symmetric p by p matrices, from
 * the basis in `out` if `warm`. Stops when a step moves less than in->tol. */
void joint_low_rank(workspace *ws, const method_input *in, ptrdiff_t count,
                    const double *matrices, int warm, method_output *out);

#endif
