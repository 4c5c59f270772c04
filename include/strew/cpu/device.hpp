#pragma once

// The CPU as typed code sees it.

#include "strew/core/host_buffer.hpp"
#include "strew/core/tensor_view.hpp"
#include "strew/cpu/kernel_choice.hpp"
#include "strew/cpu/shard_batch.hpp"
#include "strew/engine/engine.hpp"

#ifdef STREW_COMPILED
#include "strew/cpu/compiled.hpp"
#else
#include "strew/cpu/loops/loops.hpp"
#include "strew/engine/definitions.hpp"
#endif

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct cpu {
  using kernels = cpu_kernels;
#ifdef STREW_COMPILED
  using engine = detail::engine<kernels, compiled_loops>;
  static const char* active_backend() { return compiled_backend_name(); }

  template <class Key>
    requires is_compiled<Key>
  static kernel_for<kernels, Key> kernel(Key key) {
    return detail::compiled_kernel(key);
  }
#else
  using engine = detail::engine<kernels, cpu_loops>;
  static const char* active_backend() { return backend_name(); }
#endif

  template <class Key>
  static kernel_for<kernels, Key> kernel(Key key) {
    return detail::choose_kernel(key);
  }

  template <distribution Law, class T, class Real>
  static kernels::sampler kernel(samples_shard<Law, T, Real> /*key*/) {
    return [](const sample_batch& batch) {
      draw_shard(batch, prepared_count<Law>, size_of<T>, kernel(samples<Law, T, Real>()),
                 kernel(samples_scattered<Law, T, Real>()));
    };
  }

  template <distribution Law, class T, class Real>
  static kernels::sampler kernel(samples_by_row<Law, T, Real> /*key*/) {
    return kernel(samples<Law, T, Real>());
  }

  static bool uses_avx2() { return std::string_view(active_backend()).starts_with("avx"); }

  /// The kernel for `key`, when what it reads is a `From`. The loops convert through a buffer. A
  /// gather does so after the kernel has run.
  template <class To, class From, class Key>
  static kernel_for<kernels, Key> kernel_reading(Key /*key*/) {
    constexpr bool gathers = std::same_as<Key, moves_indexed<sizeof(To), indexed_move::gather>>;
    return kernel(
        std::conditional_t<gathers, moves_indexed<sizeof(From), indexed_move::gather>, Key>());
  }

  /// The kernel that converts a mask or a parameter.
  template <class To, class From>
  static kernels::copy argument_kernel() {
    return kernel(converts<To, From>());
  }

  using buffer = host_buffer;

  template <class T>
  using view = tensor_view<T>;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
