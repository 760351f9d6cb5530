/* Multi-index projection pursuit (Blanchard et al. 2006). The first extra
 * output counts the functions whose signal-to-noise ratio exceeds the
 * threshold. */
#include "methods/test_functions.h"

/* Takes a step, and weights each new direction by its squared signal-to-noise
 * ratio. Returns how many pass the threshold. */
static int weigh_step(const workspace *ws, test_pool *pool, int d,
                      double threshold, double *weights) {
  measure_pool(ws, pool, true);
  advance_pool(pool, weights);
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

void fit_mipp(workspace *ws, const method_input *in, method_output *out) {
  const int p = in->p;
  test_pool pool = open_pool(ws, in, 0);
  double *weights = TAKE(ws, double, pool.count);
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  adapted_directions(ws, p, in->d, adopt_start(in, out), 2, 0, pool.count,
                     pool.directions);
  for (; out->iterations < in->max_iter; out->iterations++) {
    /* The subspace of the last step but one shows whether it has settled. */
    if (out->iterations < in->max_iter - 2) {
      measure_pool(ws, &pool, false);
      advance_pool(&pool, NULL);
      continue;
    }
    out->extra[0] = weigh_step(ws, &pool, in->d, in->threshold, weights);
    weighted_scatter(ws, p, pool.count, pool.directions, weights, scatter);
    adopt_leading(ws, p, in->d, scatter, out);
  }
}
