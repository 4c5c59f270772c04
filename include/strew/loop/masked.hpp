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
  masked_loop(const mask_kernels& kernels, const operand& mask, const layout& shape,
              isize item_size)
      : kernels_(kernels), mask_(mask.with(outer_axes(mask.axes, shape))),
        cell_(shape.size() == 0 ? 1 : shape.size() / mask_.size()),
        
        pieces_(shape.size() == 0 ? 0 : mask_.size(),
                cell_ * item_size) {}

  /// Counts the selected elements. All moves but `blend` need this first: it also finds where each
  /// thread's part of the list begins.
  isize count() {
    before_[0] = before_[1] = 0;
    pieces_.run([&](isize task, isize begin, isize end) {
      staging buffer;
      isize selected = 0;
      for (isize n = 0; begin < end; begin += n) {
        n = mask_.trim(begin, std::min(end - begin, staging::capacity));
        selected += kernels_.count(mask_.read(begin, n, buffer), n);
      }
      before_[task + 1] = selected;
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
      mask_ = sequence(mask.with(outer_axes(mask.axes, shape)));
    }
    return copy;
  }

  /// Moves between the selected elements of `tensor`, which has the loop's shape, and `list`.
  void run(const operand& tensor, const operand& list) const {
    const sides both{sequence(tensor), sequence(list)};
    const isize cell_bytes = cell_ * tensor.item_size;
    const isize most = cell_bytes >= run_bytes ? staging::capacity : staging::capacity / cell_bytes;
    pieces_.run([&](isize task, isize begin, isize end) {
      staging buffer;
      isize listed = kernels_.kind == masked_move::blend ? 0 : before_[task];
      for (isize n = 0; begin < end; begin += n) {
        n = mask_.trim(begin, std::min(end - begin, most));
        if (cell_ == 1) {
          n = both.tensor.trim(begin, n);
        }
        const std::byte* mask = mask_.read(begin, n, buffer);
        const chunk part{mask, begin, n, kernels_.kind == masked_move::blend ? begin : listed,
                         kernels_.count(mask, n)};
        if (part.selected > 0) {
          prefers_runs(both, part) ? move_runs(both, part) : move_cells(both, part);
        }
        listed += part.selected;
      }
    });
  }

private:
  /// From this size on, a cell is worth a copy call of its own.
  static constexpr isize run_bytes = 256;

  struct sides {
    sequence tensor;
    sequence list;
  };

  /// `count` cells from cell `first` of the tensor and cell `listed` of the list.
  struct chunk {
    const std::byte* mask;
    isize first;
    isize count;
    isize listed;
    isize selected;
  };

  static layout outer_axes(const layout& mask, const layout& shape) {
    layout outer = broadcast(mask, shape);
    while (outer.rank > 0 && outer.strides[outer.rank - 1] == 0) {
      --outer.rank;
    }
    return outer;
  }

  /// Runs cost a call each, but touch only what is selected and need no buffer for the tensor.
  bool prefers_runs(const sides& both, const chunk& part) const {
    const isize most_runs = std::min(part.selected, part.count - part.selected + 1);
    const isize elements = part.count * cell_;
    return cell_ * both.tensor.item_size() >= run_bytes || part.selected == part.count ||
           (most_runs * 48 < elements && !both.tensor.is_contiguous(part.first * cell_, elements));
  }

  void move_runs(const sides& both, const chunk& part) const {
    staging buffer;
    isize packed = 0;
    kernels_.runs(part.mask, part.count, [&](isize first, isize length) {
      const isize in_tensor = (part.first + first) * cell_;
      const isize in_list =
          (part.listed + (kernels_.kind == masked_move::blend ? first : packed)) * cell_;
      if (kernels_.kind == masked_move::compress) {
        both.list.copy_from(in_list, both.tensor, in_tensor, length * cell_, buffer);
      } else {
        both.tensor.copy_from(in_tensor, both.list, in_list, length * cell_, buffer);
      }
      packed += length;
    });
  }

  void move_cells(const sides& both, const chunk& part) const {
    staging tensor_buffer;
    staging list_buffer;
    const isize first = part.first * cell_;
    const isize elements = part.count * cell_;
    const isize first_listed = part.listed * cell_;
    const isize listed = kernels_.kind == masked_move::blend ? elements : part.selected * cell_;
    const isize cell_bytes = cell_ * both.tensor.item_size();
    std::byte* tensor = both.tensor.read(first, elements, tensor_buffer);
    if (kernels_.kind == masked_move::compress) {
      std::byte* list = both.list.window(first_listed, listed, list_buffer);
      kernels_.move({list, tensor, part.mask, part.count, part.selected, cell_bytes});
      both.list.commit(first_listed, listed, list, list_buffer);
    } else {
      const std::byte* list = both.list.read(first_listed, listed, list_buffer);
      kernels_.move({tensor, list, part.mask, part.count, part.selected, cell_bytes});
      both.tensor.commit(first, elements, tensor, tensor_buffer);
    }
  }

  mask_kernels kernels_;
  sequence mask_; // one byte for each cell
  isize cell_;    // elements in a cell
  split pieces_;
  isize before_[split::max_tasks + 1]; // selected cells before each piece
};

} // namespace strew::detail::inline STREW_BUILD
