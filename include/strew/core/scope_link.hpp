#pragma once

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The base of what a scope keeps for its thread. A thread's scopes of one kind form a list from
/// the innermost outwards. Scopes on the heap, or in coroutines, may leave it in any order.
template <class State>
struct scope_link { // NOLINT(bugprone-crtp-constructor-accessibility): states are aggregates
  STREW_INLINE void enter(State*& innermost) {
    outer = innermost;
    innermost = static_cast<State*>(this);
  }

  STREW_INLINE void leave(State*& innermost) const {
    State** link = &innermost;
    while (*link != nullptr && *link != this) {
      link = &(*link)->outer;
    }
    if (*link != nullptr) {
      *link = outer;
    }
  }

  State* outer = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail
