#pragma once

#include <algorithm>

#include "strew/loop/plan.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Stack space through which strided elements pass. A few of these fit in the L1 and L2 caches.
struct staging {
  static constexpr isize capacity = 16384;
  alignas(64) std::byte bytes[capacity];
};

/// A tensor as one list in logical order, any part of which can be had as contiguous memory: its
/// own where that is contiguous, and a buffer where not. So only the copy kernel needs to know
/// strides.
class sequence {
public:
  explicit sequence(const operand& tensor) : sequence(tensor, tensor.axes) {}

  /// The memory of `tensor` with another layout.
  sequence(const operand& tensor, const layout& axes)
      : loops_(order::logical, axes, tensor.item_size, layout(), 0), data_(tensor.data),
        item_size_(tensor.item_size), copy_(tensor.copy) {}

  isize size() const { return loops_.size(); }

  /// Shortens a chunk to the end of a long row, so that it is one line. Rows of a transposed tensor
  /// stay together, as they share their cache lines.
  [[gnu::noinline]] isize trim(isize begin, isize count) const {
    const bool long_rows =
        loops_.innermost().extent * item_size_ >= 2048 && !loops_.is_transposed();
    return long_rows ? std::min(count, left_in_row(begin)) : count;
  }

  /// Whether these elements lie `step()` bytes apart.
  bool is_line(isize begin, isize count) const { return count <= left_in_row(begin); }
  isize step() const { return loops_.innermost().dst_step; }
  std::byte* address(isize position) const {
    return position == 0 ? data_ : data_ + loops_.dst_offset(position);
  }

  bool is_contiguous(isize begin, isize count) const {
    return count == 1 || (step() == item_size_ && is_line(begin, count));
  }

  /// Where to put elements [begin, begin + count), before `commit`.
  std::byte* window(isize begin, isize count, staging& buffer) const {
    return is_contiguous(begin, count) ? address(begin) : buffer.bytes;
  }

  /// The same, with the present values in it.
  [[gnu::noinline]] std::byte* read(isize begin, isize count, staging& buffer) const {
    std::byte* place = window(begin, count, buffer);
    if (place == buffer.bytes) {
      exchange(begin, count, place, true);
    }
    return place;
  }

  void commit(isize begin, isize count, const std::byte* place, staging& buffer) const {
    if (place == buffer.bytes) {
      exchange(begin, count, buffer.bytes, false);
    }
  }

  /// Copies `count` elements of `src`, from `src_begin` on, to this one's from `begin` on.
  [[gnu::noinline]] void copy_from(isize begin, const sequence& src, isize src_begin,
                                   isize count) const {
    if (is_contiguous(begin, count)) {
      src.exchange(src_begin, count, address(begin), true);
      return;
    }
    staging buffer;
    const isize most = src.is_contiguous(src_begin, count)
                           ? count
                           : std::max<isize>(staging::capacity / item_size_, 1);
    for (isize done = 0, n = 0; done < count; done += n) {
      n = src.trim(src_begin + done, std::min(most, count - done));
      exchange(begin + done, n, src.read(src_begin + done, n, buffer), false);
    }
  }

private:
  isize left_in_row(isize begin) const {
    const isize length = loops_.innermost().extent;
    return length - (begin < length ? begin : begin % length);
  }

  /// Copies a range of the list to `packed` if `reading`, or else from it.
  [[gnu::noinline]] void exchange(isize begin, isize count, std::byte* packed, bool reading) const {
    loops_.walk(data_, data_, begin, begin + count, [&](const block& part) {
      const auto& [own, unused, rows, cols] = part;
      const isize row_bytes = cols.extent * item_size_;
      copy_(reading ? block{packed,
                            own,
                            {rows.extent, row_bytes, rows.dst_step},
                            {cols.extent, item_size_, cols.dst_step}}
                    : block{own,
                            packed,
                            {rows.extent, rows.dst_step, row_bytes},
                            {cols.extent, cols.dst_step, item_size_}});
      packed += rows.extent * row_bytes;
    });
  }

  plan loops_;
  std::byte* data_;
  isize item_size_;
  block_kernel copy_;
};

} // namespace strew::detail::inline STREW_BUILD
