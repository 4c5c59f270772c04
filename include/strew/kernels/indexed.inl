// Kernels that go through a list of positions on one axis.

/// Reads `count` indices that lie `step` bytes apart, and wraps the negative ones by `length`.
/// Returns whether all of them then lie in [0, length).
template <class Index>
bool read_positions(const std::byte* indices, isize step, isize count, isize length,
                    isize* positions) {
  std::uint64_t largest = 0;
  for (isize i = 0; i < count; ++i) {
    const isize index = integer(load_element<Index>(indices + i * step));
    positions[i] = index + (index >> 63 & length);
    largest = std::max(largest, static_cast<std::uint64_t>(positions[i]));
  }
  return largest < static_cast<std::uint64_t>(length);
}

/// Applies `Operation` (a `copier` or an `adder`) to each listed slice of a block, in list order.
template <class Operation, indexed_side Side>
STREW_INLINE void apply_indexed(const indexed_block& work) {
  const auto [first_dst, first_src, rows, cols] = work.rest;
  const loop_axis axis = work.indexed;
  const isize* positions = work.positions;
  constexpr bool scatters = Side == indexed_side::dst;
  for (isize r = 0; r < rows.extent; ++r) {
    std::byte* dst = first_dst + r * rows.dst_step;
    const std::byte* src = first_src + r * rows.src_step;
    if (cols.extent == 1) {
#pragma GCC unroll 4
      for (isize i = 0; i < axis.extent; ++i) {
        Operation::one(dst + (scatters ? positions[i] : i) * axis.dst_step,
                       src + (scatters ? i : positions[i]) * axis.src_step);
      }
    } else {
      for (isize i = 0; i < axis.extent; ++i) {
        Operation::line(dst + (scatters ? positions[i] : i) * axis.dst_step,
                        src + (scatters ? i : positions[i]) * axis.src_step, cols);
      }
    }
  }
}

template <std::size_t Size, indexed_side Side>
void copy_indexed(const indexed_block& work) {
  apply_indexed<copier<Size>, Side>(work);
}
