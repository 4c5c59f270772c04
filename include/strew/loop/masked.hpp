#pragma once

#include <algorithm>

#include "strew/loop/assign.hpp"
#include "strew/loop/sequence.hpp"
#include "strew/loop/split.hpp"

namespace strew::detail::inline STREW_BUILD {

/// The loop of the masked ops. A mask that is broadcast along the inner axes is never expanded:
/// each of its bytes selects a whole cell of elements.
class masked_loop {
public:
  /// `mask` broadcasts to `shape`, whose elements have `item_size` bytes.
  [[gnu::noinline]] masked_loop(const mask_kernels& kernels, const operand& mask,
                                const layout& shape, isize item_size)
      : kernels_(kernels), mask_(mask, outer_axes(mask.axes, shape)),
        cell_(cell_size(mask.axes, shape)), cell_bytes_(cell_ * item_size),
        pieces_(shape.size() == 0 ? 0 : mask_.size(), cell_bytes_),
        section_((mask_.size() / max_sections / staging::capacity + 1) * staging::capacity) {}

  /// Counts the selected elements, in a time that follows the mask's own size. All moves but
  /// `blend` need this first.
  isize count(const operand& mask, const layout& shape) {
    const operand distinct = mask.with(without_repeats(mask.axes));
    if (shape.size() == 0 || distinct.axes.size() == mask_.size()) {
      return count_sections();
    }
    return masked_loop(kernels_, distinct, distinct.axes, 1).count_sections() *
           (shape.size() / distinct.axes.size());
  }

  /// Also finds where each thread's part of the list begins.
  [[gnu::noinline]] isize count_sections() {
    has_counts_ = true;
    before_[0] = before_[1] = 0;
    pieces_.run([&](isize task, isize begin, isize end) {
      isize total = 0;
      for (isize* slot = counts_ + first_slot(task, begin); begin < end;
           begin += section_, total += *slot++) {
        *slot = 0;
        for_each_stretch(begin, std::min(end, begin + section_),
                         [&](const std::byte* mask, isize /*first*/, isize n) {
                           *slot += kernels_.count(mask, n);
                         });
      }
      before_[task + 1] = total;
    });
    for (isize task = 1; task < pieces_.tasks(); ++task) {
      before_[task + 1] += before_[task];
    }
    return before_[pieces_.tasks()] * cell_;
  }

  /// Makes the loop's `mask` safe to read while `dst` is written, for as long as the result lives.
  [[nodiscard]] scratch detach_mask(operand& mask, const layout& shape, const operand& dst) {
    scratch copy = detach(mask, dst);
    if (copy) {
      mask_ = sequence(mask, outer_axes(mask.axes, shape));
    }
    return copy;
  }

  /// Moves between the selected elements of `tensor`, which has the loop's shape, and `list`.
  [[gnu::noinline]] void run(const operand& tensor, const operand& list) {
    const sides both{sequence(tensor), sequence(list)};
    const bool counted = kernels_.kind != masked_move::blend;
    if (counted && !has_counts_) {
      count_sections();
    }
    pieces_.run([&](isize task, isize begin, isize end) {
      isize listed = counted ? before_[task] : 0;
      for (isize slot = first_slot(task, begin); begin < end; begin += section_, ++slot) {
        const isize length = std::min(end - begin, section_);
        const isize selected = counted ? counts_[slot] : -1;
        // A section that is all true or all false needs no second look at its mask.
        if (selected == length) {
          move_run(both, begin, listed, length);
          listed += length;
        } else if (selected != 0) {
          for_each_stretch(begin, begin + length, [&](const std::byte* mask, isize first, isize n) {
            listed += move_stretch(both, {mask, first, n, listed, n == length ? selected : -1});
          });
        }
      }
    });
  }

private:
  /// From this size on, a cell is worth a copy call of its own.
  static constexpr isize run_bytes = 256;
  static constexpr isize max_sections = 256;

  struct sides {
    sequence tensor;
    sequence list;
  };

  /// `count` cells from cell `first` of the tensor on. Before them, `listed` cells were selected.
  struct chunk {
    const std::byte* mask;
    isize first;
    isize count;
    isize listed;
    isize selected; // or -1, if not yet counted
  };

  [[gnu::noinline]] static layout outer_axes(const layout& mask, const layout& shape) {
    layout outer = broadcast(mask, shape);
    while (outer.rank > 0 && outer.strides[outer.rank - 1] == 0) {
      --outer.rank;
    }
    return outer;
  }

  static isize cell_size(const layout& mask, const layout& shape) {
    isize cell = 1;
    for (int a = shape.rank - 1; a >= 0 && broadcast_stride(mask, a, shape.rank) == 0; --a) {
      cell *= shape.shape[a];
    }
    return cell;
  }

  isize first_slot(isize task, isize begin) const {
    return task == 0 ? 0 : task + begin / section_;
  }

  /// Calls `visit(bytes, first, count)` for contiguous stretches of the mask that cover [begin,
  /// end).
  [[gnu::noinline]] void
  for_each_stretch(isize begin, isize end,
                   function_ref<void(const std::byte*, isize, isize)> visit) const {
    staging buffer;
    for (isize n = 0; begin < end; begin += n) {
      n = mask_.trim(begin, std::min(end - begin, staging::capacity));
      visit(mask_.read(begin, n, buffer), begin, n);
    }
  }

  /// Cuts a stretch into chunks that fit the buffers, and returns how many cells it selects.
  isize move_stretch(const sides& both, const chunk& stretch) const {
    const bool fits = cell_bytes_ >= run_bytes || stretch.count * cell_bytes_ <= staging::capacity;
    const isize most = fits ? stretch.count : staging::capacity / cell_bytes_;
    isize selected = 0;
    for (isize done = 0, n = 0; done < stretch.count; done += n) {
      const isize first = stretch.first + done;
      n = std::min(stretch.count - done, most);
      n = cell_ == 1 ? both.tensor.trim(first, n) : n;
      const chunk part{stretch.mask + done, first, n,
                       kernels_.kind == masked_move::blend ? first : stretch.listed + selected,
                       n == stretch.count && stretch.selected >= 0
                           ? stretch.selected
                           : kernels_.count(stretch.mask + done, n)};
      if (part.selected > 0) {
        prefers_runs(both, part) ? move_runs(both, part) : move_cells(both, part);
      }
      selected += part.selected;
    }
    return selected;
  }

  /// Runs cost a call each, but touch only what is selected and need no buffer for the tensor.
  bool prefers_runs(const sides& both, const chunk& part) const {
    const isize elements = part.count * cell_;
    return cell_bytes_ >= run_bytes || part.selected == part.count ||
           (part.selected * 32 < elements && !both.tensor.is_line(part.first * cell_, elements));
  }

  [[gnu::noinline]] void move_run(const sides& both, isize in_tensor, isize in_list,
                                  isize cells) const {
    if (kernels_.kind == masked_move::compress) {
      both.list.copy_from(in_list * cell_, both.tensor, in_tensor * cell_, cells * cell_);
    } else {
      both.tensor.copy_from(in_tensor * cell_, both.list, in_list * cell_, cells * cell_);
    }
  }

  void move_runs(const sides& both, const chunk& part) const {
    isize packed = 0;
    kernels_.runs(part.mask, part.count, [&](isize first, isize length) {
      move_run(both, part.first + first,
               part.listed + (kernels_.kind == masked_move::blend ? first : packed), length);
      packed += length;
    });
  }

  /// Cells that lie `step` bytes apart: in their tensor if they do so there, or else in `buffer`.
  struct cell_line {
    std::byte* data;
    isize step;
  };

  [[gnu::noinline]] cell_line line_of(const sequence& side, isize first, isize cells,
                                      staging& buffer) const {
    // A repeated value is worth expanding, as the vector kernel can then take it.
    if (cell_ == 1 && side.step() != 0 && side.is_line(first, cells)) {
      return {side.address(first), side.step()};
    }
    return {side.read(first * cell_, cells * cell_, buffer), cell_bytes_};
  }

  void move_cells(const sides& both, const chunk& part) const {
    staging tensor_buffer;
    staging list_buffer;
    const isize listed = kernels_.kind == masked_move::blend ? part.count : part.selected;
    const cell_line tensor = line_of(both.tensor, part.first, part.count, tensor_buffer);
    const cell_line list = line_of(both.list, part.listed, listed, list_buffer);
    const bool compresses = kernels_.kind == masked_move::compress;
    const cell_line& dst = compresses ? list : tensor;
    const cell_line& src = compresses ? tensor : list;
    kernels_.move({dst.data,
                   src.data,
                   part.mask,
                   {part.count, dst.step, src.step},
                   part.selected,
                   cell_bytes_});
    if (compresses) {
      both.list.commit(part.listed * cell_, listed * cell_, list.data, list_buffer);
    } else {
      both.tensor.commit(part.first * cell_, part.count * cell_, tensor.data, tensor_buffer);
    }
  }

  mask_kernels kernels_;
  sequence mask_; // one byte for each cell
  isize cell_;    // elements in a cell
  isize cell_bytes_;
  split pieces_;
  bool has_counts_ = false;
  isize section_;                                     // cells that share one slot of counts_
  isize counts_[max_sections + split::max_tasks + 1]; // selected cells in each section
  isize before_[split::max_tasks + 1];                // selected cells before each piece
};

} // namespace strew::detail::inline STREW_BUILD
