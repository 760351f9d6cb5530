#include "ffi.h"

#include <math.h>

#include "core/linalg.h"
#include "kinds/atoms.h"
#include "kinds/order.h"
#include "kinds/quantiles.h"

enum { SKEWNESS, KURTOSIS, DISCRETE, VALLEY, ASYMMETRY, ASYMMETRY_Z, MEASURES };

/* A sample can lack a rare value, and then has no shape. */
static void standard_moments(const double *u, const double *weights, int n,
                             double *skewness, double *kurtosis) {
  const double mean = dot(n, u, weights) / n;
  double second = 0;
  double third = 0;
  double fourth = 0;
  for (int i = 0; i < n; i++) {
    const double x = u[i] - mean;
    const double square = weights[i] * x * x;
    second += square;
    third += square * x;
    fourth += square * x * x;
  }
  const int varies = second > 1e-20 * n;
  *skewness = varies ? third / second / sqrt(second / n) : NA_REAL;
  *kurtosis = varies ? n * fourth / second / second - 3 : NA_REAL;
}

SEXP ffi_measure_shapes(SEXP y, SEXP scores, SEXP weights, SEXP size) {
  workspace ws = workspace_open(1);
  const int n = Rf_nrows(scores);
  const int d = Rf_ncols(scores);
  const char *names[] = {"skewness",  "excess_kurtosis", "discrete", "valley",
                         "asymmetry", "asymmetry_z",     ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *out[MEASURES];
  for (int k = 0; k < MEASURES; k++) {
    out[k] = new_vector_in(result, k, d);
  }
  for (ptrdiff_t j = 0; j < d; j++) {
    const workspace_mark mark = ws.top;
    const double *u = REAL_RO(scores) + j * n;
    const int *order = rising_order(&ws, u, n);
    const quantiles q = {even_quantiles(&ws, u, REAL_RO(weights), order, n), n,
                         Rf_asReal(size)};
    standard_moments(u, REAL_RO(weights), n, out[SKEWNESS] + j,
                     out[KURTOSIS] + j);
    out[DISCRETE][j] = is_discrete(&ws, REAL_RO(y), n, Rf_ncols(y), u, order);
    out[VALLEY][j] = valley_ratio(&ws, &q);
    const asymmetry tails = tail_asymmetry(&q);
    out[ASYMMETRY][j] = tails.share;
    out[ASYMMETRY_Z][j] = tails.z;
    workspace_release(&ws, mark);
    poll_interrupt();
  }
  UNPROTECT(1);
  return result;
}
