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
      : mask_cells(mask, cell_axes(mask.axes, shape), elements_per_cell(mask.axes, shape),
                   item_size) {}

  /// The same with the mask's layout `cells`, each of `cell_size` elements.
  mask_cells(const operand& mask, const layout& cells, isize cell_size, isize item_size)
      : mask_(mask, cells), cell_size_(cell_size),
        pieces_(cell_size == 0 ? 0 : mask_.size(), cell_size * item_size),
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
    pieces_.run([&](isize piece, isize begin, isize end) {
      before_[piece + 1] = 0;
      for (isize* slot = counts_ + first_slot(piece, begin); begin < end; begin += section_) {
        *slot = 0;
        read(begin, std::min(end, begin + section_),
             [&](const std::byte* mask, isize /*first*/, isize n) { *slot += count_(mask, n); });
        before_[piece + 1] += *slot++;
      }
    });
    for (isize piece = 1; piece < pieces_.count(); ++piece) {
      before_[piece + 1] += before_[piece];
    }
    is_counted_ = true;
    return before_[pieces_.count()] * cell_size_;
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
    pieces_.run([&](isize piece, isize begin, isize end) {
      isize listed = is_counted_ ? before_[piece] : -1;
      for (isize slot = first_slot(piece, begin); begin < end; begin += section_, ++slot) {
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

  /// Each piece starts a section of its own.
  isize first_slot(isize piece, isize begin) const {
    return piece == 0 ? 0 : piece + begin / section_;
  }

  isize (*count_)(const std::byte* mask, isize length) = STREW_KERNEL(count_mask);
  sequence mask_; // one byte for each cell
  isize cell_size_;
  split pieces_;
  isize section_; // cells in one
  bool is_counted_ = false;
  isize counts_[max_sections + split::max_pieces + 1]; // selected cells in each section
  isize before_[split::max_pieces + 1];                // selected cells before each piece's
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
