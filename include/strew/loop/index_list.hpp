#pragma once

#include <algorithm>
#include <memory>

#include "strew/loop/overlap.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Indices of any integer type, read a chunk at a time as positions on one axis.
class index_list {
public:
  static constexpr isize chunk = 2048;

  /// `indices` has rank 0 or 1. Its copy kernel is not used.
  index_list(const operand& indices, const index_kernels& kernels)
      : indices_(indices), kernels_(kernels), size_(indices.axes.size()),
        step_(size_ > 1 ? indices.axes.strides[0] * indices.item_size : indices.item_size) {}

  isize size() const { return size_; }

  void check_rank(const char* op) const {
    if (indices_.axes.rank > 1) {
      fail(error::invalid_argument, op, "index must have rank 0 or 1, but its shape is {}",
           {indices_.axes.extents()});
    }
  }

  /// Checks every index, and fixes the axis that they refer to.
  [[gnu::noinline]] void check(const char* op, int axis, isize length) {
    length_ = length;
    if (indices_.item_size == 8 && step_ == 8 &&
        kernels_.all_are_positions(indices_.data, size_, length)) {
      positions_ = indices_.data;
      return;
    }
    isize buffer[chunk];
    const isize distinct = step_ == 0 ? 1 : size_;
    for (isize first = 0; first < distinct; first += chunk) {
      const isize count = std::min(chunk, distinct - first);
      if (!kernels_.read(indices_.data + first * step_, step_, count, length, buffer)) {
        for (isize i = first; i < first + count; ++i) {
          checked_index(op, kernels_.as_given(indices_.data + i * step_), axis, length);
        }
      }
    }
  }

  /// `count` positions from `first` on, as isize. They may lie in `buffer`.
  const std::byte* read(isize first, isize count, isize* buffer) const {
    if (positions_ != nullptr) {
      return positions_ + first * size_of<isize>;
    }
    kernels_.read(indices_.data + first * step_, step_, count, length_, buffer);
    return reinterpret_cast<const std::byte*>(buffer);
  }

  /// Makes the checked list safe to read while `dst` is written.
  [[gnu::noinline]] void detach_from(const operand& dst) {
    if (may_meet(indices_, dst)) {
      copy_.reset(new isize[static_cast<std::size_t>(size_)]);
      positions_ = nullptr;
      positions_ = read(0, size_, copy_.get());
    }
  }

private:
  operand indices_;
  index_kernels kernels_;
  isize size_;
  isize step_;
  isize length_ = 0;
  const std::byte* positions_ = nullptr; // set if they need no conversion
  std::unique_ptr<isize[]> copy_;
};

} // namespace strew::detail::inline STREW_BUILD
