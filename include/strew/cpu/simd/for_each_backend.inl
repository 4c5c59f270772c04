// Includes the file named by STREW_KERNEL_FILE once for each backend, in that backend's namespace.

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane {
#include STREW_KERNEL_FILE
} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::one_lane

#ifdef STREW_SIMD_BEGIN
STREW_SIMD_BEGIN
#include STREW_KERNEL_FILE // NOLINT(readability-duplicate-include)
STREW_SIMD_END
#endif

#ifdef STREW_WITH_WIDE
STREW_WIDE_BEGIN
#include STREW_KERNEL_FILE // NOLINT(readability-duplicate-include)
STREW_SIMD_END
#endif

#undef STREW_WITH_WIDE
#undef STREW_KERNEL_FILE
