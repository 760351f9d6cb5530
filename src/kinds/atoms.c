#include "kinds/atoms.h"

#include <math.h>
#include <string.h>

#include "core/linalg.h"
#include "core/products.h"
#include "kinds/order.h"

/* More values than MOST_ATOMS are a rounded measurement. */
enum { MOST_ATOMS = 40, LEAST_ATOM_ROWS = 2, MOST_STEPS = 12 };

/* In standard deviations of the component: the gap that parts two clumps, and
 * the spread of a clump that may yet be an atom, and of one that is. */
static const double least_gap = 0.04;
static const double blurred_spread = 0.35;
static const double atom_spread = 0.01;

typedef struct {
  int count;
  /* The sum of squares within them. */
  double squares;
  /* Whether they could be atoms, and whether they are. */
  bool few, sharp;
} clumps;

/* Cuts the values at their gaps, and gives each one's `residual` from the mean
 * of its clump. The largest clump does not count towards the share of rows in
 * atoms, lest a spike at 0 with a continuous tail pass for discrete. */
static clumps find_clumps(const double *u, const int *order, int n,
                          double *residual) {
  clumps found = {0, 0, false, false};
  int largest = 0;
  int atoms = 0;
  int in_blurred = 0;
  int in_sharp = 0;
  for (int first = 0, end = 1; first < n; first = end++) {
    double sum = u[order[first]];
    for (; end < n && u[order[end]] - u[order[end - 1]] < least_gap; end++) {
      sum += u[order[end]];
    }
    const int size = end - first;
    const double mean = sum / size;
    double squares = 0;
    for (int i = first; i < end; i++) {
      residual[order[i]] = u[order[i]] - mean;
      squares += residual[order[i]] * residual[order[i]];
    }
    const double spread = sqrt(squares / size);
    if (size >= LEAST_ATOM_ROWS) {
      atoms++;
      in_blurred += spread < blurred_spread ? size : 0;
      in_sharp += spread < atom_spread ? size : 0;
    }
    largest = size > largest ? size : largest;
    found.squares += squares;
    found.count++;
  }
  const double others = n - largest;
  found.few = atoms > 1 && in_blurred - largest >= 0.8 * others;
  found.sharp =
      found.few && atoms <= MOST_ATOMS && in_sharp - largest >= 0.9 * others;
  return found;
}

bool is_discrete(workspace *ws, const double *y, int n, int p, const double *u,
                 const int *order) {
  double *moved = memcpy(TAKE(ws, double, n), u, sizeof(double) * (size_t)n);
  double *residual = TAKE(ws, double, n);
  double *slopes = TAKE(ws, double, p);
  double before = INFINITY;
  for (int step = 0; step < MOST_STEPS; step++) {
    const clumps found = find_clumps(moved, order, n, residual);
    /* With few rows to spare, any clumps can be made sharp. */
    const bool overfitted = step > 0 && n - found.count < 2 * p;
    if (overfitted || !found.few || found.sharp ||
        found.squares > 0.5 * before) {
      return found.sharp && !overfitted;
    }
    before = found.squares;
    /* Takes off the residuals' regression on y. */
    cross_product(p, 1, n, y, residual, slopes);
    product(n, 1, p, y, slopes, residual);
    for (int i = 0; i < n; i++) {
      moved[i] -= residual[i] / n;
    }
    order = rising_order(ws, moved, n);
  }
  return false;
}
