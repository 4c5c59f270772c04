#pragma once

// The GPU as typed code sees it.

#include "strew/cuda/loops/loops.hpp"
#include "strew/cuda/tensor.hpp"
#include "strew/engine/definitions.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {
namespace gpu {

template <class T>
inline constexpr bool has_arithmetic = sizeof(T) <= 8 || integer_type<T>;
template <class T>
inline constexpr bool has_arithmetic<complex_pair<T>> = has_arithmetic<T>;

template <>
inline constexpr bool has_arithmetic<void> = false;

template <class Source, std::size_t Size>
using source_or = std::conditional_t<std::is_void_v<Source>, source<Size>, Source>;

struct device {
  using kernels = gpu_kernels;
  using engine = detail::engine<kernels, gpu_loops>;
  using buffer = device_buffer;

  template <class T>
  using view = cuda::tensor_view<T>;
  template <class T>
  using scalar = cuda::scalar<T>;

  template <std::size_t Size>
  static kernels::copy kernel(copies<Size> /*key*/) {
    return start_copy<source<Size>>;
  }

  template <class To, class From>
    requires has_arithmetic<To> && has_arithmetic<From>
  static kernels::copy kernel(converts<To, From> /*key*/) {
    return start_copy<converting_source<To, From>>;
  }

  /// Kernels read a mask or a parameter as it is.
  template <class To, class From>
  static kernels::copy argument_kernel() {
    if constexpr (has_arithmetic<From>) {
      return nullptr;
    } else {
      return kernel(converts<To, From>());
    }
  }

  template <class To, class From>
  static kernels::fit kernel(finds_misfit<To, From> /*key*/) {
    return start_fit_check<To, From>;
  }

  /// The kernel for `key`, when what it reads is a `From`. The key `converts` refuses a pair of
  /// types that the GPU lacks.
  template <class To, class From, class Key>
  static kernel_for<kernels, Key> kernel_reading(Key key) {
    return kernel<std::conditional_t<has_arithmetic<To> && has_arithmetic<From>,
                                     converting_source<To, From>, source<sizeof(To)>>>(key);
  }

  template <class Source = void, std::size_t Size>
  static kernels::blend kernel(blends<Size> /*key*/) {
    return start_blend<source_or<Source, Size>>;
  }

  template <class Source = void, std::size_t Size, masked_move Move>
  static kernels::masked kernel(moves_masked<Size, Move> /*key*/) {
    return start_masked<source_or<Source, Size>, Move>;
  }

  static kernels::nonzero kernel(lists_nonzero /*key*/) { return nullptr; }

  template <class Source = void, std::size_t Size, indexed_move Move>
  static kernels::indexed kernel(moves_indexed<Size, Move> /*key*/) {
    using from = source_or<Source, Size>;
    return &way_of<
        std::conditional_t<Move == indexed_move::gather, gather_way<from>, assign_way<from>>>;
  }

  template <class Source = void, class T, reduction Reduce>
    requires has_arithmetic<T>
  static kernels::tally kernel(tallies<T, Reduce> /*key*/) {
    return &way_of<reduce_way<T, Reduce, source_or<Source, sizeof(T)>>>;
  }

  template <class Source = void, class T, reduction Reduce>
  static kernels::indexed kernel(reduces<T, Reduce> /*key*/) {
    if constexpr (has_atomics<T, Reduce>) {
      return &way_of<atomic_way<T, Reduce, source_or<Source, sizeof(T)>>>;
    } else {
      return kernel<Source>(tallies<T, Reduce>());
    }
  }

  template <class Index>
    requires(sizeof(Index) <= 8)
  static kernels::index kernel(reads_indices<Index> /*key*/) {
    return kernels::index{std::is_signed_v<Index>};
  }

  template <class T>
    requires has_arithmetic<T>
  static kernels::sum kernel(sums<T> /*key*/) {
    return start_sum<T>;
  }

  template <std::size_t Size, ranked_as Kind>
  static kernels::selection kernel(selects<Size, Kind> /*key*/) {
    return nullptr;
  }

  template <class Real>
  static kernels::range kernel(checks_range<Real> /*key*/) {
    return check_parameter<Real>;
  }

  template <distribution Law, class T, class Real>
  static kernels::sampler kernel(samples<Law, T, Real> /*key*/) {
    return start_draws<Law, T, Real>;
  }

  template <distribution Law, class T, class Real>
  static kernels::sampler kernel(samples_shard<Law, T, Real> /*key*/) {
    return start_draws<Law, T, Real>;
  }

  template <distribution Law, class T, class Real>
  static kernels::sampler kernel(samples_by_row<Law, T, Real> /*key*/) {
    return start_draws<Law, T, Real, true>;
  }

  template <distribution Law, class T>
  static kernels::joint kernel(checks_together<Law, T> /*key*/) {
    return check_together<Law, T>;
  }

  template <class Weight>
  static kernels::categories kernel(draws_categories<Weight> /*key*/) {
    return {start_trees<Weight>, start_categories<Weight>};
  }

  template <class Key>
  static kernel_for<kernels, Key> kernel(replays<Key> /*key*/) {
    static_assert(never<Key>, "strew: PyTorch's generators are replayed on the CPU alone; on the "
                              "GPU, use a strew::generator");
    return {};
  }

  template <distribution Law>
  static kernels::sampler kernel(replays_cuda<Law> key) {
    return kernel(replays<decltype(key)>());
  }

  template <class Source = void, class Key>
  static kernel_for<kernels, Key> kernel(Key /*key*/) {
    static_assert(never<Key>,
                  "strew: the GPU has no floats or indices of more than 64 bits to compute with");
    return {};
  }
};

} // namespace gpu

template <class T>
struct home_device<cuda::tensor_view<T>> : std::type_identity<gpu::device> {};
template <>
struct home_device<cuda::generator> : std::type_identity<gpu::device> {};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
