#pragma once

// A random op with tensors among its parameters. If the law prepares them and they are broadcast,
// that is done once for each distinct combination, into a table that is no larger than the result.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/parameter_reader.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Threads only look for the first batch with a bad value, which this thread then searches.
[[nodiscard]] STREW_NOINLINE inline bool check_range(const char* op, const parameter_rule& rule,
                                                     const parameter<cpu_kernels>& given) {
  const traps_off quiet;
  const allowed_values values(rule.values, given.size);
  const sequence reader(*given.tensor, without_repeats(given.tensor->axes));
  const isize most = staging::capacity / given.size;
  const split pieces(reader.size(), given.size);
  isize first_bad[split::max_pieces];
  first_bad[0] = -1;
  pieces.run([&](isize piece, isize begin, isize end) {
    staging buffer;
    for (; begin < end; begin += most) {
      const isize count = std::min(end - begin, most);
      if (!given.check(reader.read(begin, count, buffer.bytes), count, values.least,
                       values.greatest)) {
        break;
      }
    }
    first_bad[piece] = begin < end ? begin : -1;
  });
  for (isize piece = 0; piece < pieces.count(); ++piece) {
    for (isize at = first_bad[piece]; at >= 0; ++at) {
      std::byte buffer[8];
      const std::byte* converted = reader.read(at, 1, buffer);
      if (!values.contain(converted)) {
        return refuse_parameter(op, rule, given, reader.address(at), converted,
                                row_finder(given.tensor->axes).row_of(at));
      }
    }
  }
  return true;
}

class tensor_sampling_loop : public loop {
public:
  explicit tensor_sampling_loop(const sampling_job<cpu_kernels>& work) : work_(work) {}

  STREW_NOINLINE bool check_data(const char* op) {
    const joint_rule<cpu_kernels>* rule = work_.draws.joint;
    if (rule == nullptr) {
      return true;
    }
    const traps_off quiet;
    const layout shape = dense(combined_shape(work_.draws));
    const isize distinct = shape.size();
    const isize size = work_.shape->size();
    if (size >= 256 && distinct <= size / rule->prepared_count) {
      if (!memory_.allocate(op, distinct * rule->prepared_count, rule->prepared_size)) {
        return false;
      }
      table_ = {{{memory_.data(), rule->prepared_size, shape}, rule->for_tensors().copy},
                distinct * rule->prepared_size};
    }
    return parameter_reader(work_.draws, shape, nullptr).check_together(op, distinct, table());
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return table() != nullptr || is_read_in_place(work_.draws, tensor, out);
  }

  void write(const host_tensor& out) const {
    draw_batches<parameter_reader>(work_, out, work_.draws, out.axes, table());
  }

private:
  const prepared_table* table() const { return memory_.data() != nullptr ? &table_ : nullptr; }

  const sampling_job<cpu_kernels>& work_;
  host_buffer memory_;
  prepared_table table_{};
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
