/* Included once for double and once for float. */
#include "simd/vector.h"

#include "simd/elementary.h"

#include "simd/matrix.h"

#undef REAL
#undef WHOLE
#undef T
