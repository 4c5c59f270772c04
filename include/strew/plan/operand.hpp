#pragma once

#include "strew/core/float16.hpp"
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

/// How the elements of an input become those that an op needs, as they are read.
struct conversion {
  isize size; // of the result
  /// Gives the kernel that copies and converts.
  any_kernel (*kernel)();
  // What the source is, beside its size:
  float16_format format;
  int float_size; // of a real number, or a part of a complex one; 0 for an integer
  // Only for integers that may not fit:
  any_kernel (*check)();
  bool (*refuse)(const char* op, const std::byte* element);
};

/// A tensor with its element type erased to a size, and to the kernel that copies such elements.
/// Inputs use the same record as destinations; nothing writes through them.
struct operand {
  STREW_INLINE operand with(const layout& other) const {
    return {data, item_size, copy, other, converts, is_on_host};
  }

  /// The bytes of an element once it is read.
  STREW_INLINE isize value_size() const { return converts != nullptr ? converts->size : item_size; }
  STREW_INLINE any_kernel reading_kernel() const {
    return converts != nullptr ? converts->kernel() : copy;
  }
  STREW_INLINE bool may_not_fit() const {
    return converts != nullptr && converts->check != nullptr;
  }

  std::byte* data;
  isize item_size;
  any_kernel copy;
  layout axes;
  const conversion* converts = nullptr;
  /// For a GPU: a scalar or a list of indices, which must travel in a kernel's arguments.
  bool is_on_host = false;
};

} // namespace strew::inline STREW_RELEASE::detail
