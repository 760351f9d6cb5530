#include "outliers/spread.h"

#include <R_ext/Utils.h>
#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "search/marginal.h"
#include "search/rows.h"

/* 13 standard deviations of a Gaussian column. */
static const double MOST_STEPS = 20;

/* Reorders x. */
static double median_of(double *x, int n) {
  Rf_rPsort(x, n, n / 2);
  if (n % 2 == 1) {
    return x[n / 2];
  }
  double below = x[0];
  for (int i = 1; i < n / 2; i++) {
    below = x[i] > below ? x[i] : below;
  }
  return below / 2 + x[n / 2] / 2;
}

/* Standardises u, which must vary. */
static void add_shape(workspace *ws, double *u, int n, spread *result) {
  double mean = 0;
  for (int i = 0; i < n; i++) {
    mean += u[i] / n;
  }
  for (int i = 0; i < n; i++) {
    u[i] -= mean;
  }
  const double factor = sqrt(n / dot(n, u, u));
  for (int i = 0; i < n; i++) {
    u[i] *= factor;
    result->skewness += u[i] * u[i] * u[i] / n;
  }
  const selection_penalty none = penalty_for(n, 1);
  const rows column = rows_from(ws, u, n, 1);
  result->negentropy =
      fmax(judge_marginal(column.x, &none, NULL).evidence, 0) / n;
}

spread column_spread(workspace *ws, const double *x, int n) {
  const workspace_mark mark = ws->top;
  double *u = TAKE(ws, double, n);
  memcpy(u, x, sizeof(double) * (size_t)n);
  spread result = {.median = median_of(u, n)};
  int others = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] != result.median) {
      u[others++] = fabs(x[i] - result.median);
    }
  }
  result.tied = 1 - (double)others / n;
  if (others > 0) {
    result.step = median_of(u, others);
    double sum = 0;
    for (int i = 0; i < n; i++) {
      const double steps = (x[i] - result.median) / result.step;
      u[i] = fabs(steps) < MOST_STEPS ? steps : copysign(MOST_STEPS, steps);
      sum += fabs(u[i]);
    }
    result.scale = result.step * (sum / n * sqrt(M_PI / 2));
    add_shape(ws, u, n, &result);
  }
  workspace_release(ws, mark);
  return result;
}
