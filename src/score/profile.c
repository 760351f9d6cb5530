/* Parameters: the atoms; then, for a radial term, the (k + 1) by k matrix that
 * takes (u, 1) to coordinates x in which the law is spherical. */
#include "score/profile.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "score/atoms.h"

enum { FLOATS_PER_ATOM = sizeof(atom) / sizeof(float), MOST_SHAPE_STEPS = 4 };

/* The share of a scoring step for the shape that is taken. */
static const double SHAPE_DAMPING = 0.6;

static ptrdiff_t profile_length(int k, int pieces) {
  return (ptrdiff_t)FLOATS_PER_ATOM * pieces + (k > 1 ? (k + 1) * k : 0);
}

/* Rows in polar form: unit vectors, radii and their reciprocals. */
typedef struct {
  rows unit;
  float *radius, *inverse;
} polar;

static polar polar_form(workspace *ws, const rows *u, const float *map) {
  const int k = u->p;
  const polar form = {new_rows(ws, u->n, k), TAKE(ws, float, u->stride),
                      TAKE(ws, float, u->stride)};
  const rows *x = &form.unit;
  for (int j = 0; j < k; j++) {
    for (ptrdiff_t i = 0; i < u->n; i++) {
      column_of(x, j)[i] = map[k + j * (k + 1)];
    }
  }
  simd->multiply_f(u->stride, k, k, u->x, u->stride, map, 1, k + 1, x->x,
                   x->stride, true);
  simd->to_polar(u->stride, k, x->x, form.radius, form.inverse);
  return form;
}

/* The sum of the atoms in column 0, and its derivative in column 1. */
static rows sum_atoms(workspace *ws, const float *atoms, int count,
                      const float *x, ptrdiff_t n) {
  const rows sum = new_rows(ws, n, 2);
  for (ptrdiff_t a = 0; a < count; a++) {
    atom piece;
    memcpy(&piece, atoms + a * FLOATS_PER_ATOM, sizeof piece);
    simd->add_atom(n, &piece, x, NULL, 0, sum.x, column_of(&sum, 1));
  }
  return sum;
}

/* One scoring step for the centre and shape of an elliptical law. An error e in
 * either widens an edge in the radius by about e, and the mean and covariance
 * leave e at n^(-1/2). */
static void make_spherical(workspace *ws, const sample *s, const polar *form,
                           const atom_sum *fit, float *map) {
  const int k = s->u.p;
  const ptrdiff_t n = s->u.n;
  const rows sum =
      sum_atoms(ws, &fit->atoms[0].shape, fit->count, form->radius, n);
  float *score = sum.x;
  float *moment = column_of(&sum, 1);
  simd->times_f(n, form->radius, s->weights, moment);
  const double linear = (k - mean_product(&sum, moment, score)) /
                        mean_product(&sum, moment, form->radius);
  add_scaled(n, (float)linear, form->radius, score);
  simd->times_f(n, score, form->radius, moment);
  const double *squares = weighted_products(ws, s, &sum, &sum);
  const rows moments = scaled_rows(ws, &form->unit, moment);
  const rows first = {score, n, sum.stride, 1};
  const double *drift = weighted_products(ws, s, &form->unit, &first);
  const double *stretch = weighted_products(ws, s, &form->unit, &moments);
  /* Shrunken weights understate the curvature, which is fit->information. */
  const double damping =
      SHAPE_DAMPING * fmin(1, squares[0] / (k + fit->information));
  double *old = TAKE(ws, double, k);
  for (int i = 0; i <= k; i++) {
    for (int j = 0; j < k; j++) {
      old[j] = map[i + j * (k + 1)];
    }
    for (ptrdiff_t j = 0; j < k; j++) {
      const double shape_step =
          (dot(k, old, stretch + j * k) - old[j]) * k * (k + 2) / squares[3];
      const double centre_step = i == k ? drift[j] * k / squares[0] : 0;
      map[i + j * (k + 1)] -= (float)(damping * (shape_step + centre_step));
    }
  }
}

static atom_sum fit_radial(workspace *ws, const sample *s, float *map) {
  const int k = s->u.p;
  for (int j = 0; j < k; j++) {
    map[j + j * (k + 1)] = 1;
  }
  /* Weights mark a densely sampled rim, whose shape takes more steps to settle.
   */
  const int most =
      s->size < (double)s->u.n ? 4 * MOST_SHAPE_STEPS : MOST_SHAPE_STEPS;
  double before = 0;
  for (int step = 0;; step++) {
    const workspace_mark mark = ws->top;
    const polar form = polar_form(ws, &s->u, map);
    const atom_sum fit = fit_atoms(ws, s, form.radius, form.inverse, k);
    const bool sharpening =
        step < most && fit.information > fmax(k, 1.05 * before);
    if (sharpening) {
      make_spherical(ws, s, &form, &fit, map);
    }
    workspace_release(ws, mark);
    if (!sharpening) {
      return fit;
    }
    before = fit.information;
  }
}

term fit_profile(workspace *ws, const sample *s) {
  const int k = s->u.p;
  const ptrdiff_t map_length = profile_length(k, 0);
  float *map = TAKE(ws, float, map_length);
  const atom_sum fit =
      k == 1 ? fit_atoms(ws, s, s->u.x, NULL, 1) : fit_radial(ws, s, map);
  const term t = new_term(ws, k == 1 ? RIDGE : RADIAL, k, fit.count,
                          profile_length(k, fit.count));
  memcpy(t.parameters, fit.atoms, sizeof(atom) * (size_t)fit.count);
  memcpy(t.parameters + t.length - map_length, map,
         sizeof(float) * (size_t)map_length);
  for (int j = 0; j < k; j++) {
    t.optimism[j] = fit.optimism / k;
  }
  return t;
}

/* In spherical coordinates the field is f(r) x / r, whose Jacobian is
 * (f / r) I + (f' - f / r) x x' / r^2. */
static void evaluate_radial(workspace *ws, const term *t, const sample *s,
                            field *out) {
  const int k = t->k;
  const ptrdiff_t n = s->u.n;
  const float *map = t->parameters + t->length - profile_length(k, 0);
  const polar form = polar_form(ws, &s->u, map);
  const rows sum = sum_atoms(ws, t->parameters, t->pieces, form.radius, n);
  const rows round = scaled_rows(ws, &form.unit, sum.x);
  simd->multiply_f(round.stride, k, k, round.x, round.stride, map, k + 1, 1,
                   out->values.x, out->values.stride, false);
  simd->times_f(n, sum.x, form.inverse, sum.x);
  add_scaled(n, -1, sum.x, column_of(&sum, 1));
  const rows bent = scaled_rows(ws, &form.unit, column_of(&sum, 1));
  double *jacobian = weighted_products(ws, s, &form.unit, &bent);
  double *linear = TAKE(ws, double, (ptrdiff_t)k *k);
  double *half = TAKE(ws, double, (ptrdiff_t)k *k);
  const double ratio = mean_product(&sum, sum.x, s->weights);
  for (ptrdiff_t j = 0; j < k; j++) {
    jacobian[j + j * k] += ratio;
    for (int i = 0; i < k; i++) {
      linear[i + j * k] = map[i + j * (k + 1)];
    }
  }
  product(k, k, k, linear, jacobian, half);
  tcross_product(k, k, k, half, linear, out->slope);
}

void evaluate_profile(workspace *ws, const term *t, const sample *s,
                      field *out) {
  const workspace_mark mark = ws->top;
  if (t->kind == RADIAL) {
    evaluate_radial(ws, t, s, out);
  } else {
    const rows sum = sum_atoms(ws, t->parameters, t->pieces, s->u.x, s->u.n);
    add_scaled(s->u.n, 1, sum.x, out->values.x);
    out->slope[0] = mean_product(&sum, column_of(&sum, 1), s->weights);
  }
  workspace_release(ws, mark);
}

/* A radial term's is M ((f' - f / r) e e' + f / r I) M', for the profile f, the
 * radius r, the unit vector e and the map M. */
rows profile_jacobians(workspace *ws, const term *t, const rows *u) {
  const int k = t->k;
  const ptrdiff_t n = u->n;
  if (t->kind == RIDGE) {
    const rows sum = sum_atoms(ws, t->parameters, t->pieces, u->x, n);
    return (rows){column_of(&sum, 1), n, sum.stride, 1};
  }
  const float *map = t->parameters + t->length - profile_length(k, 0);
  const polar form = polar_form(ws, u, map);
  const rows sum = sum_atoms(ws, t->parameters, t->pieces, form.radius, n);
  const rows outward = new_rows(ws, n, k);
  const rows jacobians = new_rows(ws, n, k * k);
  simd->multiply_f(u->stride, k, k, form.unit.x, u->stride, map, k + 1, 1,
                   outward.x, outward.stride, false);
  simd->times_f(n, sum.x, form.inverse, sum.x);
  add_scaled(n, -1, sum.x, column_of(&sum, 1));
  const rows bent = scaled_rows(ws, &outward, column_of(&sum, 1));
  for (int l = 0; l < k; l++) {
    for (int j = 0; j < k; j++) {
      float *entry = column_of(&jacobians, j + k * l);
      float metric = 0;
      for (int i = 0; i < k; i++) {
        metric += map[j + i * (k + 1)] * map[l + i * (k + 1)];
      }
      simd->times_f(n, column_of(&outward, j), column_of(&bent, l), entry);
      add_scaled(n, metric, sum.x, entry);
    }
  }
  return jacobians;
}
