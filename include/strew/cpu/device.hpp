#pragma once

// The CPU as typed code sees it.

#include "strew/core/host_buffer.hpp"
#include "strew/core/tensor_view.hpp"
#include "strew/cpu/kernels/copies.hpp"
#include "strew/engine/job.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/loops.hpp"
#endif

namespace strew::inline STREW_RELEASE::detail {

// What strew::compiled holds. These names are outside STREW_BUILD, so that a file with any flags
// can link to them. They are only declared here, so if the library lacks one, linking fails, where
// a fallback would silently be slow.

struct compiled_loops {
  using kernels = cpu_kernels;
};

template <class Entry>
struct entry_type {
  using type = decltype(&Entry::template run<compiled_loops>);
};

template <class Entry>
[[gnu::used]] typename entry_type<Entry>::type compiled_entry(Entry key);

template <class Key>
[[gnu::used]] kernel_for<cpu_kernels, Key> compiled_kernel(Key key);

const char* compiled_backend_name();

inline namespace STREW_BUILD {

/// The key whose kernel does the work of `Key` on elements that are a `From`. Most loops convert
/// first, through a buffer.
template <class From, class Key>
Key key_reading(Key key);

struct cpu {
  using kernels = cpu_kernels;
  using buffer = host_buffer;
  template <class T>
  using view = tensor_view<T>;

#ifdef STREW_COMPILED
  static const char* active_backend() { return compiled_backend_name(); }

  static auto engine(auto entry) { return detail::compiled_entry(entry); }

  template <class Key>
    requires Key::is_usual
  static kernel_for<kernels, Key> kernel(Key key) {
    return detail::compiled_kernel(key);
  }
#else
  static const char* active_backend() { return backend_name(); }

  template <class Entry>
  STREW_INLINE static auto engine(Entry /*key*/) {
    return &Entry::template run<cpu_loops>;
  }
#endif

  template <class Key>
  static kernel_for<kernels, Key> kernel(Key key) {
    return choose_kernel(key);
  }

  /// The kernel for `key`, which writes a `To`, when what it reads is a `From`.
  template <class To, class From, class Key>
  static kernel_for<kernels, Key> kernel_reading([[maybe_unused]] Key key) {
    return kernel(decltype(key_reading<From>(key))());
  }

  /// The kernel that converts a mask or a parameter.
  template <class To, class From>
  static block_kernel argument_kernel() {
    return kernel(converts<To, From>());
  }

  static bool uses_avx2() { return std::string_view(active_backend()).starts_with("avx"); }
};

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
