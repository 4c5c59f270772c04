#pragma once

#include "strew/platform/config.hpp"

struct CUstream_st; // NOLINT(readability-redundant-declaration)

namespace strew::inline STREW_RELEASE::detail {

enum class memory_use {
  scratch,
  result, // the user's to keep
};

/// Device memory, and all that it takes to give it back.
struct device_allocation {
  void* data = nullptr;
  CUstream_st* stream = nullptr;
  int device = 0;
  /// Whether it is a graph's own.
  bool is_captured = false;
  /// Whether other streams may use it.
  bool is_shared = false;
  /// Tells the threads' default streams apart.
  std::uint64_t thread = 0;
};

} // namespace strew::inline STREW_RELEASE::detail
