/* The part of the characteristic-function criterion that depends on the basis
 * G, without its factor 3^(-q/2). With v = G'y, it is the mean over i and j of
 * K(v_i - v_j) (1 - 2 w_i), where w = (3/2)^(q/2) exp(-(|y|^2 - |v|^2) / 4). */
#ifndef NGCA_CRITERION_H
#define NGCA_CRITERION_H

#include <stdbool.h>
#include <stddef.h>

#include "core/workspace.h"

typedef struct {
  ptrdiff_t n;
  int p, d;
  const double *y, *square_norms;
  bool exact;
} chf_problem;

chf_problem chf_problem_for(workspace *ws, ptrdiff_t n, int p, int d,
                            const double *y, bool exact);

typedef struct {
  double value;
  double *basis, *gradient; /* p by d; the gradient is orthogonal to G */
  double *curvature;        /* d by d: the matrix M */
} chf_point;

/* Each row's part in the value: the derivatives by its v (n by d), by its
 * |y|^2 and by its weight. */
typedef struct {
  double *by_signal, *by_square_norm, *by_weight;
} chf_rows;

/* Fills in `point` from its basis, and `rows` unless that is NULL. */
void chf_evaluate(workspace *ws, const chf_problem *problem, chf_point *point,
                  const chf_rows *rows);

/* Minimises from point->basis. Returns the number of steps taken. */
int chf_descend(workspace *ws, const chf_problem *problem, chf_point *point,
                int max_steps, double tolerance, bool *converged);

/* For a sample v (n by d): h at each row (n by d) and M (d by d), as means over
 * pairs of distinct rows. */
void chf_moments(workspace *ws, ptrdiff_t n, int d, const double *v, double *h,
                 double *curvature);

/* For the signal v (n by d): n times the value's derivative by each row's v
 * (n by d), and that `force`'s derivative by the same row's v (n by d by d). */
void chf_forces(workspace *ws, const chf_problem *problem, const double *v,
                double *force, double *jacobian);

#endif
