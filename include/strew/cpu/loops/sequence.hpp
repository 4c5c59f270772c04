#pragma once

// A tensor as one list in logical order, any part of which can be had as contiguous memory: its own
// where that is contiguous, and a buffer where not. So only the copy kernel needs to know strides,
// or to convert.
//
//     std::byte* place = tensor.read(begin, count, buffer.bytes);
//     change(place, count);
//     tensor.commit(begin, count, place, buffer.bytes);

#include "strew/cpu/loops/staging.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class sequence {
public:
  explicit sequence(const host_tensor& tensor) : sequence(tensor, tensor.axes) {}

  /// The memory of `tensor` with another layout.
  sequence(const host_tensor& tensor, const layout& axes)
      : nest_(order::logical, {{axes, tensor.item_size}}), data_(tensor.data), way_(tensor) {}

  isize size() const { return nest_.size; }

  /// Shortens a chunk to the end of a long row, so that it is one line. Rows of a transposed tensor
  /// stay together, as they share their cache lines.
  STREW_NOINLINE isize trim(isize begin, isize count) const {
    const plan_axis<1>& rows = nest_.axes[1];
    const bool transposed =
        rows.extent > 1 && rows.steps[0] != 0 && magnitude(rows.steps[0]) < magnitude(step());
    const bool long_rows = nest_.axes[0].extent * way_.value_size >= 2048 && !transposed;
    return long_rows ? std::min(count, left_in_row(begin)) : count;
  }

  /// Whether these elements lie `step()` bytes apart, and need no conversion.
  bool is_line(isize begin, isize count) const {
    return !way_.converts() && count <= left_in_row(begin);
  }
  /// Whether they are all the same one.
  bool is_constant(isize begin, isize count) const {
    return step() == 0 && count <= left_in_row(begin);
  }

  isize step() const { return nest_.axes[0].steps[0]; }
  isize row_length() const { return nest_.axes[0].extent; }

  isize left_in_row(isize begin) const {
    return row_length() - (begin < row_length() ? begin : begin % row_length());
  }

  std::byte* address(isize position) const {
    return position == 0 ? data_ : data_ + nest_.offset(0, position);
  }

  bool is_contiguous(isize begin, isize count) const {
    return (count == 1 || step() == way_.value_size) && is_line(begin, count);
  }

  /// Where to put elements [begin, begin + count) before `commit`: in the tensor, or in `buffer`.
  std::byte* place_for(isize begin, isize count, std::byte* buffer) const {
    return is_contiguous(begin, count) ? address(begin) : buffer;
  }

  /// Returns these elements as contiguous memory, gathered into `buffer` if need be.
  STREW_NOINLINE std::byte* read(isize begin, isize count, std::byte* buffer) const {
    std::byte* place = place_for(begin, count, buffer);
    if (place == buffer) {
      exchange(begin, count, place, true);
    }
    return place;
  }

  /// Writes the elements back, if `place` is the buffer.
  void commit(isize begin, isize count, const std::byte* place, std::byte* buffer) const {
    if (place == buffer) {
      exchange(begin, count, buffer, false);
    }
  }

  /// Copies `count` elements of `src`, from `src_begin` on, to this one's from `begin` on.
  STREW_NOINLINE void copy_from(isize begin, const sequence& src, isize src_begin,
                                isize count) const {
    if (is_contiguous(begin, count)) {
      src.exchange(src_begin, count, address(begin), true);
      return;
    }
    staging buffer;
    const isize most = src.is_contiguous(src_begin, count)
                           ? count
                           : std::max<isize>(staging::capacity / way_.value_size, 1);
    for (isize done = 0, n = 0; done < count; done += n) {
      n = src.trim(src_begin + done, std::min(most, count - done));
      exchange(begin + done, n, src.read(src_begin + done, n, buffer.bytes), false);
    }
  }

  /// Moves on to a tensor of the same layout.
  void move_to(std::byte* data) { data_ = data; }

  /// Copies elements [begin, begin + count) to `packed` if `reading`, or else from it.
  STREW_NOINLINE void exchange(isize begin, isize count, std::byte* packed, bool reading) const {
    const plan_axis<1>& line = nest_.axes[0];
    if (count <= left_in_row(begin) && way_.unpack == nullptr) {
      way_.kernel(
          reading
              ? block{packed, address(begin), {1, 0, 0}, {count, way_.value_size, line.steps[0]}}
              : block{address(begin), packed, {1, 0, 0}, {count, line.steps[0], way_.value_size}});
      return;
    }
    for_each_box(nest_, begin, begin + count, count, [&](const plan<1>& box) {
      plan<2> pair;
      pair.restart_at({reading ? 0 : box.origins[0], reading ? box.origins[0] : 0});
      for (int a = 0; a < box.rank; ++a) {
        const isize own = box.axes[a].steps[0];
        const isize dense = pair.size * way_.value_size;
        pair.push({box.axes[a].extent, {reading ? dense : own, reading ? own : dense}});
      }
      std::byte* dst = reading ? packed : data_;
      const std::byte* src = reading ? data_ : packed;
      // The stack is too deep here for the buffer of a shuffled conversion.
      way_.converts() ? copy_unshuffled(pair, dst, src, way_) : copy_box(pair, dst, src, way_);
      packed += box.size * way_.value_size;
    });
  }

private:
  plan<1> nest_;
  std::byte* data_;
  copy_way way_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
