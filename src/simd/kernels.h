/* The vector kernels. `simd` points at the widest variant that the processor
 * has. Suffix _d is for double and _f for float. Kernels are safe in tasks. */
#ifndef NGCA_KERNELS_H
#define NGCA_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

#include "simd/stein_types.h"

#include "simd/gauss_types.h"

/* A multiple of every variant's lane count, for callers that pad arrays. */
enum { MAX_LANES = 16 };

static inline ptrdiff_t padded(ptrdiff_t n) {
  return (n + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

/* c (m by n) = a (m by k) b, or += if `add`. Entry (i, j) of b is at
 * i * b_down + j * b_across, so b may be transposed. */
#define MULTIPLY_KERNEL(name, real)                                            \
  void name(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const real *a,              \
            ptrdiff_t lda, const real *b, ptrdiff_t b_down,                    \
            ptrdiff_t b_across, real *c, ptrdiff_t ldc, bool add)

/* c (m by n) += a' b, for a and b with k rows. When a is b, c must be
 * symmetric, and the work is halved. */
#define CROSS_KERNEL(name, real)                                               \
  void name(ptrdiff_t m, ptrdiff_t n, ptrdiff_t k, const real *a,              \
            ptrdiff_t lda, const real *b, ptrdiff_t ldb, double *c,            \
            ptrdiff_t ldc)

/* The grid on which the density of one white variable is tabulated. */
enum { NODES = 256, NODES_PER_UNIT = 16 };

static inline double node_position(int node) {
  return (node - (NODES - 1) / 2.0) / NODES_PER_UNIT;
}

enum { MAX_REFERENCES = 256 };

/* For each cell from one node to the next: how many rows it holds, and the sums
 * of their places in it (from 0 to 1) and of the squared places. */
typedef struct {
  float count[NODES], first[NODES], second[NODES];
} histogram;

/* A pool of frequency vectors, one in each lane. */
enum { POOL_LANES = 64 };
typedef struct {
  float even[POOL_LANES], odd[POOL_LANES];
  float cosines[POOL_LANES], sines[POOL_LANES];
} wave_lanes;

/* weight * shape((x - location) * rate). All floats, so that it can be stored.
 */
typedef enum { EDGE, STEP, TAIL, WAVE } atom_shape;
typedef struct {
  float shape, location, rate, weight;
} atom;

enum { MODULI = 56, MAX_MIXTURE_AXES = 8, MAX_COMPONENTS = 31 };

/* A Gaussian component, or its sums, as one number, k more and k by k more. */
static inline ptrdiff_t component_length(int k) { return 1 + k + k * k; }

/* At squared distance d2, a t law's log density plus its log share is
 * constant - power log(offset + rate d2). */
typedef struct {
  double constant, power, rate, offset;
} t_law;

typedef struct {
  const char *name;

  MULTIPLY_KERNEL((*multiply_d), double);
  MULTIPLY_KERNEL((*multiply_f), float);
  CROSS_KERNEL((*add_cross_d), double);
  CROSS_KERNEL((*add_cross_f), float);

  /* out (m by n) = K(a_i - b_j), for the rows of a and b, with d columns. */
  void (*gauss_tile)(ptrdiff_t m, ptrdiff_t n, int d, const double *a,
                     const double *b, ptrdiff_t ld, double *out);
  /* The two halves of a Gauss transform, for points `first` to `end` - 1. */
  void (*spread_on_grid)(const node_grid *grid, ptrdiff_t first, ptrdiff_t end,
                         double *fields);
  void (*gather_from_grid)(const node_grid *grid, ptrdiff_t first,
                           ptrdiff_t end, const double *fields, double *out);

  /* The squared distance from each row of x (n by p) to `point`. */
  void (*squared_distances)(ptrdiff_t n, int p, const double *x, ptrdiff_t ld,
                            const double *point, double *out);
  /* The E step for k t laws, on padded columns. `weights` comes with squared
   * distances, and leaves with posterior times expected precision. */
  void (*t_posteriors)(ptrdiff_t stride, int k, const t_law *laws,
                       double *weights, double *posteriors, double *density,
                       double *entropy);

  /* Replaces scores z (TEST_BLOCK by rows) by h(z), and adds to the block's
   * sums. The line and the energy count only given the rows' squared norms. */
  void (*apply_tests)(test_block *block, ptrdiff_t rows, const float *squares,
                      float *scores);
  /* Stretches range[0] to range[1] over the numbers in x. True if all of x is
   * finite. */
  bool (*widen_range)(ptrdiff_t n, const double *x, double *range);
  /* out = (x - shift) factor */
  void (*shift_and_scale)(ptrdiff_t n, const double *x, double shift,
                          double factor, double *out);
  /* out = the multiple of `step`, a power of 2, that is nearest to x. */
  void (*round_to_single)(ptrdiff_t n, const double *x, double step,
                          float *out);
  /* y = a x, for symmetric a (n by n) read from its lower triangle. */
  void (*symmetric_times)(ptrdiff_t n, const double *a, ptrdiff_t lda,
                          const double *x, double *y);
  /* The squared length of each row of x (n by p). */
  void (*row_squares)(ptrdiff_t n, int p, const double *x, ptrdiff_t ld,
                      double *out);

  /* In these two, u lies at position NODES_PER_UNIT u + origin of the grid. */
  void (*fill_histogram)(ptrdiff_t n, const float *u, float origin,
                         histogram *out);
  /* out = g(u) for the broken line g through `table`; out may be u. Returns the
   * sum of u g - dg / du. */
  double (*interpolate)(ptrdiff_t n, const float *u, float origin,
                        const float *table, float *out);
  /* The sum of max(u^2 - limit, 0). */
  float (*squares_beyond)(ptrdiff_t n, const float *u, float limit);
  /* logs = log(1 + density / lift) at the nodes. Returns the sum of its
   * integrals over the density. */
  float (*lifted_logs)(const float *density, float lift, float *logs);

  /* Elementwise; an output may be the input. */
  void (*times_d)(ptrdiff_t n, const double *a, const double *b, double *out);
  void (*exp_d)(ptrdiff_t n, const double *x, double *out);
  void (*exp_f)(ptrdiff_t n, const float *x, float *out);
  void (*sincos_d)(ptrdiff_t n, const double *x, double *sine, double *cosine);
  void (*sincos_f)(ptrdiff_t n, const float *x, float *sine, float *cosine);
  void (*times_f)(ptrdiff_t n, const float *a, const float *b, float *out);

  /* The leave-one-out log likelihood ratio of a smoothed histogram. */
  float (*left_out_evidence)(const float *smoothed, const float *counts,
                             float own_weight, float n, float *log_ratio);
  /* Adds the cosines and sines of `phase` (POOL_LANES by n) to the lanes' sums,
   * and replaces it by the slope of even cos + odd sin. */
  void (*waves)(ptrdiff_t n, float *phase, wave_lanes *lanes);
  /* One momentum step of fixed angle for each lane, on its own sphere. */
  void (*climb)(int p, float *positions, float *velocities, float *gradients,
                const float *radii, float stride, float momentum);

  /* out = weight asinh(z), with negative z first multiplied by `short_side`.
   * `out` is padded. */
  void (*temper)(ptrdiff_t n, const double *z, float weight, float short_side,
                 float *out);
  /* The mean distance from each row of x (n by q, padded) to its k nearest of
   * `count` references (MAX_REFERENCES by q), after the very nearest. */
  void (*neighbour_distances)(ptrdiff_t n, int q, const float *x, ptrdiff_t ld,
                              const float *references, int count, int k,
                              float *out);

  /* These take padded columns. This one adds an atom to `values` and its
   * derivative to `slopes`, plus bend * value * inverse if that is given. */
  void (*add_atom)(ptrdiff_t n, const atom *a, const float *x,
                   const float *inverse, float bend, float *values,
                   float *slopes);
  /* Scales the rows of x to unit length. */
  void (*to_polar)(ptrdiff_t stride, int k, float *x, float *radius,
                   float *inverse);
  /* |sum weight exp(i t x)|^2 at the first MODULI multiples t of `spacing`. */
  void (*moduli)(ptrdiff_t stride, const float *x, const float *weights,
                 float spacing, float *squares);
  /* The E step: each component's mass and moments about its mean, and the
   * mixture's score unless `scores` is NULL. Returns the log likelihood. */
  double (*mixture_sums)(ptrdiff_t stride, int k, const float *x,
                         const float *weights, int count,
                         const float *parameters, double *sums, float *scores);
} kernel_set;

extern const kernel_set *simd;

/* Windows aligns the stack too loosely for GCC's spills of wide vectors, unless
 * configure.win has found an assembler that makes every move unaligned. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(NGCA_UNALIGNED_MOVES))
#define NGCA_AVX2
extern const kernel_set avx2_kernels;
#endif
#if defined(__x86_64__) && !defined(_WIN32)
#define NGCA_AVX512
extern const kernel_set avx512_kernels;
#endif
extern const kernel_set portable_kernels;

enum { MAX_VARIANTS = 3 };

/* Lists the variants that can run here, widest first, and returns the count. */
int available_kernels(const kernel_set *variants[MAX_VARIANTS]);

#endif
