#include "inference/rivals.h"

#include "search/marginal.h"
#include "simd/kernels.h"

double row_log_ratios(workspace *ws, const float *u, ptrdiff_t n,
                      double *log_ratios) {
  const workspace_mark mark = ws->top;
  const selection_penalty none = penalty_for(n, 1);
  const double edge = node_position(NODES - 1);
  float counts[NODES];
  float table[NODES];
  float *values = new_rows(ws, n, 1).x;
  const double off_grid = bin_values(u, n, counts);
  const double evidence = judge_counts(counts, &none, table).evidence;
  simd->interpolate(n, u, CENTRE_NODE, table, values);
  for (ptrdiff_t i = 0; i < n; i++) {
    const double beyond = (double)u[i] * u[i] - edge * edge;
    log_ratios[i] =
        beyond < 0 ? values[i] : table[u[i] < 0 ? 0 : NODES - 1] + beyond / 4;
  }
  workspace_release(ws, mark);
  return evidence + off_grid;
}
