#pragma once

// Moves the selected cells of a tensor to or from a list, a chunk at a time, in one of two ways.
//
//     mask     1 1 1 0 0 1 1 0
//     by runs  two copies, of 3 cells and of 2: for large cells, or few of them in strided memory
//     by cells one call of the vector kernel, with both sides as lines of memory

#include "strew/cpu/loops/mask_cells.hpp"
#include "strew/engine/kernel_keys.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class masked_mover {
public:
  /// `tensor` has the shape that `mask` was made for.
  masked_mover(masked_move move, masked_kernel kernel, const mask_cells& mask,
               const operand& tensor, const operand& list)
      : move_(move), kernel_(kernel), mask_(mask), tensor_(tensor), list_(list),
        cell_(mask.cell_size()), cell_bytes_(cell_ * tensor.value_size()) {}

  STREW_NOINLINE void run() const {
    STREW_ASSERT(mask_.is_counted() == (move_ != masked_move::blend));
    mask_.for_each_section([&](const mask_cells::section& part) {
      if (part.selected == part.count) {
        move_run(part.first, part.listed, part.count);
      } else if (part.selected != 0) {
        isize listed = part.listed;
        mask_.read(
            part.first, part.first + part.count, [&](const std::byte* mask, isize first, isize n) {
              listed +=
                  move_in_chunks({mask, first, n, listed, n == part.count ? part.selected : -1});
            });
      }
    });
  }

private:
  /// From this size on, a cell is worth a copy call of its own.
  static constexpr isize run_bytes = 256;

  /// `count` cells from cell `first` of the tensor on, whose part of the list starts at `listed`.
  struct chunk {
    const std::byte* mask;
    isize first;
    isize count;
    isize listed;
    isize selected; // or -1, if not yet counted
  };

  /// Cuts `whole` into chunks that fit the buffers, and returns how many cells it selects.
  isize move_in_chunks(const chunk& whole) const {
    const bool fits = cell_bytes_ >= run_bytes || whole.count * cell_bytes_ <= staging::capacity;
    const isize most = fits ? whole.count : staging::capacity / cell_bytes_;
    isize selected = 0;
    for (isize done = 0, n = 0; done < whole.count; done += n) {
      const isize first = whole.first + done;
      n = std::min(whole.count - done, most);
      n = cell_ == 1 ? tensor_.trim(first, n) : n;
      const bool is_counted = n == whole.count && whole.selected >= 0;
      const chunk part{whole.mask + done, first, n,
                       move_ == masked_move::blend ? first : whole.listed + selected,
                       is_counted ? whole.selected : mask_.count_bytes(whole.mask + done, n)};
      if (part.selected > 0) {
        prefers_runs(part) ? move_by_runs(part) : move_by_cells(part);
      }
      selected += part.selected;
    }
    return selected;
  }

  /// Runs cost a call each, but touch only what is selected and need no buffer for the tensor.
  bool prefers_runs(const chunk& part) const {
    const isize elements = part.count * cell_;
    return cell_bytes_ >= run_bytes || part.selected == part.count ||
           (part.selected * 32 < elements && !tensor_.is_line(part.first * cell_, elements));
  }

  STREW_NOINLINE void move_run(isize in_tensor, isize in_list, isize cells) const {
    if (move_ == masked_move::compress) {
      list_.copy_from(in_list * cell_, tensor_, in_tensor * cell_, cells * cell_);
    } else {
      tensor_.copy_from(in_tensor * cell_, list_, in_list * cell_, cells * cell_);
    }
  }

  void move_by_runs(const chunk& part) const {
    isize packed = 0;
    STREW_KERNEL(visit_runs)(part.mask, part.count, [&](isize first, isize length) {
      move_run(part.first + first, part.listed + (move_ == masked_move::blend ? first : packed),
               length);
      packed += length;
    });
  }

  /// Cells that lie `step` bytes apart: in their tensor if they do so there, or else in a buffer.
  struct cell_line {
    std::byte* data;
    isize step;
  };

  STREW_NOINLINE cell_line line_in(const sequence& side, isize first, isize cells,
                                   staging& buffer) const {
    // A repeated value is worth expanding, as the vector kernel can then take it.
    if (cell_ == 1 && side.step() != 0 && side.is_line(first, cells)) {
      return {side.address(first), side.step()};
    }
    STREW_ASSERT(cells * cell_bytes_ <= staging::capacity);
    return {side.read(first * cell_, cells * cell_, buffer.bytes), cell_bytes_};
  }

  void move_by_cells(const chunk& part) const {
    staging tensor_buffer;
    staging list_buffer;
    const isize listed = move_ == masked_move::blend ? part.count : part.selected;
    const cell_line tensor = line_in(tensor_, part.first, part.count, tensor_buffer);
    const cell_line list = line_in(list_, part.listed, listed, list_buffer);
    const bool compresses = move_ == masked_move::compress;
    const cell_line& dst = compresses ? list : tensor;
    const cell_line& src = compresses ? tensor : list;
    kernel_({dst.data,
             src.data,
             part.mask,
             {part.count, dst.step, src.step},
             part.selected,
             cell_bytes_});
    if (compresses) {
      list_.commit(part.listed * cell_, listed * cell_, list.data, list_buffer.bytes);
    } else {
      tensor_.commit(part.first * cell_, part.count * cell_, tensor.data, tensor_buffer.bytes);
    }
  }

  masked_move move_;
  masked_kernel kernel_;
  const mask_cells& mask_;
  sequence tensor_;
  sequence list_;
  isize cell_; // elements in one
  isize cell_bytes_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
