// Reading, converting and checking the parameters of a distribution.

template <class Real>
[[gnu::noinline]] void pad_parameters(parameter_span values, isize at, isize left, Real* padded) {
  for (isize lane = 0; lane < lanes<Real>; ++lane) {
    padded[lane] = load_element<Real>(values.data + (at + std::min(lane, left - 1)) * values.step);
  }
}

/// A vector of parameters from element `at` on. Only `left` of them may exist; the rest repeat.
template <class Real>
STREW_INLINE vec<Real> load_parameters(parameter_span values, isize at, isize left) {
  if (lanes<Real> == 1 || left >= lanes<Real>) [[likely]] {
    return load<Real>(values.data + at * values.step);
  }
  Real padded[lanes<Real>];
  pad_parameters(values, at, left, padded);
  return load<Real>(padded);
}

template <class To, class From>
void convert_elements(std::byte* to, const std::byte* from, isize count) {
  for (isize i = 0; i < count; ++i) {
    detail::store_element(to + i * size_of<To>,
                          detail::rounded_to<To>(load_element<From>(from + i * size_of<From>)));
  }
}

/// Maps the bits of floats to integers in the same order, with -0 equal to 0 and NaNs beyond the
/// infinities. The integers are signed ones, held in unsigned lanes.
template <class Real>
STREW_INLINE vec<bits_of<Real>> ordered(vec<bits_of<Real>> bits) {
  const vec<bits_of<Real>> negative = -(bits >> (8 * sizeof(Real) - 1));
  return ((bits << 1 >> 1) ^ negative) - negative;
}

/// Whether all values lie between the two with these bits. It compares bits, so that -ffast-math
/// cannot lose a NaN.
template <class Real>
bool all_between(const std::byte* values, isize count, std::uint64_t least,
                 std::uint64_t greatest) {
  using word = bits_of<Real>;
  if (is_vector && count < lanes<Real>) {
    return scalar::all_between<Real>(values, count, least, greatest);
  }
  const vec<word> first = ordered<Real>(splat(static_cast<word>(least)));
  const vec<word> width = ordered<Real>(splat(static_cast<word>(greatest))) - first;
  vec<word> farthest{};
  for (isize i = 0; i < count; i += lanes<Real>) {
    const isize at = std::min(i, count - lanes<Real>); // the last vector may overlap the one before
    const vec<word> distance = ordered<Real>(load<word>(values + at * size_of<Real>)) - first;
    farthest = distance > farthest ? distance : farthest;
  }
  return !any(farthest > width);
}
