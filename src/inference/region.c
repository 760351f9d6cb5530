#include "inference/region.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"

static const double RIGHT_ANGLE = 1.57079632679489661923;

/* Eigenvalues under this share of the trace are rounding. */
static const double LEAST_EIGENVALUE = 1e-15;

/* An edge is bracketed to within this ratio, by steps of at least the next. */
static const double EDGE_RATIO = 1.04;
static const double FIRST_LEAP = 1.16;
static const double LEAST_ANGLE = 1e-9;

static double *copy_of(workspace *ws, ptrdiff_t count, const double *values) {
  return memcpy(TAKE(ws, double, count), values,
                sizeof(double) * (size_t)count);
}

/* The right singular vectors of `a` (m by d) go to `axes`. Returns a axes,
 * whose column lengths give small singular values to full accuracy. */
static double *on_singular_axes(workspace *ws, int m, int d, const double *a,
                                double *axes) {
  double *turned = TAKE(ws, double, (ptrdiff_t)m *d);
  cross_product(d, d, m, a, a, axes);
  check_status(symmetric_eigen(ws, d, axes, TAKE(ws, double, d)),
               "the principal angles");
  product(m, d, d, a, axes, turned);
  return turned;
}

/* Once `other` is turned to face the basis, its part outside is U sin(angles)
 * V', and the tilt is U angles V'. */
void tilt_between(workspace *ws, const chart *at, const double *other,
                  double *tilt) {
  const workspace_mark mark = ws->top;
  const int p = at->p;
  const int d = at->d;
  const int q = p - d;
  double *turn = TAKE(ws, double, (ptrdiff_t)d *d);
  double *facing = TAKE(ws, double, (ptrdiff_t)p *d);
  double *axes = TAKE(ws, double, (ptrdiff_t)d *d);
  double *inside = TAKE(ws, double, (ptrdiff_t)d *d);
  cross_product(d, d, p, other, at->basis, turn);
  check_status(orthonormalise(ws, d, d, turn), "the principal angles");
  product(p, d, d, other, turn, facing);
  cross_product(q, d, p, at->rest, facing, tilt);
  double *outside = on_singular_axes(ws, q, d, tilt, axes);
  cross_product(d, d, p, at->basis, facing, turn);
  product(d, d, d, turn, axes, inside);
  for (ptrdiff_t k = 0; k < d; k++) {
    const double sine = normalise(q, outside + k * q);
    scale_values(q, atan2(sine, normalise(d, inside + k * d)), outside + k * q);
  }
  tcross_product(q, d, d, outside, axes, tilt);
  workspace_release(ws, mark);
}

void apply_tilt(workspace *ws, const chart *at, const double *tilt,
                double *moved) {
  const workspace_mark mark = ws->top;
  const int p = at->p;
  const int d = at->d;
  const int q = p - d;
  double *axes = TAKE(ws, double, (ptrdiff_t)d *d);
  double *turned = TAKE(ws, double, (ptrdiff_t)p *d);
  double *outward = TAKE(ws, double, p);
  double *steps = on_singular_axes(ws, q, d, tilt, axes);
  product(p, d, d, at->basis, axes, turned);
  for (ptrdiff_t k = 0; k < d; k++) {
    const double angle = normalise(q, steps + k * q);
    product(p, 1, q, at->rest, steps + k * q, outward);
    scale_values(p, cos(angle), turned + k * p);
    add_multiple(p, sin(angle), outward, turned + k * p);
  }
  tcross_product(p, d, d, turned, axes, moved);
  workspace_release(ws, mark);
}

static double *precision_of(workspace *ws, int n, const double *covariance) {
  double *precision = copy_of(ws, (ptrdiff_t)n * n, covariance);
  double trace = 0;
  for (ptrdiff_t j = 0; j < n; j++) {
    trace += covariance[j + j * n];
  }
  check_status(symmetric_power(ws, n, precision, -1,
                               fmax(LEAST_EIGENVALUE * trace, 1e-150)),
               "the region's shape");
  return precision;
}

void ellipsoid_sizes(workspace *ws, int q, int d, const double *across,
                     const double *within, int count, const double *tilts,
                     double *sizes) {
  const ptrdiff_t length = (ptrdiff_t)q * d;
  const double *left = precision_of(ws, q, across);
  const double *right = precision_of(ws, d, within);
  double *from_left = TAKE(ws, double, length);
  double *from_right = TAKE(ws, double, length);
  for (ptrdiff_t i = 0; i < count; i++) {
    product(q, d, q, left, tilts + i * length, from_left);
    product(q, d, d, tilts + i * length, right, from_right);
    sizes[i] = dot(length, from_left, from_right);
  }
}

double edge_along(workspace *ws, const chart *at, const double *ray,
                  double guess, membership *holds, void *region) {
  const ptrdiff_t length = (ptrdiff_t)(at->p - at->d) * at->d;
  double *moved = TAKE(ws, double, (ptrdiff_t)at->p * at->d);
  double inside = 0;
  double outside = INFINITY;
  double angle = fmin(guess, RIGHT_ANGLE);
  while (inside < RIGHT_ANGLE && outside > EDGE_RATIO * inside &&
         outside > LEAST_ANGLE) {
    double *tilt = copy_of(ws, length, ray);
    scale_values(length, angle, tilt);
    apply_tilt(ws, at, tilt, moved);
    if (holds(region, moved)) {
      inside = angle;
    } else {
      outside = angle;
    }
    /* Steps lengthen with the distance from the guess until the edge is
     * passed. */
    const double leap = FIRST_LEAP * fmax(angle / guess, guess / angle);
    angle = inside == 0
                ? angle / leap
                : fmin(fmin(angle * leap, sqrt(inside * outside)), RIGHT_ANGLE);
  }
  return fmin(sqrt(inside * outside), RIGHT_ANGLE);
}
