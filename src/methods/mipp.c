#include "methods/mipp.h"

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

int fit_mipp(workspace *ws, const method_input *in, int size, double threshold,
             method_output *out) {
  const int p = in->p;
  test_pool pool = open_pool(ws, in, size, 0);
  double *weights = TAKE(ws, double, pool.count);
  double *scatter = TAKE(ws, double, (ptrdiff_t)p *p);
  adapted_directions(ws, p, in->d, adopt_start(in, out), 2, 0, pool.count,
                     pool.directions);
  int status = 0;
  for (; out->iterations < in->max_iter && !status; out->iterations++) {
    /* The subspace of the last step but one shows whether it has settled. */
    if (out->iterations < in->max_iter - 2) {
      measure_pool(ws, &pool, false);
      advance_pool(&pool, NULL);
      continue;
    }
    out->extra[0] = weigh_step(ws, &pool, in->d, threshold, weights);
    weighted_scatter(ws, p, pool.count, pool.directions, weights, scatter);
    status = adopt_leading(ws, p, in->d, scatter, out);
  }
  return status;
}
