#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Writing a large fresh buffer is mostly page faults, and huge pages save nearly all of them.
/// Below 4 MiB, which is also NumPy's threshold, asking costs more than it saves.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page) {
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
    madvise(static_cast<char*>(data) + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
