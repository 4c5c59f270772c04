#pragma once

// Hands the parameters of a call with tensors among them to a sampling kernel, a batch at a time:
// as contiguous elements of the working type, or as one vector where they are all the same.

#include "strew/cpu/loops/sampling_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Room for a sequence, which costs nothing until one is made in it.
union sequence_slot {
  sequence_slot() {} // NOLINT(modernize-use-equals-default)
  sequence reader;
};

/// What a law has prepared for each distinct combination of its parameters: a dense array of this
/// shape for each number, one after the other.
struct prepared_table {
  host_tensor first;
  isize array_bytes;
};

/// The parameters, broadcast to `shape`, for one thread.
class parameter_reader {
public:
  /// The parameters have buffers of their own on the same stack.
  using sample_buffer = stack_buffer<4096>;

  /// Without a table, a law that prepares its parameters does so for each batch.
  parameter_reader(const host_draws& draws, const layout& shape, const prepared_table* table)
      : draws_(draws), table_(table) {
    isize bytes = 0;
    if (table != nullptr) {
      new (&tensors_[0].reader) sequence(table->first, broadcast(table->first.axes, shape));
    }
    for (std::size_t p = 0; table == nullptr && p < draws.rules.size(); ++p) {
      const parameter<cpu_kernels>& given = draws.parameters[p];
      if (given.tensor != nullptr) {
        new (&tensors_[p].reader) sequence(*given.tensor, broadcast(given.tensor->axes, shape));
        bytes += given.size;
      }
    }
    bytes += draws.joint != nullptr ? draws.joint->prepared_count * draws.joint->prepared_size : 0;
    capacity_ = size_of<decltype(buffers_)> / bytes / 64 * 64;
  }

  /// Readies `spans` for up to `count` elements from `begin` on, and returns for how many.
  isize read(isize begin, isize count) {
    next_buffer_ = buffers_;
    if (table_ != nullptr) {
      sequence& arrays = tensors_[0].reader;
      count = fit(arrays, begin, count);
      for (isize p = 0; p < draws_.joint->prepared_count; ++p) {
        arrays.move_to(table_->first.data + p * table_->array_bytes);
        spans[p] = span_of(arrays, begin, count, draws_.joint->prepared_size, numbers_[p]);
      }
      return count;
    }
    count = read_given(begin, count, draws_.joint != nullptr ? given_ : spans);
    if (draws_.joint != nullptr) {
      const isize size = draws_.joint->prepared_size;
      draws_.joint->for_tensors().prepare(given_, count, next_buffer_, count * size);
      for (isize p = 0; p < draws_.joint->prepared_count; ++p) {
        spans[p] = {next_buffer_ + p * count * size, size};
      }
    }
    return count;
  }

  /// Checks that the parameters of each element go together. It keeps what is prepared from them
  /// if there is a table `to` fill.
  [[nodiscard]] bool check_together(const char* op, isize size, const prepared_table* to) {
    const isize item_size = draws_.joint->prepared_size;
    const auto prepare = draws_.joint->for_tensors().prepare;
    for (isize begin = 0, count = 0; begin < size; begin += count) {
      next_buffer_ = buffers_;
      count = read_given(begin, size - begin, given_);
      const isize good = to != nullptr ? prepare(given_, count, to->first.data + begin * item_size,
                                                 to->array_bytes)
                                       : prepare(given_, count, nullptr, 0);
      if (good < count) {
        return refuse(op, begin, good);
      }
    }
    return true;
  }

  parameter_span spans[max_prepared];

private:
  /// Shortens a batch to what needs no buffer, or fits one.
  isize fit(const sequence& values, isize begin, isize count) const {
    count = values.trim(begin, count);
    return values.is_constant(begin, count) || values.is_contiguous(begin, count)
               ? count
               : std::min(count, capacity_);
  }

  parameter_span span_of(const sequence& values, isize begin, isize count, isize size,
                         repeated_number& number) {
    if (values.is_constant(begin, count)) {
      std::byte one[8];
      return number.fill(values.read(begin, 1, one), size);
    }
    const std::byte* data = values.read(begin, count, next_buffer_);
    next_buffer_ += data == next_buffer_ ? count * size : 0;
    return {data, size};
  }

  isize read_given(isize begin, isize count, parameter_span* out) {
    count = draws_.joint != nullptr ? std::min(count, capacity_) : count;
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      count =
          draws_.parameters[p].tensor != nullptr ? fit(tensors_[p].reader, begin, count) : count;
    }
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      const parameter<cpu_kernels>& given = draws_.parameters[p];
      out[p] = given.tensor != nullptr
                   ? span_of(tensors_[p].reader, begin, count, given.size, numbers_[p])
                   : numbers_[p].fill(given.scalar, given.size);
    }
    return count;
  }

  STREW_COLD bool refuse(const char* op, isize begin, isize i) const {
    std::uint64_t values[max_parameters];
    const std::byte* as_passed[max_parameters];
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      values[p] = load_element<std::uint64_t>(given_[p].from(i).data);
      as_passed[p] = draws_.parameters[p].tensor != nullptr ? tensors_[p].reader.address(begin + i)
                                                            : draws_.parameters[p].given;
    }
    return refuse_together(op, draws_, as_passed, values);
  }

  const host_draws& draws_;
  const prepared_table* table_;
  isize capacity_;
  sequence_slot tensors_[max_parameters];
  parameter_span given_[max_parameters];
  repeated_number numbers_[max_prepared];
  std::byte* next_buffer_ = nullptr;
  alignas(64) std::byte buffers_[2 * staging::capacity];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
