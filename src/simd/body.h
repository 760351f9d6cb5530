/* Every kernel, written once with the compilers' generic vectors. A variant
 * defines its width and target and includes this file. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define KERNEL static TARGET
#define INLINE static inline TARGET __attribute__((always_inline, unused))
#ifdef __clang__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* Code for both precisions names things through T(). */
#define REAL double
#define WHOLE int64_t
#define T(name) name##_d
#include "simd/both_precisions.h"

#define REAL float
#define WHOLE int32_t
#define T(name) name##_f
#include "simd/both_precisions.h"

#include "simd/columns.h"
#include "simd/gauss.h"
#include "simd/groups.h"
#include "simd/search.h"
#include "simd/stein.h"
#include "simd/symmetric.h"

#include "simd/neighbours.h"

#include "simd/grid.h"
#include "simd/score.h"

const kernel_set VARIANT = {
    .name = VARIANT_NAME,
    .multiply_d = multiply_d,
    .multiply_f = multiply_f,
    .add_cross_d = add_cross_d,
    .add_cross_f = add_cross_f,
    .symmetric_times = symmetric_times,
    .gauss_tile = gauss_tile,
    .spread_on_grid = spread_on_grid,
    .gather_from_grid = gather_from_grid,
    .squared_distances = squared_distances,
    .t_posteriors = t_posteriors,
    .apply_tests = apply_tests,
    .times_d = times_array_d,
    .widen_range = widen_range,
    .shift_and_scale = shift_and_scale,
    .round_to_single = round_to_single,
    .row_squares = row_squares,
    .fill_histogram = fill_histogram,
    .interpolate = interpolate,
    .squares_beyond = squares_beyond,
    .lifted_logs = lifted_logs,
    .exp_d = exp_array_d,
    .exp_f = exp_array_f,
    .sincos_d = sincos_array_d,
    .sincos_f = sincos_array_f,
    .times_f = times_array_f,
    .left_out_evidence = left_out_evidence,
    .waves = waves,
    .climb = climb,
    .temper = temper,
    .neighbour_distances = neighbour_distances,
    .add_atom = add_atom,
    .to_polar = to_polar,
    .moduli = moduli,
    .mixture_sums = mixture_sums,
};
