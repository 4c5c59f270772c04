#pragma once

#include "strew/plan/operand.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// An operand that an op reads. An expression starts with a shape and no data, so that a call that
/// is refused for its shapes never evaluates it.
struct input : operand {
  bool (*evaluate)(input& self) = nullptr;
  /// Whether the call owns the elements, so that no destination can share them.
  bool is_private = false;
};

/// An op's first argument and the place for its result, in any of the three forms.
struct call {
  STREW_INLINE bool is_in_place() const { return &out == &x; }
  STREW_INLINE bool is_fresh() const { return allocate != nullptr; }

  const char* op;
  input& x;
  /// In place, this is `x`. A fresh one starts as a dense layout of the shape of `x`.
  operand& out;
  /// Gives a fresh `out` the memory for its layout.
  bool (*allocate)(call& self) = nullptr;
  /// Set by the driver once the result is written.
  bool is_done = false;
};

} // namespace strew::inline STREW_RELEASE::detail
