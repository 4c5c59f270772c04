#pragma once

// A mask as a list of cells, which plan/broadcast.hpp explains.
//
// Counting keeps the number of selected cells in each section of the mask. That tells each thread
// where its packed elements begin, and spares a section that is all true or all false a second
// read.

#include "strew/cpu/kernels/masked.hpp"
#include "strew/cpu/loops/copy.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class mask_cells {
public:
  /// The mask has the layout `cells`, each of `cell_size` elements of `item_size` bytes. It counts
  /// them.
  STREW_NOINLINE mask_cells(const host_tensor& mask, const layout& cells, isize cell_size,
                            isize item_size)
      : mask_(mask, cells), cell_size_(cell_size),
        tasks_(cell_size == 0 ? 0 : mask_.size(), cell_size * item_size),
        section_((mask_.size() / max_sections / wide_staging::capacity + 1) *
                 wide_staging::capacity) {
    count();
  }

  /// The number of selected elements.
  isize selected() const { return before_[tasks_.count()] * cell_size_; }
  isize cell_size() const { return cell_size_; }

  isize count_bytes(const std::byte* mask, isize length) const { return count_(mask, length); }

  /// Cells [first, first + count), of which `selected` are so, after `packed` earlier ones.
  struct section {
    isize first;
    isize count;
    isize packed;
    isize selected;
  };

  /// Shares the sections out among the threads.
  template <class Visit>
  void for_each_section(const Visit& visit) const {
    tasks_.run([&](isize task, isize begin, isize end) {
      isize packed = before_[task];
      for (isize slot = first_slot(task, begin); begin < end; begin += section_, ++slot) {
        visit(section{begin, std::min(end - begin, section_), packed, counts_[slot]});
        packed += counts_[slot];
      }
    });
  }

  /// Calls `visit(bytes, first, count)` for contiguous parts of the mask that cover these cells.
  STREW_NOINLINE void read(isize begin, isize end,
                           function_ref<void(const std::byte*, isize, isize)> visit) const {
    wide_staging buffer;
    for (isize n = 0; begin < end; begin += n) {
      n = mask_.trim(begin, std::min(end - begin, wide_staging::capacity));
      visit(mask_.read(begin, n, buffer.bytes), begin, n);
    }
  }

private:
  static constexpr isize max_sections = 256;

  void count() {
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
  }

  /// Each task starts a section of its own.
  isize first_slot(isize task, isize begin) const {
    return task == 0 ? 0 : task + begin / section_;
  }

  isize (*count_)(const std::byte* mask, isize length) = STREW_KERNEL(count_mask);
  sequence mask_; // one byte for each cell
  isize cell_size_;
  split tasks_;
  isize section_;                                     // cells in one
  isize counts_[max_sections + split::max_tasks + 1]; // selected cells in each section
  isize before_[split::max_tasks + 1];                // selected cells before each task's
};

/// A mask that a loop counts in order to check it, and may then go through.
class counted_mask {
public:
  /// `mask` broadcasts to `shape`. With `merges`, a cell is all that its byte repeats over.
  counted_mask(const host_tensor& mask, const layout& shape, bool merges, isize item_size)
      : mask_(mask), shape_(shape), merges_(merges), item_size_(item_size) {}

  /// The number of selected elements. The count is kept for `cells()` if that `follows`, unless a
  /// refusal would have to wait for each repeat of the mask to be counted.
  STREW_NOINLINE isize count(bool follows) {
    const isize size = shape_.size();
    const isize distinct = distinct_size(mask_.axes);
    if (size == 0 || (follows && distinct * cell_size() == size)) {
      return cells().selected();
    }
    const host_tensor once = in_memory_order(mask_.with(without_repeats(mask_.axes)));
    return mask_cells(once, once.axes, 1, 1).selected() * (size / distinct);
  }

  STREW_NOINLINE const mask_cells& cells() {
    if (!is_counted_ || counted_at_ != mask_.data) { // the driver may have moved it aside
      new (&slot_.cells) mask_cells(mask_, merges_ ? cell_axes(mask_.axes, shape_) : mask_.axes,
                                    cell_size(), item_size_);
      is_counted_ = true;
      counted_at_ = mask_.data;
    }
    return slot_.cells;
  }

private:
  union room {
    room() {} // NOLINT(modernize-use-equals-default)
    mask_cells cells;
  };

  isize cell_size() const { return merges_ ? elements_per_cell(mask_.axes, shape_) : 1; }

  const host_tensor& mask_;
  const layout& shape_;
  bool merges_;
  isize item_size_;
  bool is_counted_ = false;
  const std::byte* counted_at_ = nullptr;
  room slot_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
