#pragma once

// Typed code asks a device for a kernel by one of these keys: `Device::kernel(copies<4>())`. So a
// file compiles only the kernels that it uses. Number types in keys are `canonical`.

#include "strew/random/distribution.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// How a mask pairs the elements that it selects with a second list.
enum class masked_move {
  expand,   // the k-th selected element takes element k of the list
  blend,    // a selected element takes the list's element at the same position
  compress, // element k of the list takes the k-th selected element
};

/// What is done with slice `index[i]` of a tensor and slice i of a second one.
enum class indexed_move {
  gather,  // the second takes the first
  scatter, // the first takes the second
  add,     // the second is added to the first
};

template <std::size_t Size>
struct copies {};

/// Serves any size, for a list that is seldom copied, and only to dense memory.
struct copies_slowly {};

template <std::size_t Size, masked_move Move>
struct moves_masked {};

template <std::size_t Size, indexed_move Move>
struct moves_indexed {};

template <class T>
struct adds_indexed {};

template <class Index>
struct reads_indices {};

template <class T>
struct sums {};

/// Converts a tensor parameter to the working type.
template <class Real, class From>
struct converts {};

template <class Real>
struct checks_range {};

template <distribution Law, class T, class Real>
struct samples {};

/// The same from a `torch_generator`.
template <distribution Law, class T, class Real>
struct replays {};

} // namespace strew::inline STREW_RELEASE::detail
