// Loops of a fixed length over local arrays are ones that compilers vectorise at -O2.
inline constexpr isize sum_lanes = 16;

/// `dst += src` for a `Sum` and a `T`, as an operation for `apply_indexed`.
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

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, loop_axis cols) {
    isize i = 0;
    if (cols.dst_step == size_of<Sum> && cols.src_step == size_of<T>) {
      for (; i + sum_lanes <= cols.extent; i += sum_lanes) {
        Sum sums[sum_lanes];
        STREW_UNROLL(16)
        for (isize lane = 0; lane < sum_lanes; ++lane) {
          sums[lane] = load_element<Sum>(dst + (i + lane) * size_of<Sum>);
        }
        add_lanes(sums, src + i * size_of<T>);
        STREW_UNROLL(16)
        for (isize lane = 0; lane < sum_lanes; ++lane) {
          store_element(dst + (i + lane) * size_of<Sum>, sums[lane]);
        }
      }
    }
    if (i < cols.extent) {
      apply_strided<adder>(dst + i * cols.dst_step, src + i * cols.src_step, cols.extent - i,
                           cols.dst_step, cols.src_step);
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

template <class T>
void add_indexed(const indexed_block& work) {
  apply_indexed<adder<T, T>, indexed_move::add>(work);
}

/// Adds a block with contiguous rows to sums that may be broadcast along either axis.
template <class T>
void accumulate_block(const block& whole) {
  const auto [dst, src, rows, cols] = whole;
  for (isize r = 0; r < rows.extent; ++r) {
    if (cols.dst_step == 0) {
      adder<sum_of<T>, T>::total(dst + r * rows.dst_step, src + r * rows.src_step, cols.extent);
    } else {
      adder<sum_of<T>, T>::line(dst + r * rows.dst_step, src + r * rows.src_step, cols);
    }
  }
}

/// `index_add` for 16-bit floats. `addends` is sorted, so that all that goes to one element can be
/// summed in float and rounded once.
template <class T>
void add_grouped(const block& rest, loop_axis axis, const addend* addends) {
  constexpr isize width = 256;
  using Sum = widened_type<T>;
  Sum sums[width];
  for (isize r = 0; r < rest.rows.extent; ++r) {
    for (isize c = 0; c < rest.cols.extent; c += width) {
      const auto [dst, src, rows, cols] = part_of(rest, r, 1, c, width);
      for (isize next = 0; next < axis.extent;) {
        const isize position = addends[next].position;
        std::byte* slice = dst + position * axis.dst_step;
        for (isize i = 0; i < cols.extent; ++i) {
          sums[i] = adder<Sum, T>::term(slice + i * cols.dst_step);
        }
        for (; next < axis.extent && addends[next].position == position; ++next) {
          adder<Sum, T>::line(reinterpret_cast<std::byte*>(sums),
                              src + addends[next].source * axis.src_step,
                              {cols.extent, size_of<Sum>, cols.src_step});
        }
        for (isize i = 0; i < cols.extent; ++i) {
          store_element(slice + i * cols.dst_step, rounded_to<T>(sums[i]));
        }
      }
    }
  }
}
