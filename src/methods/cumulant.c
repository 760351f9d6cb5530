/* Joint low-rank approximation of the fourth-order cumulant matrices. */
#include <math.h>

#include "methods/low_rank.h"
#include "simd/kernels.h"

static double *fourth_moment_sums(workspace *ws, const method_input *in) {
  const ptrdiff_t count = pair_count(in->p);
  double *sums = TAKE(ws, double, count *count);
  double *pairs = TAKE(ws, double, PAIR_ROWS *count);
  for (ptrdiff_t first = 0; first < in->n; first += PAIR_ROWS) {
    const ptrdiff_t rows = pair_products(in, first, pairs);
    simd->add_cross_d(count, count, rows, pairs, rows, pairs, rows, sums,
                      count);
    poll_interrupt();
  }
  return sums;
}

/* With k < l the matrix stands for (l, k) as well, hence the weight. */
static void cumulant_matrix(const method_input *in, const double *sums,
                            ptrdiff_t k, ptrdiff_t l, double *matrix) {
  const double weight = k == l ? 1 : sqrt(2);
  for (ptrdiff_t j = 0; j < in->p; j++) {
    for (ptrdiff_t i = 0; i < in->p; i++) {
      const int gaussian =
          (i == j && k == l) + (i == k && j == l) + (i == l && j == k);
      matrix[i + j * in->p] =
          weight * (sums[pair_index(i, j)] / (double)in->n - gaussian);
    }
  }
}

void fit_cumulant(workspace *ws, const method_input *in, method_output *out) {
  const ptrdiff_t p = in->p;
  const ptrdiff_t count = pair_count(p);
  const double *sums = fourth_moment_sums(ws, in);
  double *matrices = TAKE(ws, double, count *p *p);
  for (ptrdiff_t l = 0; l < p; l++) {
    for (ptrdiff_t k = 0; k <= l; k++) {
      const ptrdiff_t pair = pair_index(k, l);
      cumulant_matrix(in, sums + pair * count, k, l, matrices + pair * p * p);
    }
  }
  const int warm = adopt_start(in, out) != NULL;
  joint_low_rank(ws, in, count, matrices, warm, out);
}
