#pragma once

// Checks that the integers of a value fit the destination's type. Nearly always all do, which one
// fast scan shows. Only if not does it matter which of them the op uses.

#include "strew/cpu/kernels/indexed.hpp"
#include "strew/cpu/kernels/masked.hpp"
#include "strew/cpu/loops/sequence.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Finds the first element that is used and does not fit, a part of a line at a time.
class misfit_search {
public:
  misfit_search(const host_tensor& value, const used_elements<cpu_kernels>& used)
      : value_(value), used_(used), gathers_(used.indexed != nullptr && used.indexed->gathers) {}

  /// Null if there is none.
  const std::byte* first_misfit() {
    const layout places = gathers_ ? used_.indexed->listed.unindexed(value_.axes)
                                   : broadcast(value_.axes, used_.shape);
    const plan<1> nest(order::logical, {{places, value_.item_size}});
    const isize total = used_.expanding != nullptr ? used_.expanding->selected : nest.size;
    const kernel_in<cpu_kernels, fit_slot> count_fitting = value_.conversion->find_misfit();
    const isize size = value_.item_size;
    isize offsets[chunk];
    std::byte picked[chunk * 16];
    isize done = 0;
    const std::byte* found = nullptr;
    for_each_box(nest, 0, total, chunk, [&](const plan<1>& box) {
      if (found != nullptr) {
        return;
      }
      isize count = 0;
      for_each_step(box, 0, [&](const isize* first) { offsets[count++] = *first; });
      count = keep_used(std::exchange(done, done + count), count, offsets);
      for (isize i = 0; i < count; ++i) {
        std::memcpy(picked + i * size, value_.data + offsets[i], static_cast<std::size_t>(size));
      }
      const isize fitting = count_fitting(picked, size, count);
      found = fitting < count ? value_.data + offsets[fitting] : nullptr;
    });
    return found;
  }

  bool is_gather() const { return gathers_; }

private:
  static constexpr isize chunk = 512;

  /// Leaves the offsets of those elements from `first` on that are used, and returns how many.
  isize keep_used(isize first, isize count, isize* offsets) const {
    alignas(16) std::byte buffer[chunk * 16];
    bool is_used[chunk];
    std::fill_n(is_used, count, true);
    if (const host_input* mask = used_.mask) {
      const std::byte* flags =
          sequence(*mask, broadcast(mask->axes, used_.shape)).read(first, count, buffer);
      std::transform(flags, flags + count, is_used, [](std::byte on) { return on != std::byte{}; });
    }
    for (int k = 0; used_.indexed != nullptr && k < used_.indexed->listed.index_count; ++k) {
      const listing& listed = used_.indexed->listed;
      const index_input<cpu_kernels>& index = used_.indexed->indices[k];
      const sequence entries(index.tensor,
                             broadcast(listed.aligned(index.tensor.axes), listed.shape));
      isize positions[chunk];
      index.read(entries.read(first, count, buffer), index.tensor.item_size, count,
                 listed.rule(k).wrap(), isize_max, positions);
      const isize scale = gathers_ ? listed.scale(k, value_) : 0;
      for (isize i = 0; i < count; ++i) {
        is_used[i] = is_used[i] && positions[i] >= 0;
        offsets[i] += is_used[i] ? positions[i] * scale : 0;
      }
    }
    isize kept = 0;
    for (isize i = 0; i < count; kept += is_used[i++] ? 1 : 0) {
      offsets[kept] = offsets[i];
    }
    return kept;
  }

  const host_tensor& value_;
  const used_elements<cpu_kernels>& used_;
  bool gathers_;
};

[[nodiscard]] inline bool check_used_fit(const char* op, const host_tensor& value,
                                         const used_elements<cpu_kernels>& used) {
  misfit_search search(value, used);
  bool all_fit = !search.is_gather() || distinct_size(value.axes) / 16 <= used.shape.size();
  if (all_fit) {
    for_each_line(value, [&, count_fitting = value.conversion->find_misfit()](
                             const std::byte* first, isize step, isize count) {
      all_fit = all_fit && count_fitting(first, step, count) == count;
    });
  }
  const std::byte* misfit = all_fit ? nullptr : search.first_misfit();
  return misfit == nullptr || value.conversion->refuse(op, misfit);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
