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

/// Whether all values lie between the two with these bits.
template <class Real>
bool all_between(const std::byte* values, isize count, std::uint64_t least,
                 std::uint64_t greatest) {
  using word = bits_of<Real>;
  if (is_vector && count < lanes<Real>) {
    return scalar::all_between<Real>(values, count, least, greatest);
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
