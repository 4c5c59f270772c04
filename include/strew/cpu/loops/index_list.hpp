#pragma once

// Indices of any integer type and stride, read a chunk at a time as positions on one axis: on an
// axis of length 5, the indices {3, -1} are the positions {3, 4}. Contiguous 64-bit indices with
// none to wrap are used where they lie.

#include "strew/cpu/kernels/moves.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class index_list {
public:
  static constexpr isize chunk = 2048;

  /// `indices` has rank 0 or 1, and may be pointed at a copy of itself later.
  index_list(const index_input& indices, isize length)
      : indices_(indices), tensor_(indices.tensor), size_(tensor_.axes.size()), length_(length) {}

  isize size() const { return size_; }

  [[nodiscard]] STREW_NOINLINE bool check(const char* op, int axis) {
    are_positions_ = tensor_.item_size == 8 && step() == 8 &&
                     STREW_KERNEL(all_are_positions)(tensor_.data, size_, length_);
    isize buffer[chunk];
    const isize distinct = step() == 0 ? 1 : size_;
    for (isize first = 0; !are_positions_ && first < distinct; first += chunk) {
      if (!convert(first, std::min(chunk, distinct - first), buffer)) {
        while (check_index(op, indices_.as_given(tensor_.data + first * step()), axis, length_)) {
          ++first;
        }
        return false;
      }
    }
    return true;
  }

  /// `count` checked positions from `first` on, as isize. They may lie in `buffer`.
  const std::byte* read(isize first, isize count, isize* buffer) const {
    if (are_positions_) {
      return tensor_.data + first * size_of<isize>;
    }
    convert(first, count, buffer);
    return reinterpret_cast<const std::byte*>(buffer);
  }

private:
  isize step() const { return (size_ > 1 ? tensor_.axes.strides[0] : 1) * tensor_.item_size; }

  bool convert(isize first, isize count, isize* positions) const {
    STREW_ASSERT(count <= chunk);
    return indices_.read.as<index_reader>()(tensor_.data + first * step(), step(), count, length_,
                                            positions);
  }

  const index_input& indices_;
  const operand& tensor_;
  isize size_;
  isize length_;
  bool are_positions_ = false;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
