// The same as for_each_backend.inl, for kernels that AVX-512 has too.

#ifdef STREW_HAS_AVX512
#define STREW_WITH_WIDE
#endif
#include "strew/cpu/simd/for_each_backend.inl"
