/* A function of one variable as a sparse sum of simple shapes, fitted by score
 * matching. */
#ifndef NGCA_ATOMS_H
#define NGCA_ATOMS_H

#include "score/term.h"
#include "simd/kernels.h"

enum { MAX_ATOMS = 40 };

typedef struct {
  atom atoms[MAX_ATOMS];
  int count;
  /* The gain in Fisher information over the Gaussian, and its optimism. */
  double information, optimism;
} atom_sum;

/* `x` is an axis if k is 1, and otherwise a radius in k dimensions, whose
 * reciprocal is `inverse`. */
atom_sum fit_atoms(workspace *ws, const sample *s, const float *x,
                   const float *inverse, int k);

#endif
