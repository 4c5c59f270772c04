// Copies that convert, and the check that integers fit.

/// `dst = src` for a `To` and a `From`, as an operation for `apply_rows`.
template <class To, class From>
struct converter {
  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    const To value = converted<To, From>(src);
    if constexpr (sizeof(To) <= 2) { // a struct would keep the loop from vectorising
      store_element(dst, __builtin_bit_cast(bits_of<To>, value));
    } else {
      store_element(dst, value);
    }
  }

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, block_axis cols) {
    if constexpr (is_vector && std::same_as<To, binary16> && sizeof(From) <= 8) {
      // Only the CPU's own instruction is fast for halves. It would keep a NaN's payload.
      const bool is_contiguous = cols.dst_step == 2 && cols.src_step == size_of<From>;
      for (; is_contiguous && cols.extent >= run; cols.extent -= run) {
        float singles[run];
        for (isize i = 0; i < run; ++i) {
          singles[i] = single_at(src + i * size_of<From>);
        }
        for (isize i = 0; i < run; i += lanes<float>) {
          const vec<std::uint32_t> bits = load<std::uint32_t>(singles + i);
          const auto is_nan = as<std::int32_t>(bits & 0x7FFFFFFFU) > 0x7F800000;
          store_binary16(dst + 2 * i,
                         as<float>(is_nan ? (bits & 0x80000000U) | 0x7FC00000U : bits));
        }
        dst += run * 2;
        src += run * size_of<From>;
      }
    }
    apply_line<converter, size_of<To>, size_of<From>>(dst, src, cols);
  }

private:
  static constexpr isize run = 32;

  STREW_INLINE static float single_at(const std::byte* src) {
    if constexpr (std::same_as<From, double>) {
      return round_to_odd(load_element<double>(src));
    } else {
      return converted<float, From>(src);
    }
  }
};

template <class To, class From>
void convert_block(const block& whole) {
  constexpr block_kernel by_rows = apply_rows<converter<To, From>>;
  const traps_off quiet; // to overflow is no fault here
  if (needs_tiles(whole)) {
    for_each_tile(whole, std::max(size_of<To>, size_of<From>),
                  [](const block& tile) { by_rows(with_best_inner_loop(tile)); });
  } else {
    by_rows(whole);
  }
}

template <class To, class From>
isize count_fitting(const std::byte* first, isize step, isize count) {
  constexpr isize run = 64;
  isize done = 0;
  for (; step == size_of<From> && done + run <= count; done += run) {
    std::make_unsigned_t<From> excess = 0;
    for (isize i = 0; i < run; ++i) {
      excess |= excess_bits<To>(load_element<From>(first + (done + i) * size_of<From>));
    }
    if (excess != 0) {
      break;
    }
  }
  while (done < count && excess_bits<To>(load_element<From>(first + done * step)) == 0) {
    ++done;
  }
  return done;
}
