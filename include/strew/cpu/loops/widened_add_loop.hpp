#pragma once

// index_add for 16-bit floats, where all that goes to one element is summed in float and rounded
// once. Sorting the list puts those terms side by side, still in list order: the index {2, 0, 2}
// becomes 0 <- 1, 2 <- 0, 2 <- 2.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/loops/index_list.hpp"
#include "strew/cpu/loops/slice_pairs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class widened_add_loop : public loop {
public:
  explicit widened_add_loop(const indexed_job& work)
      : work_(work), indices_(work.index, work.length) {}

  bool check_data(const char* op) { return indices_.check(op, work_.axis); }
  bool reserve(const char* op) { return memory_.allocate(op, indices_.size(), size_of<addend>); }

  void write(const operand& out) {
    auto* addends = reinterpret_cast<addend*>(memory_.data());
    for (isize source = 0; source < indices_.size(); ++source) {
      isize position = 0;
      addends[source] = {load_element<isize>(indices_.read(source, 1, &position)), source};
    }
    std::sort(addends, addends + indices_.size(), [](const addend& a, const addend& b) {
      return a.position != b.position ? a.position < b.position : a.source < b.source;
    });
    const slice_pairs pairs(work_, out);
    const auto kernel = work_.kernel.as<grouped_add_kernel>();
    pairs.split_slices().run([&](isize /*task*/, isize begin, isize end) {
      walk(pairs.slice, begin, end, [&](const patch<2>& part) {
        kernel(block_at(out.data, work_.other.data, part), pairs.listed, addends);
      });
    });
  }

private:
  const indexed_job& work_;
  index_list indices_;
  host_buffer memory_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
