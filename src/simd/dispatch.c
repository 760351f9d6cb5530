#include "simd/kernels.h"

const kernel_set *simd = &portable_kernels;

int available_kernels(const kernel_set *variants[MAX_VARIANTS]) {
  int count = 0;
#ifdef NGCA_AVX512
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    variants[count++] = &avx512_kernels;
  }
#endif
#ifdef NGCA_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    variants[count++] = &avx2_kernels;
  }
#endif
  variants[count++] = &portable_kernels;
  return count;
}
