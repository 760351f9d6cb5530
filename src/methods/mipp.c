/* Multi-index projection pursuit (Blanchard et al. 2006). The first extra
 * output counts the functions whose signal-to-noise ratio exceeds the
 * threshold. */
#include "methods/test_functions.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "simd/kernels.h"

/* A pursuit that still wanders after its first steps is chaotic, and ends where
 * rounding sends it. Its steadiness is the product of a power of its last
 * steps' cosines. In simulations at p = 5 and 10, weighting by that cut the
 * effect of rounding a hundredfold. */
enum { FREE_STEPS = 5, WATCHED_STEPS = 5, COSINE_POWER = 8 };

/* As a share of (p - d) / n, the order of the squared sampling error. */
static const double NEGLIGIBLE_SHIFT = 0.2;

static void damp_wanderers(const test_pool *pool, const double *before,
                           double *steadiness) {
  const ptrdiff_t p = pool->p;
  for (ptrdiff_t l = 0; l < pool->count; l++) {
    steadiness[l] *=
        pow(dot(p, before + l * p, pool->directions + l * p), COSINE_POWER);
  }
}

/* Replaces the length of each last step by its squared signal-to-noise ratio.
 * Returns how many pass the threshold. */
static int weigh_step(const test_pool *pool, int d, double threshold,
                      double *weights) {
  const double least = threshold * threshold;
  int kept = 0;
  for (int l = 0; l < pool->count; l++) {
    const double signal = weights[l] * weights[l];
    const double noise = (pool->energy[l] - signal) / (double)pool->n;
    weights[l] = noise > 0 ? signal / noise : 0;
    kept += weights[l] > least;
  }
  for (int l = 0; l < pool->count && kept >= d; l++) {
    weights[l] = weights[l] > least ? weights[l] : 0;
  }
  return kept;
}

/* Together the wanderers can find a faint signal, so the steady pursuits'
 * subspace is taken only if it is all but the same. */
static void prefer_steady(workspace *ws, const method_input *in,
                          double *scatter, method_output *out) {
  const size_t bytes = sizeof(double) * (size_t)in->p * (size_t)in->d;
  method_output steady = {.basis = TAKE(ws, double, (ptrdiff_t)in->p * in->d),
                          .values = TAKE(ws, double, in->p)};
  memcpy(steady.basis, out->basis, bytes);
  adopt_leading(ws, in->p, in->d, scatter, &steady);
  if (steady.movement < NEGLIGIBLE_SHIFT * (in->p - in->d) / (double)in->n) {
    memcpy(out->basis, steady.basis, bytes);
  }
}

void fit_mipp(workspace *ws, const method_input *in, method_output *out) {
  const int p = in->p;
  test_pool pool = open_pool(ws, in, 0);
  double *weights = TAKE(ws, double, pool.count);
  double *steadiness = filled(ws, pool.count, 1);
  const ptrdiff_t cells = (ptrdiff_t)pool.count * p;
  double *before = TAKE(ws, double, cells);
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  adapted_directions(ws, p, in->d, adopt_start(in, out), 2, 0, pool.count,
                     pool.directions);
  for (; out->iterations < in->max_iter; out->iterations++) {
    const int left = in->max_iter - out->iterations;
    /* The subspace of the last step but one shows whether it has settled. */
    const bool weighed = left <= 2;
    memcpy(before, pool.directions, sizeof(double) * (size_t)cells);
    measure_pool(ws, &pool, weighed);
    advance_pool(&pool, weights);
    if (out->iterations >= FREE_STEPS && left <= WATCHED_STEPS) {
      damp_wanderers(&pool, before, steadiness);
    }
    if (weighed) {
      out->extra[0] = weigh_step(&pool, in->d, in->threshold, weights);
      weighted_scatter(ws, p, pool.count, pool.directions, weights, scatter);
      adopt_leading(ws, p, in->d, scatter, out);
    }
  }
  if (in->max_iter > FREE_STEPS) {
    simd->times_d(pool.count, weights, steadiness, weights);
    weighted_scatter(ws, p, pool.count, pool.directions, weights, scatter);
    prefer_steady(ws, in, scatter, out);
  }
}
