#include "kinds/order.h"

#include <stdint.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 4, BUCKETS = 1 << DIGIT_BITS };

/* Whole numbers that rise as the floats do. */
static uint32_t sort_key(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static uint32_t digit_of(uint32_t key, int place) {
  return (key >> (place * DIGIT_BITS)) % BUCKETS;
}

/* A radix sort: comparisons would take most of a summary's time. */
const int *rising_order(workspace *ws, const double *u, int n) {
  uint32_t *keys = TAKE(ws, uint32_t, n);
  int *order = TAKE(ws, int, n);
  int *spare = TAKE(ws, int, n);
  int starts[DIGITS][BUCKETS + 1] = {{0}};
  for (int i = 0; i < n; i++) {
    keys[i] = sort_key((float)u[i]);
    order[i] = i;
    for (int place = 0; place < DIGITS; place++) {
      starts[place][digit_of(keys[i], place) + 1]++;
    }
  }
  for (int place = 0; place < DIGITS; place++) {
    int *start = starts[place];
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      start[bucket + 1] += start[bucket];
    }
    for (int i = 0; i < n; i++) {
      spare[start[digit_of(keys[order[i]], place)]++] = order[i];
    }
    int *sorted = spare;
    spare = order;
    order = sorted;
  }
  return order;
}

const double *even_quantiles(workspace *ws, const double *u,
                             const double *weights, const int *order, int n) {
  double *quantiles = TAKE(ws, double, n);
  int at = 0;
  double passed = weights[order[0]];
  for (int i = 0; i < n; i++) {
    while (passed < i + 0.5 && at < n - 1) {
      passed += weights[order[++at]];
    }
    quantiles[i] = u[order[at]];
  }
  return quantiles;
}
