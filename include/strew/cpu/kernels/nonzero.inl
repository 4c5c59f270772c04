/// Writes `first` + i for each true byte i, and returns how many. It may touch 8 more.
template <class Position = isize>
isize list_true(const std::byte* mask, isize length, isize first, Position* positions) {
  static constexpr auto places = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned pattern = 0; pattern < 256; ++pattern) {
      for (unsigned bits = pattern, rank = 0; bits != 0; bits &= bits - 1) {
        table[pattern][rank++] = static_cast<std::uint8_t>(std::countr_zero(bits));
      }
    }
    return table;
  }();
  Position* next = positions;
  for (isize at = 0; at < length; at += mask_word) {
    std::uint64_t bits = mask_bits(mask + at, length - at);
    if (is_vector && std::popcount(bits) > 6) {
      vec<std::uint64_t> start = splat(static_cast<std::uint64_t>(first + at));
      STREW_UNROLL(8)
      for (int byte = 0; byte < 8; ++byte, bits >>= 8, start += 8) {
        STREW_UNROLL(4)
        for (isize lane = 0; lane < 8; lane += lanes<std::uint64_t>) {
          store(next + lane,
                load_widened<std::uint64_t, std::uint8_t>(places[bits & 255].data() + lane) +
                    start);
        }
        next += std::popcount(bits & 255);
      }
    }
    for (; bits != 0; bits &= bits - 1) {
      *next++ = first + at + std::countr_zero(bits);
    }
  }
  return next - positions;
}
