#pragma once

// Typed code asks a device for a kernel by one of these keys: `Device::kernel(copies<4>())`. So a
// file compiles only the kernels that it uses. Number types in keys are `canonical`.

#include "strew/core/options.hpp"
#include "strew/random/distribution.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// How a mask pairs the elements that it selects with a second list.
enum class masked_move {
  expand,   // the k-th selected element takes element k of the list
  blend,    // a selected element takes the list's element at the same position
  compress, // element k of the list takes the k-th selected element
};

/// Which side of an indexed op the indices address.
enum class indexed_move {
  gather,  // the source
  scatter, // the destination
};

template <std::size_t Size>
struct copies {};

/// For an index, which is seldom copied.
template <std::size_t Size>
struct copies_slowly {};

/// To bool, this tests for nonzero.
template <class To, class From>
struct converts {};

/// The same for a mask or a parameter, which a GPU's kernels read as it is.
template <class To, class From>
struct interprets {};

template <class To, class From>
struct checks_fit {};

/// `Key`, for a source that converts. A device may need a kernel of its own for that.
template <class Key, class To, class From>
struct converting {};

template <std::size_t Size, masked_move Move>
struct moves_masked {};

template <std::size_t Size>
using compresses_masked = moves_masked<Size, masked_move::compress>;

struct lists_nonzero {};

template <std::size_t Size, indexed_move Move>
struct moves_indexed {};

template <std::size_t Size>
using gathers_indexed = moves_indexed<Size, indexed_move::gather>;

/// Combines each term into its element.
template <class T, reduction Reduce>
struct reduces {};

/// Combines all the terms of an element first, and then writes it.
template <class T, reduction Reduce>
struct tallies {};

template <class Index>
struct reads_indices {};

template <class T>
struct sums {};

template <class Real>
struct checks_range {};

/// Checks the parameters of a law that prepares them, where one is a tensor.
template <distribution Law, class T>
struct checks_together {};

template <distribution Law, class T, class Real>
struct samples {};

template <distribution Law, class T, class Real>
struct samples_shard {};

template <class Weight>
struct draws_categories {};

template <class T>
struct permutes {};

struct fills_words {};

/// What `Key` does, from a `torch_generator`.
template <class Key>
struct replays {};

template <distribution Law>
struct replays_cuda {};

} // namespace strew::inline STREW_RELEASE::detail
