/* The vector type and its basic operations, for one precision. */
typedef REAL T(vec) __attribute__((vector_size(VECTOR_BYTES)));
typedef WHOLE T(mask) __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL T(loose) __attribute__((vector_size(VECTOR_BYTES),
                                     aligned(sizeof(REAL)), may_alias));
enum { T(LANES) = VECTOR_BYTES / sizeof(REAL) };

INLINE T(vec) T(splat)(REAL x) { return x - (T(vec)){0}; }
INLINE T(vec) T(load)(const REAL *from) { return *(const T(loose) *)from; }
INLINE void T(store)(REAL *to, T(vec) x) { *(T(loose) *)to = x; }

/* For the end of an array: at most `left` entries, and zeros after them. */
INLINE T(vec) T(load_upto)(const REAL *from, ptrdiff_t left) {
  if (left >= T(LANES)) {
    return T(load)(from);
  }
  REAL part[T(LANES)] = {0};
  memcpy(part, from, sizeof(REAL) * (size_t)left);
  return T(load)(part);
}

INLINE void T(store_upto)(REAL *to, T(vec) x, ptrdiff_t left) {
  if (left >= T(LANES)) {
    T(store)(to, x);
    return;
  }
  REAL part[T(LANES)];
  T(store)(part, x);
  memcpy(to, part, sizeof(REAL) * (size_t)left);
}

#undef CHOOSE
#define CHOOSE(test, yes, no)                                                  \
  ((__typeof__(yes))(((test) & (__typeof__(test))(yes)) |                      \
                     (~(test) & (__typeof__(test))(no))))

/* SSE2 has no blend, but its own max and min also give b if either is NaN. */
#if VECTOR_BYTES == 16 && defined(__SSE2__)
#undef EITHER
#define EITHER(name, a, b)                                                     \
  (sizeof(REAL) == 8 ? (T(vec))name##_pd((__m128d)(a), (__m128d)(b))           \
                     : (T(vec))name##_ps((__m128)(a), (__m128)(b)))
INLINE T(vec) T(max)(T(vec) a, T(vec) b) { return EITHER(_mm_max, a, b); }
INLINE T(vec) T(min)(T(vec) a, T(vec) b) { return EITHER(_mm_min, a, b); }
#else
INLINE T(vec) T(max)(T(vec) a, T(vec) b) { return CHOOSE(a > b, a, b); }
INLINE T(vec) T(min)(T(vec) a, T(vec) b) { return CHOOSE(a < b, a, b); }
#endif

INLINE T(vec) T(abs)(T(vec) a) {
  return (T(vec))((T(mask))a & ~(T(mask))T(splat)((REAL)-0.0));
}

INLINE REAL T(total)(T(vec) x) {
  typedef REAL piece __attribute__((vector_size(16)));
  const union {
    T(vec) whole;
    piece pieces[VECTOR_BYTES / 16];
  } split = {x};
  piece sum = split.pieces[0];
  UNROLL for (int i = 1; i < VECTOR_BYTES / 16; i++) { sum += split.pieces[i]; }
  REAL total = sum[0];
  UNROLL for (size_t i = 1; i < 16 / sizeof(REAL); i++) { total += sum[i]; }
  return total;
}
