#pragma once

// What the parts of strew::compiled share. A program links only the parts that it calls. Each names
// every key of its family, for every usual type.

#if defined(STREW_COMPILED) && defined(STREW_RELEASE)
#error                                                                                             \
    "strew: compiled.cpp would get only the scalar kernels after another file that includes strew; keep it out of unity builds (CMake: SKIP_UNITY_BUILD_INCLUSION) and of precompiled headers"
#elif defined(__CUDACC__)
#error                                                                                             \
    "strew: nvcc would give compiled.cpp only the scalar kernels; build it as C++, with the host's compiler"
#endif

#undef STREW_COMPILED

#include "strew/cpu/device.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class Key>
kernel_for<cpu_kernels, Key> compiled_kernel(Key key) {
  return choose_kernel(key);
}

template <class Entry>
typename entry_type<Entry>::type compiled_entry(Entry key) {
  return cpu::engine(key);
}

template <class... T>
struct type_list {
  /// Instantiates `visit<T>()` for each type.
  static constexpr bool for_each(auto visit) { return (visit.template operator()<T>() && ...); }

  template <class... Other>
  constexpr type_list<T..., Other...> operator+(type_list<Other...> /*more*/) const {
    return {};
  }
};

inline constexpr type_list<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t> words;
inline constexpr type_list<std::int8_t, std::int16_t, std::int32_t, std::int64_t> signed_words;
inline constexpr type_list<binary16, bfloat16, float, double> floats;
inline constexpr auto reals = type_list<bool>() + words + floats;
inline constexpr auto numbers = reals + type_list<complex_pair<float>, complex_pair<double>>();

/// Puts these kernels in the library.
template <class... Key>
constexpr bool provide() {
  return [](auto... /*instantiated*/) { return true; }(&compiled_kernel<Key>...);
}

/// The same for entry points.
template <class... Entry>
constexpr bool provide_entries() {
  return [](auto... /*instantiated*/) { return true; }(&compiled_entry<Entry>...);
}

} // namespace strew::inline STREW_RELEASE::detail
