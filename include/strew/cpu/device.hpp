#pragma once

// The CPU as typed code sees it.

#include "strew/core/host_buffer.hpp"
#include "strew/core/tensor_view.hpp"
#include "strew/cpu/kernel_choice.hpp"
#include "strew/engine/engine.hpp"

#ifdef STREW_COMPILED
#include "strew/cpu/compiled.hpp"
#else
#include "strew/cpu/loops/loops.hpp"
#include "strew/engine/definitions.hpp"
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct cpu {
#ifdef STREW_COMPILED
  using engine = detail::engine<compiled_loops>;
  static const char* active_backend() { return compiled_backend_name(); }

  template <class Key>
    requires is_compiled<Key>
  static any_kernel kernel(Key key) {
    return detail::compiled_kernel(key);
  }
#else
  using engine = detail::engine<cpu_loops>;
  static const char* active_backend() { return backend_name(); }
#endif

  template <class Key>
  static any_kernel kernel(Key key) {
    return detail::choose_kernel(key);
  }

  static bool uses_avx2() { return std::string_view(active_backend()).starts_with("avx"); }

  /// The loops convert through a buffer. A gather does so after the kernel has run.
  template <class Key, class To, class From>
  static any_kernel kernel(converting<Key, To, From> /*key*/) {
    constexpr bool gathers = std::same_as<Key, moves_indexed<sizeof(To), indexed_move::gather>>;
    return kernel(
        std::conditional_t<gathers, moves_indexed<sizeof(From), indexed_move::gather>, Key>());
  }

  template <class To, class From>
  static any_kernel kernel(interprets<To, From> /*key*/) {
    return kernel(converts<To, From>());
  }

  using buffer = host_buffer;

  template <class T>
  using view = tensor_view<T>;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
