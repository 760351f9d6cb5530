#include "score/newton.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"

/* The squared error at which single precision ends. */
static const double SMALLEST_ERROR = 1e-9;

/* For the true score, A = mean(h h'), which is positive definite. So a diagonal
 * entry keeps a share of that value, and the others are bounded, lest
 * their noise rival a weak axis's own. An axis with no score stays where it is,
 * and so do all if A is singular. */
void invert_slope(workspace *ws, newton_state *s, const score_means *m,
                  const double *optimism) {
  const int d = s->d;
  double *slope = TAKE(ws, double, (ptrdiff_t)d *d);
  for (int l = 0; l < d; l++) {
    const double own = m->slope[l + l * d];
    const double square = m->hh[l + l * d];
    for (int j = 0; j < d; j++) {
      const double bound =
          0.8 * sqrt(fmax(own * m->slope[j + j * d], 0) / fmax(d - 1, 1));
      slope[j + l * d] = fmax(-bound, fmin(m->slope[j + l * d], bound));
      s->inverse_slope[j + l * d] = j == l;
    }
    slope[l + l * d] = square > 0 ? fmax(own - (optimism ? optimism[l] : 0),
                                         square * s->least_slope)
                                  : 1;
  }
  if (solve(ws, d, d, slope, s->inverse_slope) != 0) {
    memset(s->inverse_slope, 0, sizeof(double) * (size_t)d * (size_t)d);
  }
}

void set_covariance(workspace *ws, newton_state *s, const score_means *m) {
  const int d = s->d;
  double *half = TAKE(ws, double, (ptrdiff_t)d *d);
  product(d, d, d, m->hh, s->inverse_slope, half);
  cross_product(d, d, d, s->inverse_slope, half, s->covariance);
  for (int i = 0; i < d * d; i++) {
    s->covariance[i] /= m->size;
  }
}

double newton_step(workspace *ws, newton_state *s, const score_means *m,
                   double most_growth) {
  const int d = s->d;
  const int p = s->p;
  double *steps = TAKE(ws, double, (ptrdiff_t)p *d);
  double *basis = TAKE(ws, double, (ptrdiff_t)p *d);
  product(p, d, d, m->yh, s->inverse_slope, steps);
  memcpy(basis, s->frame, sizeof(double) * (size_t)p * (size_t)d);
  orthonormalise(ws, p, d, basis);
  set_covariance(ws, s, m);
  double longest = 0;
  for (ptrdiff_t j = 0; j < d; j++) {
    double *step = steps + j * p;
    double *last = s->last_step + j * p;
    double *axis = s->frame + j * p;
    project_out(p, d, basis, step);
    const double error = (p - d) * s->covariance[j + j * d];
    const double length = dot(p, step, step);
    const double before = dot(p, last, last);
    if (before > 0) {
      const double kept = dot(p, step, last) / before;
      s->damping[j] = fmin(s->damping[j] / fmax(1 - kept, 1 / most_growth),
                           s->most_damping);
    }
    memcpy(last, step, sizeof(double) * (size_t)p);
    s->error[j] = error > 0 ? fmin(error, LARGEST_ERROR) : s->error[j];
    s->taken[j] =
        s->damping[j] * fmin(1, sqrt(LARGEST_ERROR / fmax(error, length)));
    longest = fmax(longest, s->damping[j] * s->damping[j] * length /
                                (error + SMALLEST_ERROR));
    for (int i = 0; i < p; i++) {
      axis[i] -= s->taken[j] * step[i];
    }
    normalise(p, axis);
  }
  return longest;
}
