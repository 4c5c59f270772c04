// Reading and checking the parameters of a distribution.

/// A full vector of parameters of which only `left` exist; the last of them repeats.
template <class Real>
STREW_NOINLINE parameter_span repeat_last(parameter_span values, isize left, Real* padded) {
  for (isize lane = 0; lane < lanes<Real>; ++lane) {
    padded[lane] = load_element<Real>(values.from(std::min(lane, left - 1)).data);
  }
  return {reinterpret_cast<const std::byte*>(padded), size_of<Real>};
}

template <class Real>
STREW_INLINE parameter_span padded_to_vector(parameter_span values, isize left, Real* padded) {
  return values.step == 0 ? values : repeat_last(values, left, padded);
}

template <distribution Law, class T, bool Keeps>
STREW_INLINE isize prepare_vectors(const parameter_span* parameters, isize count,
                                   [[maybe_unused]] std::byte* made, [[maybe_unused]] isize step) {
  using exact = exact_type<T>;
  using Real = widened_type<T>;
  parameter_span spans[given_count<Law>];
  std::copy_n(parameters, given_count<Law>, spans);
  for (isize i = 0; i < count; i += lanes<exact>) {
    const isize at = std::min(i, count - lanes<exact>); // the last vector may overlap
    vec<exact> given[given_count<Law>];
    vec<exact> numbers[prepared_count<Law>];
    STREW_UNROLL(4)
    for (std::size_t p = 0; p < given_count<Law>; ++p) {
      given[p] = load<exact>(spans[p].from(at).data);
    }
    if (any(!law<Law>::template prepare<T>(given, numbers))) {
      return at;
    }
    STREW_UNROLL(11)
    for (isize k = 0; Keeps && k < isize{prepared_count<Law>}; ++k) {
      store_converted<Real>(made + k * step + at * size_of<Real>, numbers[k]);
    }
  }
  return count;
}

template <distribution Law, class T>
isize prepare_elements(const parameter_span* given, isize count, std::byte* made, isize step) {
  if constexpr (is_vector) {
    if (count >= lanes<double> &&
        (made != nullptr ? prepare_vectors<Law, T, true>(given, count, made, step)
                         : prepare_vectors<Law, T, false>(given, count, made, step)) == count) {
      return count;
    }
  }
  for (isize i = 0; i < count; ++i) {
    exact_type<T> values[given_count<Law>];
    for (std::size_t p = 0; p < given_count<Law>; ++p) {
      values[p] = load_element<exact_type<T>>(given[p].from(i).data);
    }
    widened_type<T> numbers[prepared_count<Law>];
    if (!prepare_one<Law, T>(values, numbers)) {
      return i;
    }
    for (isize k = 0; made != nullptr && k < std::ssize(numbers); ++k) {
      store_element(made + k * step + i * size_of<widened_type<T>>, numbers[k]);
    }
  }
  return count;
}

/// Whether all values lie between the two with these bits.
template <class Real>
bool all_between(const std::byte* values, isize count, std::uint64_t least,
                 std::uint64_t greatest) {
  using word = bits_of<Real>;
  if (is_vector && count < lanes<Real>) {
    return one_lane::all_between<Real>(values, count, least, greatest);
  }
  const vec<word> first = splat(static_cast<word>(least));
  const vec<word> width = steps_between<word>(first, splat(static_cast<word>(greatest)));
  vec<word> farthest{};
  for (isize i = 0; i < count; i += lanes<Real>) {
    const isize at = std::min(i, count - lanes<Real>); // the last vector may overlap the one before
    const vec<word> distance = steps_between<word>(first, load<word>(values + at * size_of<Real>));
    farthest = distance > farthest ? distance : farthest;
  }
  return !any(farthest > width);
}
