/* exp, sine and cosine for one precision: reduce the argument, then sum a
 * Taylor series just long enough for that precision. */
enum {
  T(IS_DOUBLE) = sizeof(REAL) == 8,
  T(FRACTION_BITS) = T(IS_DOUBLE) ? 52 : 23
};

static const REAL T(inverse_factorial)[] = {
    1.0,
    1.0,
    1.0 / 2,
    (REAL)(1.0 / 6),
    (REAL)(1.0 / 24),
    (REAL)(1.0 / 120),
    (REAL)(1.0 / 720),
    (REAL)(1.0 / 5040),
    (REAL)(1.0 / 40320),
    (REAL)(1.0 / 362880),
    (REAL)(1.0 / 3628800),
    (REAL)(1.0 / 39916800),
    (REAL)(1.0 / 479001600),
    (REAL)(1.0 / 6227020800),
    (REAL)(1.0 / 87178291200),
    (REAL)(1.0 / 1307674368000),
    (REAL)(1.0 / 20922789888000),
    (REAL)(1.0 / 355687428096000),
    (REAL)(1.0 / 6402373705728000),
    (REAL)(1.0 / 121645100408832000.0),
    (REAL)(1.0 / 2432902008176640000.0)};

/* The sum over k <= last of x^k / (first + stride k)! */
INLINE T(vec) T(horner)(T(vec) x, int first, int stride, int last) {
  T(vec) sum = T(splat)(T(inverse_factorial)[first + stride * last]);
  UNROLL for (int k = last - 1; k >= 0; k--) {
    sum = sum * x + T(inverse_factorial)[first + stride * k];
  }
  return sum;
}

/* The same. Narrow vectors wait on that one long chain, so they sum the even
 * and the odd terms side by side. */
INLINE T(vec) T(series)(T(vec) x, int first, int stride, int last) {
  if (VECTOR_BYTES > 16) {
    return T(horner)(x, first, stride, last);
  }
  return T(horner)(x * x, first, 2 * stride, last / 2) +
         x * T(horner)(x * x, first + stride, 2 * stride, (last - 1) / 2);
}

/* Adding this rounds to a whole number, which lands in the lowest bits. */
static const REAL T(ROUNDER) = (REAL)((WHOLE)3 << (T(FRACTION_BITS) - 1));

/* x87 registers keep the bits that adding ROUNDER must lose. Memory does not.
 */
INLINE T(vec) T(stored)(T(vec) x) {
#if FLT_EVAL_METHOD == 0
  return x;
#else
  const volatile T(vec) kept = x;
  return kept;
#endif
}

typedef unsigned long long T(bits64) __attribute__((vector_size(VECTOR_BYTES)));
typedef unsigned T(bits32) __attribute__((vector_size(VECTOR_BYTES)));

INLINE T(mask) T(shift_left)(T(vec) x, int bits) {
  return T(IS_DOUBLE) ? (T(mask))((T(bits64))x << bits)
                      : (T(mask))((T(bits32))x << (bits % 32));
}

/* Levels off below exp(-300), or exp(-40) for float, so that a product of two
 * results is never subnormal and slow. x must not overflow. */
INLINE T(vec) T(exp)(T(vec) x) {
  x = T(max)(x, T(splat)(T(IS_DOUBLE) ? -300 : -40));
  const T(vec) rounded = T(stored)(x * (REAL)1.4426950408889634 + T(ROUNDER));
  const T(vec) whole = rounded - T(ROUNDER);
  T(vec) rest = x - whole * (REAL)0.693359375;
  rest += whole * (REAL)2.1219444005469057e-4;
  const T(vec) fraction = T(series)(rest, 0, 1, T(IS_DOUBLE) ? 12 : 6);
  return (T(vec))((T(mask))fraction + T(shift_left)(rounded, T(FRACTION_BITS)));
}

/* The absolute error grows with |x| as the spacing of x itself does. */
INLINE void T(sincos)(T(vec) x, T(vec) * sine, T(vec) * cosine) {
  const T(vec) rounded = T(stored)(x * (REAL)0.3183098861837907 + T(ROUNDER));
  const T(vec) half_turns = rounded - T(ROUNDER);
  T(vec) rest = x - half_turns * (REAL)3.140625;
  rest -= half_turns * (REAL)9.676535897932385e-4;
  const T(mask) sign = T(shift_left)(rounded, 8 * (int)sizeof(REAL) - 1);
  const T(vec) square = -rest * rest;
  const T(vec) odd = rest * T(series)(square, 1, 2, T(IS_DOUBLE) ? 9 : 5);
  const T(vec) even = T(series)(square, 0, 2, T(IS_DOUBLE) ? 10 : 5);
  *sine = (T(vec))((T(mask))odd ^ sign);
  *cosine = (T(vec))((T(mask))even ^ sign);
}

KERNEL void T(times_array)(ptrdiff_t n, const REAL *a, const REAL *b,
                           REAL *out) {
  for (ptrdiff_t i = 0; i < n; i += T(LANES)) {
    const ptrdiff_t left = n - i;
    T(store_upto)
    (out + i, T(load_upto)(a + i, left) * T(load_upto)(b + i, left), left);
  }
}

KERNEL void T(exp_array)(ptrdiff_t n, const REAL *x, REAL *out) {
  for (ptrdiff_t i = 0; i < n; i += T(LANES)) {
    T(store_upto)(out + i, T(exp)(T(load_upto)(x + i, n - i)), n - i);
  }
}

KERNEL void T(sincos_array)(ptrdiff_t n, const REAL *x, REAL *sine,
                            REAL *cosine) {
  for (ptrdiff_t i = 0; i < n; i += T(LANES)) {
    T(vec) s;
    T(vec) c;
    T(sincos)(T(load_upto)(x + i, n - i), &s, &c);
    T(store_upto)(sine + i, s, n - i);
    T(store_upto)(cosine + i, c, n - i);
  }
}
