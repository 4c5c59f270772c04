/// Replaces each value with its log, exp, sine or cosine, for `function` 0 to 3.
template <class Real>
void apply_math(int function, Real* values, isize count) {
  for (isize i = 0; i < count; i += lanes<Real>) {
    const vec<Real> x = load<Real>(values + i);
    switch (function) {
    case 0: store(values + i, math<Real>::log(x)); break;
    case 1: store(values + i, math<Real>::exp(x)); break;
    case 2: store(values + i, math<Real>::sin_octant(x)); break;
    default: store(values + i, math<Real>::cos_octant(x));
    }
  }
}
