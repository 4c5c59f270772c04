#pragma once

#include <concepts>

#include "strew/core/config.hpp"

namespace strew::detail {

/// A non-owning callback that never allocates, as C++26's `std::function_ref<void(Args...)>`.
template <class... Args>
class function_ref {
public:
  template <std::invocable<Args...> F>
  STREW_INLINE function_ref(const F& function)
      : function_(&function),
        call_([](const void* erased, Args... args) { (*static_cast<const F*>(erased))(args...); }) {
  }

  STREW_INLINE void operator()(Args... args) const { call_(function_, args...); }

private:
  const void* function_;
  void (*call_)(const void*, Args...);
};

} // namespace strew::detail
