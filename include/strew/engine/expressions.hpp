#pragma once

#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Evaluates an expression into dense memory that the call owns, so there is nothing to check.
template <class Loops>
void engine<Loops>::compute(const operand& out, std::span<const operand> leaves,
                            leaf_function function) {
  Loops::compute(out, leaves, function);
}

} // namespace strew::inline STREW_RELEASE::detail
