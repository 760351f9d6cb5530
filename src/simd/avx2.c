#include "simd/kernels.h"

#ifdef NGCA_AVX2
#define VARIANT avx2_kernels
#define VARIANT_NAME "avx2"
#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#include "simd/body.h"
#endif
