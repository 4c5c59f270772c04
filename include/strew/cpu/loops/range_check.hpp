#pragma once

#include "strew/cpu/kernels/sample_batch.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Threads only look for the first batch with a bad value, which this thread then searches.
[[nodiscard]] STREW_NOINLINE inline bool check_range(const char* op, const parameter_rule& rule,
                                                     const parameter<cpu_kernels>& given) {
  const traps_off quiet;
  const allowed_values values(rule.values, given.size);
  const sequence reader(*given.tensor, without_repeats(given.tensor->axes));
  const isize most = staging::capacity / given.size;
  const split tasks(reader.size(), given.size);
  isize first_bad[split::max_tasks];
  first_bad[0] = -1;
  tasks.run([&](isize task, isize begin, isize end) {
    staging buffer;
    for (; begin < end; begin += most) {
      const isize count = std::min(end - begin, most);
      if (!given.check(reader.read(begin, count, buffer.bytes), count, values.least,
                       values.greatest)) {
        break;
      }
    }
    first_bad[task] = begin < end ? begin : -1;
  });
  for (isize task = 0; task < tasks.count(); ++task) {
    for (isize at = first_bad[task]; at >= 0; ++at) {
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

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
