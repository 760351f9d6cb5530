#include "simd/kernels.h"

#ifdef NGCA_AVX512
#define VARIANT avx512_kernels
#define VARIANT_NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512dq,fma")))
#define VECTOR_BYTES 64
#define VECTOR_REGISTERS 32
#include "simd/body.h"
#endif
