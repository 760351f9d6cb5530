#include "clusters/kmeans.h"

#include <math.h>
#include <string.h>

#include "simd/kernels.h"

enum { MAX_STEPS = 30 };
/* A run ends when a step gains less than this share of the sum of squares. */
static const double TOLERANCE = 1e-3;

typedef struct {
  const double *y;
  ptrdiff_t n;
  int p, k;
  double *centres, *counts, *nearest, *squares;
  int *labels;
} lloyd;

/* Gives centre g the rows that it is nearer to. Returns the sum of squares. */
static double claim_rows(const lloyd *run, int g) {
  simd->squared_distances(run->n, run->p, run->y, run->n,
                          run->centres + (ptrdiff_t)g * run->p, run->squares);
  double total = 0;
  for (ptrdiff_t i = 0; i < run->n; i++) {
    const double old = g == 0 ? INFINITY : run->nearest[i];
    const double square = run->squares[i];
    run->labels[i] += (square < old) * (g - run->labels[i]);
    run->nearest[i] = square < old ? square : old;
    total += run->nearest[i];
  }
  return total;
}

/* k-means++ (Arthur and Vassilvitskii, 2007), with multiples of irrational
 * numbers in place of uniform ones. */
static double seed_centres(const lloyd *run, int attempt) {
  double total = 0;
  for (int g = 0; g < run->k; g++) {
    const double point = fmod((attempt + 1) * sqrt(M_PI + g * M_E), 1);
    ptrdiff_t row = g == 0 ? (ptrdiff_t)(point * (double)run->n) : 0;
    double left = point * total;
    while (g > 0 && row < run->n - 1 && left >= run->nearest[row]) {
      left -= run->nearest[row++];
    }
    for (ptrdiff_t j = 0; j < run->p; j++) {
      run->centres[j + (ptrdiff_t)g * run->p] = run->y[row + j * run->n];
    }
    total = claim_rows(run, g);
  }
  return total;
}

static void move_centres(const lloyd *run) {
  const ptrdiff_t p = run->p;
  memset(run->centres, 0, sizeof(double) * (size_t)(p * run->k));
  memset(run->counts, 0, sizeof(double) * (size_t)run->k);
  for (ptrdiff_t i = 0; i < run->n; i++) {
    double *centre = run->centres + run->labels[i] * p;
    run->counts[run->labels[i]]++;
    for (ptrdiff_t j = 0; j < p; j++) {
      centre[j] += run->y[i + j * run->n];
    }
  }
  for (ptrdiff_t i = 0; i < p * run->k; i++) {
    run->centres[i] /= fmax(run->counts[i / p], 1);
  }
}

static double descend(const lloyd *run, double total) {
  double before = INFINITY;
  for (int step = 0; step < MAX_STEPS && total < before * (1 - TOLERANCE);
       step++) {
    before = total;
    move_centres(run);
    for (int g = 0; g < run->k; g++) {
      total = claim_rows(run, g);
    }
  }
  return total;
}

void k_means(workspace *ws, const double *y, ptrdiff_t n, int p, int k,
             int tries, int *labels) {
  const lloyd run = {y,
                     n,
                     p,
                     k,
                     TAKE(ws, double, (ptrdiff_t)p *k),
                     TAKE(ws, double, k),
                     TAKE(ws, double, n),
                     TAKE(ws, double, n),
                     TAKE(ws, int, n)};
  double least = INFINITY;
  for (int attempt = 0; attempt < tries; attempt++) {
    const double total = descend(&run, seed_centres(&run, attempt));
    /* The margin keeps rounding from choosing between equal runs. */
    if (total < least * (1 - 1e-9)) {
      least = total;
      for (ptrdiff_t i = 0; i < n; i++) {
        labels[i] = run.labels[i] + 1;
      }
    }
    poll_interrupt();
  }
}
