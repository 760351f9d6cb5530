#include "methods/simplex.h"

#include <math.h>

static double clamp(double x, double low, double high) {
  const double raised = x > low ? x : low;
  return raised < high ? raised : high;
}

/* Newton's method on a convex broken line climbs to the root and stops. */
static double l1_level(ptrdiff_t n, double radius, const double *a) {
  double level = 0;
  for (ptrdiff_t before = n + 1;;) {
    double excess = 0;
    ptrdiff_t above = 0;
    for (ptrdiff_t i = 0; i < n; i++) {
      const double over = fabs(a[i]) - level;
      excess += (over + fabs(over)) / 2;
      above += over > 0;
    }
    if (excess <= radius || above >= before || above == 0) {
      return level;
    }
    level += (excess - radius) / (double)above;
    before = above;
  }
}

void beyond_l1_ball(ptrdiff_t n, double radius, double *a) {
  const double level = l1_level(n, radius, a);
  for (ptrdiff_t i = 0; i < n; i++) {
    a[i] = clamp(a[i], -level, level);
  }
}

void project_on_capped_simplex(int n, double total, double *a) {
  double low = INFINITY;
  double high = -INFINITY;
  for (int i = 0; i < n; i++) {
    low = fmin(low, a[i] - 1);
    high = fmax(high, a[i]);
  }
  for (int halving = 0; halving < 60; halving++) {
    const double shift = (low + high) / 2;
    double sum = 0;
    for (int i = 0; i < n; i++) {
      sum += clamp(a[i] - shift, 0, 1);
    }
    *(sum > total ? &low : &high) = shift;
  }
  for (int i = 0; i < n; i++) {
    a[i] = clamp(a[i] - low, 0, 1);
  }
}
