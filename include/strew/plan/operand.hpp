#pragma once

#include "strew/core/layout.hpp"

#include <type_traits>

namespace strew::inline STREW_RELEASE::detail {

/// A device's function for some element type. The engine only carries it, from the typed code that
/// chose it to the device's loop that knows its signature.
class any_kernel {
public:
  any_kernel() = default;

  template <class Function>
    requires std::is_function_v<Function>
  STREW_INLINE any_kernel(Function* function) : function_(reinterpret_cast<void (*)()>(function)) {}

  template <class Pointer>
  STREW_INLINE Pointer as() const {
    return reinterpret_cast<Pointer>(function_);
  }

private:
  void (*function_)() = nullptr;
};

/// A tensor with its element type erased to a size, and to the kernel that copies such elements.
/// Inputs use the same record as destinations; nothing writes through them.
struct operand {
  STREW_INLINE operand with(const layout& other) const {
    return {data, item_size, copy, other, is_on_host};
  }

  std::byte* data;
  isize item_size;
  any_kernel copy;
  layout axes;
  /// For a GPU: a scalar or a list of indices, which must travel in a kernel's arguments.
  bool is_on_host = false;
};

} // namespace strew::inline STREW_RELEASE::detail
