#pragma once

// Reorders the slices of a tensor in place, as beam search does, and copies only those that change.
// With the sources {0, 2, 1, 1}, slice 3 takes slice 1 at once, as nothing reads it. Slices 1 and 2
// are then a cycle, which turns through a buffer.

#include "strew/core/slicing.hpp"
#include "strew/cpu/loops/copy.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class slice_reorder {
public:
  void ask(host_scratch& scratch, isize length) {
    length_ = length;
    memory_ = scratch.ask(length, 2 * size_of<isize>);
  }

  /// Which slice each one is to take. Fill it before `run`.
  isize* sources() const { return memory_.data<isize>(); }

  STREW_COLD void run(const host_tensor& tensor, int axis) const {
    host_tensor first = tensor;
    remove_axis(first.axes, axis);
    first = in_memory_order(first);
    const isize step = tensor.axes.strides[axis] * tensor.item_size;
    isize* source = sources();
    isize* readers = source + length_;
    std::fill_n(readers, length_, 0);
    for (isize i = 0; i < length_; ++i) {
      ++readers[source[i]];
    }
    host_tensor to = first;
    host_tensor from = first;
    for (isize start = 0; start < length_; ++start) {
      for (isize i = start; readers[i] == 0 && source[i] != i;) {
        const isize next = std::exchange(source[i], i);
        to.data = first.data + i * step;
        from.data = first.data + next * step;
        copy_elements(to, from);
        --readers[next];
        i = next;
      }
    }
    for (isize start = 0; start < length_; ++start) {
      if (source[start] != start) {
        turn_cycle(first, step, start);
      }
    }
  }

private:
  STREW_COLD void turn_cycle(const host_tensor& first, isize step, isize start) const {
    isize* source = sources();
    sequence to(first);
    sequence from(first);
    staging buffer;
    const isize most = staging::capacity / first.item_size;
    for (isize begin = 0; begin < to.size(); begin += most) {
      const isize count = std::min(most, to.size() - begin);
      to.move_to(first.data + start * step);
      to.exchange(begin, count, buffer.bytes, true);
      for (isize i = source[start]; i != start; i = source[i]) {
        from.move_to(first.data + i * step);
        to.copy_from(begin, from, begin, count);
        to = from;
      }
      to.exchange(begin, count, buffer.bytes, false);
    }
    for (isize i = start; source[i] != i;) {
      const isize next = source[i];
      source[i] = i;
      i = next;
    }
  }

  scratch_part memory_;
  isize length_ = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
