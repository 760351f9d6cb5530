#include "sparse/pair_screen.h"

#include <string.h>

#include "core/threads.h"
#include "simd/kernels.h"

enum { BLOCK = 48, CHUNK_ROWS = 512 };

/* Sums for a block of leads a against a block of partners b. */
typedef struct {
  double a_powers[3 * BLOCK * CHUNK_ROWS], b_powers[BLOCK * CHUNK_ROWS];
  /* sums[k][j][m][i] is that of a_i^(m + 1) b_j^(k + 1). */
  double sums[3][BLOCK][3][BLOCK];
} block_sums;

typedef struct {
  const pair_screen *screen;
  const double *third, *fourth; /* each column's cumulants */
  block_sums *scratch;
} screen_job;

static ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

/* The sum of squared cumulants of one order for a and the standardised residual
 * of b on a. Entry k of `cumulants` has b in k places, and is overwritten. */
static double squared_cumulants(int order, double *cumulants, double rho) {
  double sum = cumulants[0] * cumulants[0];
  double weight = 1;
  for (int k = 1; k <= order; k++) {
    for (int m = order; m >= k; m--) {
      cumulants[m] -= rho * cumulants[m - 1];
    }
    weight *= (order - k + 1) / (k * (1 - rho * rho));
    sum += weight * cumulants[k] * cumulants[k];
  }
  return sum;
}

static double pair_statistic(const screen_job *job, const block_sums *block,
                             ptrdiff_t a, ptrdiff_t i, ptrdiff_t b,
                             ptrdiff_t j) {
  const double n = (double)job->screen->n;
  const double rho = block->sums[0][j][0][i] / n;
  /* Past this, rounding swamps the residual's fourth moment. */
  if (1 - rho * rho < 1e-6) {
    return 0;
  }
  double third[] = {job->third[a], block->sums[0][j][1][i] / n,
                    block->sums[1][j][0][i] / n, job->third[b]};
  double fourth[] = {job->fourth[a], block->sums[0][j][2][i] / n - 3 * rho,
                     block->sums[1][j][1][i] / n - 1 - 2 * rho * rho,
                     block->sums[2][j][0][i] / n - 3 * rho, job->fourth[b]};
  return n * (squared_cumulants(3, third, rho) / 6 +
              squared_cumulants(4, fourth, rho) / 24);
}

static void offer_partner(const pair_screen *screen, ptrdiff_t lead,
                          ptrdiff_t partner, double statistic) {
  double *partners = screen->partners + lead * screen->keep;
  double *statistics = screen->statistics + lead * screen->keep;
  int place = screen->keep;
  for (; place > 0 && statistic > statistics[place - 1]; place--) {
    if (place < screen->keep) {
      partners[place] = partners[place - 1];
      statistics[place] = statistics[place - 1];
    }
  }
  if (place < screen->keep) {
    partners[place] = (double)(partner + 1);
    statistics[place] = statistic;
  }
}

/* Multiplies the columns of `from` by those of x, into `to`. */
static void raise_power(ptrdiff_t rows, ptrdiff_t columns, const double *x,
                        ptrdiff_t n, const double *from, double *to) {
  for (ptrdiff_t j = 0; j < columns; j++) {
    if (from) {
      simd->times_d(rows, x + j * n, from + j * rows, to + j * rows);
    } else {
      memcpy(to + j * rows, x + j * n, sizeof(double) * (size_t)rows);
    }
  }
}

static void sum_block(const pair_screen *screen, ptrdiff_t a, ptrdiff_t b,
                      block_sums *block) {
  const ptrdiff_t n = screen->n;
  const ptrdiff_t leads = smaller(BLOCK, screen->leads - a);
  const ptrdiff_t partners = smaller(BLOCK, screen->p - b);
  memset(block->sums, 0, sizeof(block->sums));
  for (ptrdiff_t first = 0; first < n; first += CHUNK_ROWS) {
    const ptrdiff_t rows = smaller(CHUNK_ROWS, n - first);
    for (ptrdiff_t m = 0; m < 3; m++) {
      double *power = block->a_powers + m * BLOCK * rows;
      raise_power(rows, leads, screen->x + first + a * n, n,
                  m ? power - BLOCK * rows : NULL, power);
    }
    for (ptrdiff_t k = 0; k < 3; k++) {
      raise_power(rows, partners, screen->x + first + b * n, n,
                  k ? block->b_powers : NULL, block->b_powers);
      for (ptrdiff_t m = 0; m + k < 3; m++) {
        simd->add_cross_d(
            leads, partners, rows, block->a_powers + m * BLOCK * rows, rows,
            block->b_powers, rows, block->sums[k][0][m], (ptrdiff_t)3 * BLOCK);
      }
    }
  }
}

static void screen_leads(void *data, ptrdiff_t task, int worker) {
  const screen_job *job = data;
  const pair_screen *screen = job->screen;
  block_sums *block = job->scratch + worker;
  const ptrdiff_t first = task * BLOCK;
  for (ptrdiff_t start = first; start < screen->p; start += BLOCK) {
    sum_block(screen, first, start, block);
    for (ptrdiff_t b = start; b < smaller(start + BLOCK, screen->p); b++) {
      const ptrdiff_t end = smaller(b, smaller(first + BLOCK, screen->leads));
      for (ptrdiff_t a = first; a < end; a++) {
        offer_partner(screen, a, b,
                      pair_statistic(job, block, a, a - first, b, b - start));
      }
    }
  }
}

void screen_pairs(workspace *ws, const pair_screen *screen, const double *third,
                  const double *fourth) {
  screen_job job = {screen, third, fourth, TAKE(ws, block_sums, ws->threads)};
  run_tasks(ws, screen_leads, &job, (screen->leads + BLOCK - 1) / BLOCK,
            12.0 * BLOCK * (double)screen->n * (double)screen->p);
}
