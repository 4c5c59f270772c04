#pragma once

// Hands a parameter to a sampling kernel in the working type: a scalar as one vector of equal
// values, and a tensor as contiguous elements, gathered and converted if need be.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/engine/engine.hpp"

#include <new>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// All the parameters of a call, broadcast to its shape, for one thread.
class parameter_set {
public:
  parameter_set(const sampling_request& draws, const layout& shape) : draws_(draws) {
    for (std::size_t p = 0; p < draws.rules.size(); ++p) {
      if (const parameter& given = draws.parameters[p]; given.tensor != nullptr) {
        open(p, shape);
      } else {
        const auto bytes = load_element<std::uint64_t>(given.scalar);
        std::fill_n(repeated_[p], 8, given.size == 8 ? bytes : bytes * 0x100000001U);
      }
    }
  }

  bool has_tensors() const { return widest_ != 0; }

  /// How many elements of this size fit the buffers.
  isize capacity(isize item_size) const {
    return std::min(staging::capacity / item_size, has_tensors() ? share() / widest_ : isize_max);
  }

  /// An element as the user passed it.
  const std::byte* given(std::size_t p, isize element) const {
    return draws_.parameters[p].tensor != nullptr ? tensors_[p].reader.address(element)
                                                  : draws_.parameters[p].given;
  }

  /// Gives `batch` the parameters from element `begin` on.
  void read(isize begin, sample_batch& batch) {
    std::byte* buffer = buffers_;
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      if (draws_.parameters[p].tensor == nullptr) {
        batch.parameters[p] = {reinterpret_cast<const std::byte*>(repeated_[p]), 0};
      } else {
        batch.parameters[p] = {tensors_[p].reader.read(begin, batch.count, buffer),
                               draws_.parameters[p].size};
        buffer += share();
      }
    }
  }

private:
  STREW_NOINLINE void open(std::size_t p, const layout& shape) {
    const parameter& given = draws_.parameters[p];
    new (&tensors_[p].reader) sequence(*given.tensor, broadcast(given.tensor->axes, shape));
    widest_ = std::max(widest_, given.size);
  }

  /// The bytes of buffer that each parameter has.
  isize share() const {
    return staging::capacity /
           (draws_.rules.size() <= 2 ? std::ssize(draws_.rules) : max_parameters);
  }

  const sampling_request& draws_;
  isize widest_ = 0; // of the tensors' elements, as they are read
  sequence_slot tensors_[max_parameters];
  std::uint64_t repeated_[max_parameters][8]; // each scalar, as the widest vector
  alignas(64) std::byte buffers_[staging::capacity];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
