// Loops of a fixed length over local arrays are ones that compilers vectorise at -O2.
inline constexpr isize sum_lanes = 16;

/// `dst += src` for a `Sum` and a `T`.
template <class Sum, class T>
struct adder {
  STREW_INLINE static Sum term(const std::byte* src) {
    return rounded_to<Sum>(load_element<T>(src));
  }

  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    store_element(dst, plus(load_element<Sum>(dst), term(src)));
  }

  STREW_INLINE static void add_lanes(Sum* sums, const std::byte* src) {
    STREW_UNROLL(16)
    for (isize lane = 0; lane < sum_lanes; ++lane) {
      sums[lane] = plus(sums[lane], term(src + lane * size_of<T>));
    }
  }

  /// Adds all of a contiguous line to one element: 16 interleaved partial sums, then the rest.
  STREW_INLINE static void total(std::byte* dst, const std::byte* src, isize count) {
    auto sum = load_element<Sum>(dst);
    isize i = 0;
    if (count >= sum_lanes) {
      Sum sums[sum_lanes] = {};
      for (; i + sum_lanes <= count; i += sum_lanes) {
        add_lanes(sums, src + i * size_of<T>);
      }
      for (const Sum& partial : sums) {
        sum = plus(sum, partial);
      }
    }
    for (; i < count; ++i) {
      sum = plus(sum, term(src + i * size_of<T>));
    }
    store_element(dst, sum);
  }
};

/// Adds a block with contiguous rows to sums that may be broadcast along either axis.
template <class T>
void accumulate_block(const block& whole) {
  const auto [dst, src, rows, cols] = whole;
  for (isize r = 0; r < rows.extent; ++r) {
    if (cols.dst_step == 0) {
      adder<sum_of<T>, T>::total(dst + r * rows.dst_step, src + r * rows.src_step, cols.extent);
    } else {
      apply_line<adder<sum_of<T>, T>, size_of<sum_of<T>>, size_of<T>>(
          dst + r * rows.dst_step, src + r * rows.src_step, cols);
    }
  }
}
