#define USE_FC_LEN_T
#include "core/linalg.h"

#include <R_ext/Lapack.h>
#include <math.h>
#include <string.h>

#include "core/products.h"
#include "simd/kernels.h"

/* Below this many entries a plain loop beats a call to a kernel. */
enum { SHORT_VECTOR = 48 };

double dot(ptrdiff_t n, const double *a, const double *b) {
  double sum = 0;
  if (n > SHORT_VECTOR) {
    simd->add_cross_d(1, 1, n, a, 0, b, 0, &sum, 1);
    return sum;
  }
  for (ptrdiff_t i = 0; i < n; i++) {
    sum += a[i] * b[i];
  }
  return sum;
}

void scale_values(ptrdiff_t n, double factor, double *a) {
  simd->shift_and_scale(n, a, 0, factor, a);
}

void add_multiple(ptrdiff_t n, double factor, const double *from, double *to) {
  simd->multiply_d(n, 1, 1, from, 0, &factor, 1, 1, to, 0, true);
}

int *decreasing_order(workspace *ws, int n, const double *values) {
  int *order = TAKE(ws, int, n);
  for (int j = 0; j < n; j++) {
    int at = j;
    for (; at > 0 && values[order[at - 1]] < values[j]; at--) {
      order[at] = order[at - 1];
    }
    order[at] = j;
  }
  return order;
}

double normalise(ptrdiff_t n, double *a) {
  const double length = sqrt(dot(n, a, a));
  for (ptrdiff_t i = 0; i < n && length > 0; i++) {
    a[i] /= length;
  }
  return length;
}

void project_out(int p, int k, const double *basis, double *a) {
  for (ptrdiff_t j = 0; j < k; j++) {
    const double along = dot(p, basis + j * p, a);
    for (int i = 0; i < p; i++) {
      a[i] -= along * basis[i + j * p];
    }
  }
}

void set_identity(int n, double *a) {
  for (ptrdiff_t i = 0; i < (ptrdiff_t)n * n; i++) {
    a[i] = i % (n + 1) == 0;
  }
}

/* Halves `a` until its Taylor series to the eighth power is exact to 1e-13,
 * sums that, and squares the sum as often. */
void skew_exponential(workspace *ws, int n, double *a) {
  const workspace_mark mark = ws->top;
  const ptrdiff_t size = (ptrdiff_t)n * n;
  double *second = TAKE(ws, double, size);
  double *fourth = TAKE(ws, double, size);
  double *low = TAKE(ws, double, size);
  double *high = TAKE(ws, double, size);
  product(n, n, n, a, a, second);
  product(n, n, n, second, second, fourth);
  const double norm = pow(dot(size, fourth, fourth) / 2, 1.0 / 8);
  const int halvings = (int)ceil(log2(fmax(norm / 0.15, 1)));
  const double h = ldexp(1, -halvings);
  double term[9] = {1};
  for (int k = 1; k <= 8; k++) {
    term[k] = term[k - 1] * h / k;
  }
  /* The sum is I + low(a) + a^4 high(a), where each has the powers 1 to 4. */
  double *third = TAKE(ws, double, size);
  product(n, n, n, a, second, third);
  const double *powers[] = {NULL, a, second, third, fourth};
  for (int k = 1; k <= 4; k++) {
    add_multiple(size, term[k], powers[k], low);
    add_multiple(size, term[4 + k], powers[k], high);
  }
  product(n, n, n, fourth, high, a);
  add_multiple(size, 1, low, a);
  for (ptrdiff_t j = 0; j < n; j++) {
    a[j + j * n] += 1;
  }
  for (int k = 0; k < halvings; k++) {
    memcpy(low, a, sizeof(double) * (size_t)size);
    product(n, n, n, low, low, a);
  }
  workspace_release(ws, mark);
}

/* LAPACK sorts eigenvalues upwards, so negating gives the order we want. */
static void negate(ptrdiff_t n, double *a) {
  for (ptrdiff_t i = 0; i < n; i++) {
    a[i] = -a[i];
  }
}

int symmetric_eigen(workspace *ws, int n, double *a, double *values) {
  if (n == 0) {
    return 0;
  }
  const workspace_mark mark = ws->top;
  const int work_size = 1 + 6 * n + 2 * n * n;
  const int index_size = 3 + 5 * n;
  double *work = TAKE(ws, double, work_size);
  int *index = TAKE(ws, int, index_size);
  int info = 0;
  negate((ptrdiff_t)n * n, a);
  F77_CALL(dsyevd)
  ("V", "L", &n, a, &n, values, work, &work_size, index, &index_size,
   &info FCONE FCONE);
  negate(n, values);
  workspace_release(ws, mark);
  return info;
}

int tridiagonal_eigen(workspace *ws, int n, const double *diagonal,
                      const double *beside, int skipped, int k, double *values,
                      double *vectors) {
  const workspace_mark mark = ws->top;
  /* R declares none of dstevr's arguments const. */
  int work_size = 20 * n;
  int index_size = 10 * n;
  int first = skipped + 1;
  int last = skipped + k;
  double zero = 0;
  double *work = TAKE(ws, double, work_size);
  int *index = TAKE(ws, int, index_size);
  int *support = TAKE(ws, int, 2 * (ptrdiff_t)n);
  double *middle = TAKE(ws, double, n);
  double *side = TAKE(ws, double, n);
  double *found = TAKE(ws, double, n);
  int count = 0;
  int info = 0;
  add_multiple(n, -1, diagonal, middle);
  add_multiple(n - 1, -1, beside, side);
  F77_CALL(dstevr)
  ("V", "I", &n, middle, side, &zero, &zero, &first, &last, &zero, &count,
   found, vectors, &n, support, work, &work_size, index, &index_size,
   &info FCONE FCONE);
  simd->shift_and_scale(k, found, 0, -1, values);
  workspace_release(ws, mark);
  return info;
}

int symmetric_power(workspace *ws, int n, double *a, double power,
                    double least) {
  const workspace_mark mark = ws->top;
  double *values = TAKE(ws, double, n);
  double *root = TAKE(ws, double, (ptrdiff_t)n *n);
  const int info = symmetric_eigen(ws, n, a, values);
  for (ptrdiff_t j = 0; j < n; j++) {
    const double factor = pow(fmax(values[j], least), power / 2);
    for (int i = 0; i < n; i++) {
      root[i + j * n] = factor * a[i + j * n];
    }
  }
  tcross_product(n, n, n, root, root, a);
  workspace_release(ws, mark);
  return info;
}

int orthonormalise(workspace *ws, int p, int k, double *a) {
  if (k == 0) {
    return 0;
  }
  const workspace_mark mark = ws->top;
  const int work_size = 64 * (p + k);
  double *work = TAKE(ws, double, work_size);
  double *values = TAKE(ws, double, k);
  double *left = TAKE(ws, double, (ptrdiff_t)p *k);
  double *right = TAKE(ws, double, (ptrdiff_t)k *k);
  int info = 0;
  F77_CALL(dgesvd)
  ("S", "S", &p, &k, a, &p, values, left, &p, right, &k, work, &work_size,
   &info FCONE FCONE);
  product(p, k, k, left, right, a);
  workspace_release(ws, mark);
  return info;
}

int solve(workspace *ws, int n, int m, const double *a, double *b) {
  if (n == 0) {
    return 0;
  }
  const workspace_mark mark = ws->top;
  double *factors = TAKE(ws, double, (ptrdiff_t)n *n);
  int *pivots = TAKE(ws, int, n);
  int info = 0;
  memcpy(factors, a, sizeof(double) * (size_t)n * (size_t)n);
  F77_CALL(dgesv)(&n, &m, factors, &n, pivots, b, &n, &info);
  workspace_release(ws, mark);
  return info;
}
