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
        std::fill_n(repeated_[p], 8, draws.real_size == 8 ? bytes : bytes * 0x100000001U);
      }
    }
  }

  /// How many elements of this size a batch may have.
  isize capacity(isize item_size) const {
    return has_tensor_ ? share() / std::max(draws_.real_size, item_size)
                       : staging::capacity / item_size;
  }

  /// Gives `batch` the parameters from element `begin` on.
  void read(isize begin, sample_batch& batch) {
    std::byte* buffer = buffers_;
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      if (draws_.parameters[p].tensor == nullptr) {
        batch.parameters[p] = {reinterpret_cast<const std::byte*>(repeated_[p]), 0};
      } else {
        batch.parameters[p] = {tensors_[p].reader.read(begin, batch.count, buffer),
                               draws_.real_size};
        buffer += share();
      }
    }
  }

private:
  STREW_NOINLINE void open(std::size_t p, const layout& shape) {
    const parameter& given = draws_.parameters[p];
    new (&tensors_[p].reader) sequence(*given.tensor, broadcast(given.tensor->axes, shape));
    has_tensor_ = true;
  }

  /// The bytes of buffer that each parameter has.
  isize share() const {
    return draws_.rules.size() <= 2 ? staging::capacity : 2 * staging::capacity / max_parameters;
  }

  const sampling_request& draws_;
  bool has_tensor_ = false;
  sequence_slot tensors_[max_parameters];
  std::uint64_t repeated_[max_parameters][8]; // each scalar, as the widest vector
  alignas(64) std::byte buffers_[2 * staging::capacity];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
