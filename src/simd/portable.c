/* 128-bit vectors, which need no run-time check: NEON on 64-bit Arm, SSE2 on
 * x86-64, and whatever the compiler makes of them elsewhere. */
#include "simd/kernels.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define VARIANT portable_kernels
#define TARGET
#define VECTOR_BYTES 16
#ifdef __aarch64__
#define VARIANT_NAME "neon"
#define VECTOR_REGISTERS 32
#else
#define VARIANT_NAME "portable"
#define VECTOR_REGISTERS 16
#endif
#include "simd/body.h"
