// The reductions of core/reducers.hpp, over listed lines.

/// Combines a `T` into a `Tally`, as an operation for `apply_indexed`.
template <class Tally, class T, reduction Reduce>
struct combiner {
  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    store_element(dst, reducer<T, Reduce>::take(load_element<Tally>(dst), load_element<T>(src)));
  }

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, block_axis cols) {
    apply_line<combiner, size_of<Tally>, size_of<T>>(dst, src, cols);
  }
};

/// The same for the `min` or `max` of floats, by the CPU's own instructions where there is no NaN.
template <class Tally, class T, reduction Reduce>
struct float_combiner {
  using exact = combiner<Tally, T, Reduce>;

  STREW_INLINE static void one(std::byte* dst, const std::byte* src) {
    if (!float_extremes<T>::template store < Reduce == reduction::max > (dst, src)) [[unlikely]] {
      exact::one(dst, src);
    }
  }

  STREW_INLINE static void line(std::byte* dst, const std::byte* src, block_axis cols) {
    apply_line<exact, size_of<T>, size_of<T>, float_combiner>(dst, src, cols);
  }
};

template <class Tally, class T, reduction Reduce>
void combine_indexed(const indexed_block& work) {
  if constexpr (reducer<T, Reduce>::compares && float_extremes<T>::available) {
    if (comparisons_are_exact()) {
      return apply_indexed<float_combiner<Tally, T, Reduce>, indexed_move::scatter>(work);
    }
  }
  apply_indexed<combiner<Tally, T, Reduce>, indexed_move::scatter>(work);
}

/// Calls `visit(element, tally, terms)` for each element of the lines that are written.
template <class T, class Tally>
STREW_INLINE void for_each_tally(const tally_block& work, auto visit) {
  constexpr isize run = 16;
  const auto [tensor, tallies, tally_step, offsets, all_terms, count, cols, include_self] = work;
  const bool is_contiguous = cols.dst_step == size_of<T> && cols.src_step == size_of<Tally>;
  for (isize slot = 0; slot < count; ++slot) {
    if (all_terms[slot] == 0) {
      continue;
    }
    const isize terms = all_terms[slot] + (include_self ? 1 : 0);
    std::byte* element = tensor + offsets[slot];
    std::byte* tally = tallies + slot * tally_step;
    isize done = 0;
    for (; is_vector && is_contiguous && done + run <= cols.extent; done += run) {
      STREW_INDEPENDENT_TURNS
      for (isize i = 0; i < run; ++i) {
        visit(element + (done + i) * size_of<T>, tally + (done + i) * size_of<Tally>, terms);
      }
    }
    for (; done < cols.extent; ++done) {
      visit(element + done * cols.dst_step, tally + done * cols.src_step, terms);
    }
  }
}

template <class T, reduction Reduce>
void open_tallies(const tally_block& work) {
  using rule = reducer<T, Reduce>;
  if (work.include_self) {
    for_each_tally<T, typename rule::tally>(
        work, [](const std::byte* element, std::byte* tally, isize /*terms*/) {
          store_element(tally, rule::open(load_element<T>(element)));
        });
  } else {
    for_each_tally<T, typename rule::tally>(
        work, [empty = rule::open_empty()](const std::byte* /*element*/, std::byte* tally,
                                           isize /*terms*/) { store_element(tally, empty); });
  }
}

template <class T, reduction Reduce>
void close_tallies(const tally_block& work) {
  using rule = reducer<T, Reduce>;
  for_each_tally<T, typename rule::tally>(
      work, [](std::byte* element, const std::byte* tally, isize terms) {
        store_element(element, rule::close(load_element<typename rule::tally>(tally), terms));
      });
}
