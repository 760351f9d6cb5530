#include "core/quasi.h"

#include <Rmath.h>

#include "core/linalg.h"

static int next_prime(int after) {
  for (int candidate = after + 1;; candidate++) {
    int divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor != 0) {
      divisor++;
    }
    if (divisor * divisor > candidate) {
      return candidate;
    }
  }
}

/* Haber's sequence: triangular numbers times the roots of the primes, modulo 1.
 * Plain multiples would leave short runs correlated when p is large. */
void quasi_directions(int p, ptrdiff_t first, ptrdiff_t count, double *out) {
  int prime = 1;
  for (int j = 0; j < p; j++) {
    prime = next_prime(prime);
    const double root = fmod(sqrt(prime), 1);
    for (ptrdiff_t i = 0; i < count; i++) {
      const double index = (double)(first + i + p);
      const double point = index * (index + 1) / 2 * root;
      const double uniform = fmax(point - floor(point), 1e-9);
      out[j + i * p] = qnorm(uniform, 0, 1, 1, 0);
    }
  }
  for (ptrdiff_t i = 0; i < count; i++) {
    normalise(p, out + i * p);
  }
}
