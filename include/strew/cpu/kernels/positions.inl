// Kernels that check indices, and make positions of them.

/// An `index_kernel`. The top bit of `signs` is set once a position is below 0 or above the
/// last.
template <class Index>
bool read_positions(const std::byte* indices, isize step, isize count, isize wrap, isize greatest,
                    isize* positions) {
  constexpr isize run = 32;
  const auto last = static_cast<std::uint64_t>(greatest);
  std::uint64_t signs = 0;
  const auto read = [&](isize i, isize bytes) {
    const integer index = load_element<Index>(indices + i * bytes);
    positions[i] = index + (index < 0 ? wrap : 0);
    signs |= static_cast<std::uint64_t>(positions[i]) |
             (last - static_cast<std::uint64_t>(positions[i])) |
             (index.excess != 0 ? UINT64_MAX : 0);
  };
  isize done = 0;
  for (; is_vector && sizeof(Index) <= 8 && step == size_of<Index> && done + run <= count;
       done += run) {
    STREW_INDEPENDENT_TURNS
    for (isize i = 0; i < run; ++i) {
      read(done + i, size_of<Index>);
    }
  }
  for (; done < count; ++done) {
    read(done, step);
  }
  return signs >> 63 == 0;
}

/// Whether 64-bit indices all lie in [0, `greatest`], and so are positions as they stand.
inline bool all_are_positions(const std::byte* indices, isize step, isize count, isize greatest) {
  const auto last = static_cast<std::uint64_t>(greatest);
  vec<std::uint64_t> signs{};
  isize i = 0;
  for (; is_vector && step == 8 && i + lanes<std::uint64_t> <= count; i += lanes<std::uint64_t>) {
    const vec<std::uint64_t> index = load<std::uint64_t>(indices + 8 * i);
    signs |= index | (last - index);
  }
  std::uint64_t rest = 0;
  STREW_UNROLL(2)
  for (; i < count; ++i) {
    const auto index = load_element<std::uint64_t>(indices + step * i);
    rest |= index | (last - index);
  }
  return !any((signs | rest) >> 63 != 0);
}

/// The same for signed ones that may be negative. It sets `has_negative` if any is.
inline bool none_exceeds(const std::byte* indices, isize step, isize count, isize greatest,
                         bool& has_negative) {
  const auto last = static_cast<std::uint64_t>(greatest);
  vec<std::uint64_t> signs{};
  vec<std::uint64_t> excess{};
  isize i = 0;
  for (; is_vector && step == 8 && i + lanes<std::uint64_t> <= count; i += lanes<std::uint64_t>) {
    const vec<std::uint64_t> index = load<std::uint64_t>(indices + 8 * i);
    signs |= index;
    excess |= ~index & (last - index);
  }
  isize least = 0;
  isize most = -1;
  STREW_UNROLL(2)
  for (; i < count; ++i) {
    const auto index = load_element<isize>(indices + step * i);
    least |= index;
    most = std::max(most, index);
  }
  has_negative = has_negative || least < 0 || any(signs >> 63 != 0);
  return most <= greatest && !any(excess >> 63 != 0);
}
