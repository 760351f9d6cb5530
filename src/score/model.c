#include "score/model.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/nonnegative.h"
#include "core/products.h"
#include "score/mixture.h"
#include "score/profile.h"
#include "search/dependence.h"
#include "simd/kernels.h"

/* Each pair of many axes is tested for dependence on this many rows. */
enum { ROWS_FOR_GROUPS = 1000 };

/* Rows taken in proportion to their weights, so that none needs one. */
static rows fair_rows(workspace *ws, const sample *s) {
  if (s->size == (double)s->u.n) {
    return s->u;
  }
  float heaviest = 0;
  for (ptrdiff_t i = 0; i < s->u.n; i++) {
    heaviest = fmaxf(heaviest, s->weights[i]);
  }
  const double count = fmax((double)s->u.n / heaviest, s->size / 2);
  const rows fair = new_rows(ws, (ptrdiff_t)count, s->u.p);
  ptrdiff_t from = 0;
  double reached = s->weights[0];
  for (ptrdiff_t i = 0; i < fair.n; i++) {
    const double mark = ((double)i + 0.5) * (double)s->u.n / (double)fair.n;
    while (reached < mark && from + 1 < s->u.n) {
      reached += s->weights[++from];
    }
    for (int j = 0; j < fair.p; j++) {
      column_of(&fair, j)[i] = column_of(&s->u, j)[from];
    }
  }
  return fair;
}

/* The evidence above which two axes get a joint term. */
static const double DEPENDENT_NATS = 4;

/* Labels the axes so that dependent ones share a label. */
static int *dependent_groups(workspace *ws, const rows *u) {
  const int d = u->p;
  /* Many pairs need more, or chance would link them all. */
  const double enough = DEPENDENT_NATS + 2 * log(fmax(d / (double)FEW_AXES, 1));
  int *group = TAKE(ws, int, d);
  for (int j = 0; j < d; j++) {
    group[j] = j;
  }
  const selection_penalty none = penalty_for(u->n, 1);
  for (int a = 0; a < d && d > 1; a++) {
    const workspace_mark mark = ws->top;
    const rows axis = {column_of(u, a), u->n, u->stride, 1};
    const features f = features_of(ws, &axis);
    const rows scratch = new_rows(ws, u->n, 4);
    for (int b = 0; b < d; b++) {
      const int label = group[b];
      verdict v = {0, 0, 0};
      if (label != group[a]) {
        add_dependence(&f, column_of(u, b), &none, &v, scratch.x,
                       column_of(&scratch, 1));
      }
      for (int j = 0; j < d && v.evidence > enough; j++) {
        group[j] = group[j] == label ? group[a] : group[j];
      }
    }
    workspace_release(ws, mark);
  }
  return group;
}

/* Mixtures on one of many axes are fitted to its histogram in the `fair` rows.
 */
static void add_terms_on(workspace *ws, const sample *s, const rows *fair,
                         const int *axes, int k, bool with_mixtures,
                         score_model *model) {
  const sample part = sample_on(ws, s, axes, k);
  const int first = model->count;
  model->terms[first] = fit_profile(ws, &part);
  model->count += model->terms[first].pieces > 0;
  if (with_mixtures && k <= MAX_MIXTURE_AXES) {
    const sample fitted =
        k == 1 && s->u.p > FEW_AXES
            ? binned_sample(ws, column_of(fair, axes[0]), fair->n, &part)
            : part;
    model->count += fit_mixtures(ws, &fitted, model->terms + model->count);
  }
  for (int t = first; t < model->count; t++) {
    memcpy(model->terms[t].axes, axes, sizeof(int) * (size_t)k);
  }
  poll_interrupt();
}

/* Terms on each axis, on each dependent group, and a radial one on them all. */
static void propose_terms(workspace *ws, const sample *s, bool mixtures,
                          score_model *model) {
  const int d = s->u.p;
  const rows fair = fair_rows(ws, s);
  const rows few =
      d > FEW_AXES ? thinned_rows(ws, &fair, ROWS_FOR_GROUPS) : fair;
  const int *group = dependent_groups(ws, &few);
  int *axes = TAKE(ws, int, d);
  bool spanned = d == 1;
  for (int label = 0; label < d; label++) {
    add_terms_on(ws, s, &fair, &label, 1, mixtures, model);
    int k = 0;
    for (int j = 0; j < d; j++) {
      axes[k] = j;
      k += group[j] == label;
    }
    if (k > 1) {
      add_terms_on(ws, s, &fair, axes, k, mixtures, model);
      spanned = spanned || k == d;
    }
  }
  for (int j = 0; j < d; j++) {
    axes[j] = j;
  }
  if (!spanned) {
    add_terms_on(ws, s, &fair, axes, d, false, model);
  }
}

static field evaluated(workspace *ws, const term *t, const sample *s) {
  field out = new_field(ws, s->u.n, t->k);
  const workspace_mark mark = ws->top;
  const sample part = sample_on(ws, s, t->axes, t->k);
  (t->kind == MIXTURE ? evaluate_mixture : evaluate_profile)(ws, t, &part,
                                                             &out);
  workspace_release(ws, mark);
  return out;
}

/* Where an axis comes in a term, or -1. */
static int place_in(const term *t, int axis) {
  for (int j = 0; j < t->k; j++) {
    if (t->axes[j] == axis) {
      return j;
    }
  }
  return -1;
}

/* A profile's lasso has already taken off part of its optimism, while the
 * formula for a mixture leaves out the overlap of its components. */
static double optimism_factor(const term *t) {
  return t->kind == MIXTURE ? 1.8 : 0.5;
}

/* The columns (u, 1), and the inverse of their weighted cross-products. */
typedef struct {
  rows values;
  double *inverse;
} linear_part;

static linear_part linear_part_of(workspace *ws, const sample *s) {
  const int d = s->u.p;
  const linear_part part = {new_rows(ws, s->u.n, d + 1),
                            TAKE(ws, double, (ptrdiff_t)(d + 1) * (d + 1))};
  memcpy(part.values.x, s->u.x, sizeof(float) * (size_t)(s->u.stride * d));
  for (ptrdiff_t i = 0; i < s->u.n; i++) {
    column_of(&part.values, d)[i] = 1;
  }
  double *gram = weighted_products(ws, s, &part.values, &part.values);
  for (ptrdiff_t j = 0; j <= d; j++) {
    gram[j * (d + 2)] += 1e-12;
  }
  set_identity(d + 1, part.inverse);
  solve(ws, d + 1, d + 1, gram, part.inverse);
  return part;
}

/* The share of a term's optimism that is added to its diagonal entry. */
static const double OPTIMISM_RIDGE = 0.3;

/* Score matching over the terms, each less its optimism. Axes are
 * weighed apart, so that a strong one's noise does not swamp a weak one. */
static void weigh_axis(workspace *ws, const sample *s, const linear_part *lines,
                       field *fields, int axis, score_model *model) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t free = model->d + 1;
  int count = 0;
  int *used = TAKE(ws, int, model->count);
  for (int t = 0; t < model->count; t++) {
    used[count] = t;
    count += place_in(model->terms + t, axis) >= 0;
  }
  const rows values = new_rows(ws, s->u.n, count);
  for (int a = 0; a < count; a++) {
    const term *t = model->terms + used[a];
    const int j = place_in(t, axis);
    if (t->k == 1) {
      fields[used[a]] = evaluated(ws, t, s);
    }
    memcpy(column_of(&values, a), column_of(&fields[used[a]].values, j),
           sizeof(float) * (size_t)s->u.n);
  }
  const double *shared = weighted_products(ws, s, &lines->values, &values);
  double *linear = TAKE(ws, double, free *count);
  product(free, count, free, lines->inverse, shared, linear);
  double *gram = weighted_products(ws, s, &values, &values);
  double *slopes = TAKE(ws, double, count);
  double *w = TAKE(ws, double, count);
  for (ptrdiff_t b = 0; b < count; b++) {
    const term *t = model->terms + used[b];
    const int j = place_in(t, axis);
    for (ptrdiff_t a = 0; a < count; a++) {
      gram[a + b * count] -= dot(free, shared + a * free, linear + b * free);
    }
    gram[b + b * count] =
        gram[b + b * count] * (1 + 1e-4) + OPTIMISM_RIDGE * t->optimism[j];
    slopes[b] = fields[used[b]].slope[j + j * t->k] - linear[axis + b * free] -
                optimism_factor(t) * t->optimism[j];
  }
  nonnegative_weights(ws, count, gram, slopes, w);
  for (int a = 0; a < count; a++) {
    term *t = model->terms + used[a];
    t->weights[place_in(t, axis)] = w[a];
  }
  product(free, 1, count, linear, w, model->linear + axis * free);
  workspace_release(ws, mark);
}

score_model fit_model(workspace *ws, const sample *s, bool mixtures) {
  const int d = s->u.p;
  score_model model = {TAKE(ws, term, (ptrdiff_t)(1 + MIXTURE_RUNGS) * 2 * d),
                       0, d, TAKE(ws, double, (ptrdiff_t)(d + 1) * d)};
  propose_terms(ws, s, mixtures, &model);
  const workspace_mark mark = ws->top;
  /* Terms on one axis are evaluated in its turn, which saves memory. */
  field *fields = TAKE(ws, field, model.count);
  for (int t = 0; t < model.count; t++) {
    if (model.terms[t].k > 1) {
      fields[t] = evaluated(ws, model.terms + t, s);
    }
  }
  const linear_part lines = linear_part_of(ws, s);
  for (int axis = 0; axis < d; axis++) {
    weigh_axis(ws, s, &lines, fields, axis, &model);
  }
  workspace_release(ws, mark);
  const int proposed = model.count;
  model.count = 0;
  for (int t = 0; t < proposed; t++) {
    const term kept = model.terms[t];
    model.terms[model.count] = kept;
    model.count += dot(kept.k, kept.weights, kept.weights) > 0;
  }
  return model;
}

field evaluate_model(workspace *ws, const score_model *model, const sample *s) {
  const int d = model->d;
  const ptrdiff_t n = s->u.n;
  const field h = new_field(ws, n, d);
  for (int l = 0; l < d; l++) {
    const double *linear = model->linear + (ptrdiff_t)l * (d + 1);
    for (ptrdiff_t i = 0; i < n; i++) {
      column_of(&h.values, l)[i] = (float)-linear[d];
    }
    for (int j = 0; j < d; j++) {
      h.slope[j + l * d] = -linear[j];
    }
  }
  const rows slopes = rows_from(ws, h.slope, d, d);
  simd->multiply_f(n, d, d, s->u.x, s->u.stride, slopes.x, 1, slopes.stride,
                   h.values.x, h.values.stride, true);
  for (const term *t = model->terms; t < model->terms + model->count; t++) {
    const workspace_mark mark = ws->top;
    const field part = evaluated(ws, t, s);
    for (int l = 0; l < t->k; l++) {
      add_scaled(n, (float)t->weights[l], column_of(&part.values, l),
                 column_of(&h.values, t->axes[l]));
      for (int j = 0; j < t->k; j++) {
        h.slope[t->axes[j] + t->axes[l] * d] +=
            t->weights[l] * part.slope[j + l * t->k];
      }
    }
    workspace_release(ws, mark);
  }
  return h;
}

void model_jacobians(workspace *ws, const score_model *model, const sample *s,
                     bool diagonal, double *jacobians) {
  const ptrdiff_t d = model->d;
  const ptrdiff_t n = s->u.n;
  const ptrdiff_t across = diagonal ? 0 : d;
  for (ptrdiff_t l = 0; l < d; l++) {
    for (ptrdiff_t j = 0; j < d; j++) {
      for (ptrdiff_t i = 0; i < n && (j == l || !diagonal); i++) {
        jacobians[i + (j + across * l) * n] = -model->linear[j + l * (d + 1)];
      }
    }
  }
  for (const term *t = model->terms; t < model->terms + model->count; t++) {
    const workspace_mark mark = ws->top;
    const sample part = sample_on(ws, s, t->axes, t->k);
    const rows own = (t->kind == MIXTURE ? mixture_jacobians
                                         : profile_jacobians)(ws, t, &part.u);
    for (int l = 0; l < t->k; l++) {
      for (int j = 0; j < t->k; j++) {
        const float *from = column_of(&own, j + t->k * l);
        double *to = jacobians + (t->axes[j] + across * t->axes[l]) * n;
        for (ptrdiff_t i = 0; i < n && (j == l || !diagonal); i++) {
          to[i] += t->weights[l] * from[i];
        }
      }
    }
    workspace_release(ws, mark);
  }
}

double *model_optimism(workspace *ws, const score_model *model) {
  double *optimism = TAKE(ws, double, model->d);
  for (const term *t = model->terms; t < model->terms + model->count; t++) {
    for (int j = 0; j < t->k; j++) {
      optimism[t->axes[j]] += t->weights[j] * t->optimism[j];
    }
  }
  return optimism;
}
