/* The memory of L-BFGS: the latest steps, and the changes of the gradient of
 * what is minimised along them. */
#ifndef NGCA_SECANTS_H
#define NGCA_SECANTS_H

#include "core/workspace.h"

typedef struct {
  /* Rings of `room` vectors with `size` entries, and of numbers for each. */
  double *steps, *changes, *products, *shares;
  ptrdiff_t size;
  int room, count;
} secants;

secants new_secants(workspace *ws, ptrdiff_t size, int room);

/* The step and the change must have a positive product. */
void add_secant(secants *past, const double *step, const double *change);

/* Nocedal's two loops. With a first guess of the inverse Hessian applied to `x`
 * between them, they multiply it by the updated one. */
void backward_loop(const secants *past, double *x);
void forward_loop(const secants *past, double *x);

#endif
