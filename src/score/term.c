#include "score/term.h"

#include <stdbool.h>
#include <string.h>

#include "core/linalg.h"
#include "search/marginal.h"
#include "simd/kernels.h"

term new_term(workspace *ws, term_kind kind, int k, int pieces,
              ptrdiff_t length) {

  return (term){kind,
                k,
                pieces,
                TAKE(ws, int, k),
                TAKE(ws, float, length),
                length,
                TAKE(ws, double, k),
                TAKE(ws, double, k)};
}

field new_field(workspace *ws, ptrdiff_t n, int k) {
  return (field){new_rows(ws, n, k), TAKE(ws, double, (ptrdiff_t)k *k)};
}

sample sample_of(workspace *ws, const rows *u, const double *weights,
                 const double *error_variance) {
  float *scaled = TAKE(ws, float, u->stride);
  const double n = (double)u->n;
  double total = 0;
  for (ptrdiff_t i = 0; i < u->n; i++) {
    total += weights ? weights[i] : 1;
  }
  for (ptrdiff_t i = 0; i < u->n; i++) {
    scaled[i] = weights ? (float)(weights[i] * n / total) : 1;
  }
  const double size = weights ? total * total / dot(u->n, weights, weights) : n;
  return (sample){*u, scaled, size, error_variance};
}

sample binned_sample(workspace *ws, const float *u, ptrdiff_t n,
                     const sample *like) {
  const rows nodes = new_rows(ws, NODES, 1);
  float *weights = TAKE(ws, float, nodes.stride);
  bin_values(u, n, weights);
  for (int node = 0; node < NODES; node++) {
    nodes.x[node] = (float)node_position(node);
    weights[node] *= NODES / (float)n;
  }
  return (sample){nodes, weights, like->size, like->error_variance};
}

sample sample_on(workspace *ws, const sample *s, const int *axes, int k) {
  bool adjacent = true;
  double *error_variance = TAKE(ws, double, k);
  for (int j = 0; j < k; j++) {
    adjacent = adjacent && axes[j] == axes[0] + j;
    error_variance[j] = s->error_variance[axes[j]];
  }
  const rows u = adjacent
                     ? (rows){column_of(&s->u, axes[0]), s->u.n, s->u.stride, k}
                     : new_rows(ws, s->u.n, k);
  for (int j = 0; j < k && !adjacent; j++) {
    memcpy(column_of(&u, j), column_of(&s->u, axes[j]),
           sizeof(float) * (size_t)u.n);
  }
  return (sample){u, s->weights, s->size, error_variance};
}

rows scaled_rows(workspace *ws, const rows *x, const float *factor) {
  const rows scaled = new_rows(ws, x->n, x->p);
  for (int j = 0; j < x->p; j++) {
    simd->times_f(x->stride, factor, column_of(x, j), column_of(&scaled, j));
  }
  return scaled;
}

double *weighted_products(workspace *ws, const sample *s, const rows *a,
                          const rows *b) {
  const rows weighted =
      s->size == (double)s->u.n ? *b : scaled_rows(ws, b, s->weights);
  return mean_products(ws, a, &weighted);
}
