#pragma once

// Hands a parameter to a sampling kernel in the working type: a scalar as one vector of equal
// values, and a tensor as contiguous elements, gathered and converted if need be.

#include "strew/cpu/kernels/samplers.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/engine/engine.hpp"

#include <new>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

struct tensor_reader {
  /// Reads the parameter's tensor with the layout `axes`.
  tensor_reader(const parameter& given, const layout& axes)
      : values(*given.tensor, axes), convert(given.convert.as<convert_kernel>()) {}

  /// The result may lie in `buffer`. `spare` is free again when this returns.
  STREW_NOINLINE const std::byte* read(isize begin, isize count, std::byte* buffer,
                                       std::byte* spare) const {
    if (convert == nullptr) {
      return values.read(begin, count, buffer);
    }
    convert(buffer, values.read(begin, count, spare), count);
    return buffer;
  }

  sequence values;
  convert_kernel convert;
};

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
    return widest_ == 0 ? staging::capacity / item_size : share() / std::max(widest_, item_size);
  }

  /// Gives `batch` the parameters from element `begin` on. `spare` is free again when this returns.
  void read(isize begin, sample_batch& batch, std::byte* spare) {
    std::byte* buffer = buffers_;
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      if (draws_.parameters[p].tensor == nullptr) {
        batch.parameters[p] = {reinterpret_cast<const std::byte*>(repeated_[p]), 0};
      } else {
        batch.parameters[p] = {tensors_[p].reader.read(begin, batch.count, buffer, spare),
                               draws_.real_size};
        buffer += share();
      }
    }
  }

private:
  STREW_NOINLINE void open(std::size_t p, const layout& shape) {
    const parameter& given = draws_.parameters[p];
    new (&tensors_[p].reader) tensor_reader(given, broadcast(given.tensor->axes, shape));
    widest_ = std::max({widest_, draws_.real_size, given.tensor->item_size});
  }

  /// The bytes of buffer that each parameter has.
  isize share() const {
    return draws_.rules.size() <= 2 ? staging::capacity : 2 * staging::capacity / max_parameters;
  }

  /// Left uninitialised for a scalar.
  union slot {
    slot() {} // NOLINT(modernize-use-equals-default)
    tensor_reader reader;
  };

  const sampling_request& draws_;
  isize widest_ = 0; // the largest element that a tensor is read as
  slot tensors_[max_parameters];
  std::uint64_t repeated_[max_parameters][8]; // each scalar, as the widest vector
  alignas(64) std::byte buffers_[2 * staging::capacity];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
