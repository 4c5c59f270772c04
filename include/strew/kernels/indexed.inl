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

/// Whether contiguous 64-bit indices all lie in [0, length), and so are positions as they stand.
inline bool all_are_positions(const std::byte* indices, isize count, isize length) {
  const auto last = static_cast<std::uint64_t>(length - 1);
  vec<std::uint64_t> signs{};
  isize i = 0;
  for (; i + lanes<std::uint64_t> <= count; i += lanes<std::uint64_t>) {
    const vec<std::uint64_t> index = load<std::uint64_t>(indices + 8 * i);
    signs |= index | (last - index);
  }
  for (; is_vector && i < count; ++i) {
    const auto index = load_element<std::uint64_t>(indices + 8 * i);
    signs |= index | (last - index);
  }
  return !any(signs >> 63 != 0);
}

/// Applies `Operation` (a `copier` or an `adder`) to each listed slice of a block, in list order.
template <class Operation, indexed_side Side>
STREW_INLINE void apply_indexed(const indexed_block& work) {
  const auto [first_dst, first_src, rows, cols] = work.rest;
  const loop_axis axis = work.indexed;
  const std::byte* positions = work.positions;
  constexpr bool scatters = Side == indexed_side::dst;
  for (isize r = 0; r < rows.extent; ++r) {
    std::byte* dst = first_dst + r * rows.dst_step;
    const std::byte* src = first_src + r * rows.src_step;
    const auto for_each_slice = [&](auto apply) {
      for (isize i = 0; i < axis.extent; ++i) {
        const auto position = load_element<isize>(positions + 8 * i);
        apply(dst + (scatters ? position : i) * axis.dst_step,
              src + (scatters ? i : position) * axis.src_step);
      }
    };
    const loop_axis line = cols;
    if (line.extent == 1) {
      for_each_slice([](std::byte* to, const std::byte* from) { Operation::one(to, from); });
    } else if (is_vector && line.extent <= few) {
      for_each_slice(
          [&](std::byte* to, const std::byte* from) { apply_few<Operation>(to, from, line); });
    } else {
      for_each_slice(
          [&](std::byte* to, const std::byte* from) { Operation::line(to, from, line); });
    }
  }
}

template <std::size_t Size, indexed_side Side>
void copy_indexed(const indexed_block& work) {
  apply_indexed<copier<Size>, Side>(work);
}
