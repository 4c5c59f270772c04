#pragma once

// Typed code asks a device for a kernel by one of these keys: `Device::kernel(copies<4>())`. So a
// file compiles only the kernels that it uses. Each key names the type of its kernel among a
// device's, `K`. Number types in keys are `canonical`.

#include "strew/core/options.hpp"
#include "strew/core/ranking.hpp"
#include "strew/random/distribution.hpp"

#include <cstddef>

namespace strew::inline STREW_RELEASE::detail {

template <class K, class Key>
using kernel_for = typename Key::template kernel<K>;

// clang-format off
#define STREW_KERNEL_IS(name) { template <class K> using kernel = typename K::name; }
// clang-format on

/// How a mask pairs the elements that it selects with packed ones.
enum class masked_move {
  expand,   // the k-th selected element takes packed element k
  compress, // packed element k takes the k-th selected element
};

/// Which side of an indexed op the indices address.
enum class indexed_move {
  gather,  // the source
  scatter, // the destination
};

// clang-format off
template <std::size_t Size> struct copies STREW_KERNEL_IS(copy);
/// For an index, which is seldom copied.
template <std::size_t Size> struct copies_slowly STREW_KERNEL_IS(copy);
/// To bool, this tests for nonzero.
template <class To, class From> struct converts STREW_KERNEL_IS(copy);
template <class To, class From> struct finds_misfit STREW_KERNEL_IS(fit);

template <std::size_t Size> struct blends STREW_KERNEL_IS(blend);
template <std::size_t Size, masked_move Move> struct moves_masked STREW_KERNEL_IS(masked);
struct lists_nonzero STREW_KERNEL_IS(nonzero);

template <class Index> struct reads_indices STREW_KERNEL_IS(index);
template <std::size_t Size, indexed_move Move> struct moves_indexed STREW_KERNEL_IS(indexed);
/// Combines each term into its element.
template <class T, reduction Reduce> struct reduces STREW_KERNEL_IS(indexed);
/// Combines all the terms of an element first, and then writes it.
template <class T, reduction Reduce> struct tallies STREW_KERNEL_IS(tally);
template <class T> struct sums STREW_KERNEL_IS(sum);

template <std::size_t Size, ranked_as Kind> struct selects STREW_KERNEL_IS(selection);

template <class Real> struct checks_range STREW_KERNEL_IS(range);
/// For the parameters of a law that prepares them, where one is a tensor.
template <distribution Law, class T> struct checks_together STREW_KERNEL_IS(joint);
template <distribution Law, class T, class Real> struct samples STREW_KERNEL_IS(sampler);
template <distribution Law, class T, class Real> struct samples_shard STREW_KERNEL_IS(sampler);
/// On the CPU, the part of that which draws at any positions.
template <distribution Law, class T, class Real> struct samples_scattered STREW_KERNEL_IS(sampler);
template <distribution Law, class T, class Real> struct samples_by_row STREW_KERNEL_IS(sampler);
template <class Weight> struct draws_categories STREW_KERNEL_IS(categories);
template <class T> struct permutes STREW_KERNEL_IS(permutation);
struct fills_words STREW_KERNEL_IS(words);

/// What `Key` does, from a `torch_generator`.
template <class Key> struct replays : Key {};
template <distribution Law> struct replays_cuda STREW_KERNEL_IS(sampler);
// clang-format on

#undef STREW_KERNEL_IS

} // namespace strew::inline STREW_RELEASE::detail
