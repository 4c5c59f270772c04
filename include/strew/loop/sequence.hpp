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
  [[gnu::noinline]] explicit sequence(const operand& tensor)
      : loops_(order::logical, tensor.axes, tensor.item_size, layout(), 0), data_(tensor.data),
        item_size_(tensor.item_size), copy_(tensor.copy) {}

  isize size() const { return loops_.size(); }
  isize item_size() const { return item_size_; }

  /// Shortens a chunk to the end of a long contiguous row, so that it needs no buffer.
  isize trim(isize begin, isize count) const {
    const loop_axis& row = loops_.innermost();
    const bool long_rows = row.dst_step == item_size_ && row.extent * item_size_ >= 2048;
    return long_rows ? std::min(count, contiguous_from(begin)) : count;
  }

  bool is_contiguous(isize begin, isize count) const { return count <= contiguous_from(begin); }

  /// Where to put elements [begin, begin + count), before `commit`.
  [[gnu::noinline]] std::byte* window(isize begin, isize count, staging& buffer) const {
    return is_contiguous(begin, count) ? data_ + loops_.dst_offset(begin) : buffer.bytes;
  }

  /// The same, with the present values in it.
  std::byte* read(isize begin, isize count, staging& buffer) const {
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
  [[gnu::noinline]] void copy_from(isize begin, const sequence& src, isize src_begin, isize count,
                                   staging& buffer) const {
    if (is_contiguous(begin, count)) {
      src.exchange(src_begin, count, window(begin, count, buffer), true);
      return;
    }
    const isize most = src.is_contiguous(src_begin, count)
                           ? count
                           : std::max<isize>(staging::capacity / item_size_, 1);
    for (isize done = 0, n = 0; done < count; done += n) {
      n = src.trim(src_begin + done, std::min(most, count - done));
      exchange(begin + done, n, src.read(src_begin + done, n, buffer), false);
    }
  }

private:
  isize contiguous_from(isize begin) const {
    const loop_axis& row = loops_.innermost();
    if (row.dst_step != item_size_) {
      return 1;
    }
    return row.extent - (begin < row.extent ? begin : begin % row.extent);
  }

  /// Copies a range of the list to `packed` if `reading`, or else from it.
  [[gnu::noinline]] void exchange(isize begin, isize count, std::byte* packed, bool reading) const {
    loops_.walk(data_, data_, begin, begin + count, [&](const block& part) {
      const auto& [rows, cols] = std::pair(part.rows, part.cols);
      const isize row_bytes = cols.extent * item_size_;
      copy_(reading ? block{packed,
                            part.dst,
                            {rows.extent, row_bytes, rows.dst_step},
                            {cols.extent, item_size_, cols.dst_step}}
                    : block{part.dst,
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
