// Kernels that go through a list of positions on one axis.

/// Reads `count` indices that lie `step` bytes apart, and wraps the negative ones by `length`.
/// Returns whether all of them then lie in [0, length).
template <class Index>
bool read_positions(const std::byte* indices, isize step, isize count, isize length,
                    isize* positions) {
  std::uint64_t largest = 0;
  for (isize i = 0; i < count; ++i) {
    const isize index = integer(load_element<Index>(indices + i * step));
    positions[i] = wrapped_index(index, length);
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
template <class Operation, indexed_move Move>
STREW_INLINE void apply_indexed(const indexed_block& work) {
  const auto [first_dst, first_src, rows, cols] = work.rest;
  const loop_axis axis = work.indexed;
  const std::byte* positions = work.positions;
  constexpr bool scatters = Move != indexed_move::gather;
  for (isize r = 0; r < rows.extent; ++r) {
    std::byte* dst = first_dst + r * rows.dst_step;
    const std::byte* src = first_src + r * rows.src_step;
    const auto slice = [&](isize i, auto apply) {
      const auto position = load_element<isize>(positions + 8 * i);
      apply(dst + (scatters ? position : i) * axis.dst_step,
            src + (scatters ? i : position) * axis.src_step);
    };
    const loop_axis line = cols;
    isize i = 0;
    // With single elements, the loop itself is most of the cost.
    for (; is_vector && line.extent == 1 && i + 4 <= axis.extent; i += 4) {
      const auto one = [](std::byte* to, const std::byte* from) { Operation::one(to, from); };
      slice(i, one);
      slice(i + 1, one);
      slice(i + 2, one);
      slice(i + 3, one);
    }
    for (; line.extent <= short_line && i < axis.extent; ++i) {
      slice(i,
            [&](std::byte* to, const std::byte* from) { apply_short<Operation>(to, from, line); });
    }
    for (; i < axis.extent; ++i) {
      slice(i, [&](std::byte* to, const std::byte* from) { Operation::line(to, from, line); });
    }
  }
}

template <std::size_t Size, indexed_move Move>
void copy_indexed(const indexed_block& work) {
  if constexpr (is_vector && Move == indexed_move::scatter && Size <= 16) {
    // A fill of single elements keeps its value in a register.
    const auto [rest, axis, positions] = work;
    if (axis.src_step == 0 && rest.cols.extent == 1) {
      for (isize r = 0; r < rest.rows.extent; ++r) {
        std::byte* dst = rest.dst + r * rest.rows.dst_step;
        const auto item =
            load_element<std::array<std::byte, Size>>(rest.src + r * rest.rows.src_step);
        for (isize i = 0; i < axis.extent; ++i) {
          store_element(dst + load_element<isize>(positions + 8 * i) * axis.dst_step, item);
        }
      }
      return;
    }
  }
  apply_indexed<copier<Size>, Move>(work);
}
