#pragma once

#include <concepts>

#include "strew/platform/config.hpp"

namespace strew::inline STREW_RELEASE::detail::no_adl {

/// A non-owning callback that never allocates, as C++26's `std::function_ref`.
template <class Signature>
class function_ref;

template <class Result, class... Args>
class function_ref<Result(Args...)> {
public:
  template <std::invocable<Args...> F>
  STREW_INLINE function_ref(const F& function)
      : function_(&function), call_([](const void* erased, Args... args) {
          return static_cast<Result>((*static_cast<const F*>(erased))(args...));
        }) {}

  STREW_INLINE Result operator()(Args... args) const { return call_(function_, args...); }

private:
  const void* function_;
  Result (*call_)(const void*, Args...);
};

} // namespace strew::inline STREW_RELEASE::detail::no_adl
