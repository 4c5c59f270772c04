/// An integer for each element's bits that is greater where the element comes first. -0 equals +0,
/// and all NaNs are one number above infinity. `Key` is signed.
template <class Key, ranked_as Kind>
STREW_INLINE STREW_ANYWHERE vec<Key> rank_key(vec<Key> bits, [[maybe_unused]] vec<Key> infinity,
                                              vec<Key> flip) {
  if constexpr (Kind == ranked_as::truth) { // any byte but 0 is true
    bits = bits == 0 ? bits : splat<Key>(-1);
  } else if constexpr (Kind == ranked_as::real) {
    const vec<Key> most = splat(greatest_key<Key>);
    const auto size = static_cast<vec<Key>>(bits & most);
    const auto number = static_cast<vec<Key>>(bits < 0 ? -size : size);
    bits = size > infinity ? most : number;
  }
  return static_cast<vec<Key>>(bits ^ flip);
}
