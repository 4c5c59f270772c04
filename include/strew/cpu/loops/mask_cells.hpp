#pragma once

// A mask as a list of cells, which plan/broadcast.hpp explains.
//
// Counting keeps the number of selected cells in each section of the mask. That tells each thread
// where its part of the list begins, and spares a section that is all true or all false a second
// read.

#include "strew/cpu/kernels/moves.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class mask_cells {
public:
  /// `mask` broadcasts to `shape`, whose elements have `item_size` bytes.
  STREW_NOINLINE mask_cells(const operand& mask, const layout& shape, isize item_size)
      : mask_(mask, cell_axes(mask.axes, shape)), cell_size_(elements_per_cell(mask.axes, shape)),
        tasks_(shape.size() == 0 ? 0 : mask_.size(), cell_size_ * item_size),
        section_((mask_.size() / max_sections / staging::capacity + 1) * staging::capacity) {}

  /// Reads the same values from another place.
  void move_to(const operand& mask, const layout& shape) {
    mask_ = sequence(mask, cell_axes(mask.axes, shape));
  }

  isize size() const { return mask_.size(); }
  isize cell_size() const { return cell_size_; }
  bool is_counted() const { return is_counted_; }

  isize count_bytes(const std::byte* mask, isize length) const { return count_(mask, length); }

  /// Returns the number of selected elements.
  STREW_NOINLINE isize count() {
    before_[0] = before_[1] = 0;
    tasks_.run([&](isize task, isize begin, isize end) {
      before_[task + 1] = 0;
      for (isize* slot = counts_ + first_slot(task, begin); begin < end; begin += section_) {
        *slot = 0;
        read(begin, std::min(end, begin + section_),
             [&](const std::byte* mask, isize /*first*/, isize n) { *slot += count_(mask, n); });
        before_[task + 1] += *slot++;
      }
    });
    for (isize task = 1; task < tasks_.count(); ++task) {
      before_[task + 1] += before_[task];
    }
    is_counted_ = true;
    return before_[tasks_.count()] * cell_size_;
  }

  /// Cells [first, first + count), of which `selected` are so, after `listed` earlier ones. Until
  /// the mask is counted, both are -1.
  struct section {
    isize first;
    isize count;
    isize listed;
    isize selected;
  };

  /// Shares the sections out among the threads.
  template <class Visit>
  void for_each_section(const Visit& visit) const {
    tasks_.run([&](isize task, isize begin, isize end) {
      isize listed = is_counted_ ? before_[task] : -1;
      for (isize slot = first_slot(task, begin); begin < end; begin += section_, ++slot) {
        const isize selected = is_counted_ ? counts_[slot] : -1;
        visit(section{begin, std::min(end - begin, section_), listed, selected});
        listed += is_counted_ ? selected : 0;
      }
    });
  }

  /// Calls `visit(bytes, first, count)` for contiguous parts of the mask that cover these cells.
  STREW_NOINLINE void read(isize begin, isize end,
                           function_ref<void(const std::byte*, isize, isize)> visit) const {
    staging buffer;
    for (isize n = 0; begin < end; begin += n) {
      n = mask_.trim(begin, std::min(end - begin, staging::capacity));
      visit(mask_.read(begin, n, buffer.bytes), begin, n);
    }
  }

private:
  static constexpr isize max_sections = 256;

  /// Each task starts a section of its own.
  isize first_slot(isize task, isize begin) const {
    return task == 0 ? 0 : task + begin / section_;
  }

  isize (*count_)(const std::byte* mask, isize length) = STREW_KERNEL(count_mask);
  sequence mask_; // one byte for each cell
  isize cell_size_;
  split tasks_;
  isize section_; // cells in one
  bool is_counted_ = false;
  isize counts_[max_sections + split::max_tasks + 1]; // selected cells in each section
  isize before_[split::max_tasks + 1];                // selected cells before each task's
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
