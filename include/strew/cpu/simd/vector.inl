// What all vector backends share, written with the vector extensions of GCC and Clang. Included in
// a backend's namespace once that has defined `register_bytes`.

inline constexpr bool is_vector = true;
inline constexpr int full_unroll = 16;

template <class T, std::size_t Bytes>
struct vector_of {
  // NOLINTNEXTLINE(modernize-use-using): GCC needs a typedef here
  typedef T type __attribute__((vector_size(Bytes)));
};

template <class T>
using vec = typename vector_of<T, register_bytes>::type;

template <class T>
inline constexpr isize lanes = register_bytes / sizeof(T);

template <class T>
STREW_INLINE vec<T> splat(T value) {
  return value - vec<T>{};
}

template <class T>
STREW_INLINE vec<T> load(const void* from) {
  vec<T> value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
STREW_INLINE void store(void* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

template <class T, class V>
STREW_INLINE vec<T> as(V value) {
  return __builtin_bit_cast(vec<T>, value);
}

template <class V>
STREW_INLINE V add(V a, V b) {
  return a + b;
}

template <class V>
STREW_INLINE V multiply(V a, V b) {
  return a * b;
}

template <class V>
STREW_INLINE V divide(V a, V b) {
  return a / b;
}

template <class T>
using holds_for = decltype(vec<T>{} < vec<T>{});

template <class V>
STREW_INLINE V opaque(V bits) {
#ifdef STREW_HAS_AVX2
  asm("" : "+v"(bits));
#else
  asm("" : "+m"(bits));
#endif
  return bits;
}

template <class To, class V>
STREW_INLINE void store_converted(void* to, V value) {
  using narrow = typename vector_of<To, register_bytes / sizeof(value[0]) * sizeof(To)>::type;
  store(to, __builtin_convertvector(value, narrow));
}

/// Combines each lane with the one `Gap` from it, and then with nearer ones.
template <bool Adds, std::size_t Gap, class V, std::size_t... Lane>
STREW_INLINE auto fold_lanes(V value, std::index_sequence<Lane...> all) {
  if constexpr (Gap == 0) {
    return value[0];
  } else if constexpr (const V other = __builtin_shufflevector(value, value, (Lane ^ Gap)...);
                       Adds) {
    return fold_lanes<Adds, Gap / 2>(value + other, all);
  } else {
    return fold_lanes<Adds, Gap / 2>(other > value ? other : value, all);
  }
}

template <class V, std::size_t Count = sizeof(V) / sizeof(V{}[0])>
STREW_INLINE auto sum_of_lanes(V value) {
  return fold_lanes<true, Count / 2>(value, std::make_index_sequence<Count>());
}

template <class V, std::size_t Count = sizeof(V) / sizeof(V{}[0])>
STREW_INLINE auto greatest_lane(V value) {
  return fold_lanes<false, Count / 2>(value, std::make_index_sequence<Count>());
}

/// Loads 16 bytes into each 16-byte part of a register, from addresses `step` apart.
STREW_INLINE vec<std::uint8_t> load_parts(const std::byte* from, isize step);

/// The reverse.
STREW_INLINE void store_parts(std::byte* to, isize step, vec<std::uint8_t> value);

/// Within each 16-byte part: byte `i` is byte `order[i]` of `value`, or 0 where that is 255.
STREW_INLINE vec<std::uint8_t> pick_bytes(vec<std::uint8_t> value, vec<std::uint8_t> order);

/// Interleaves the first or second halves of `a` and `b`, within each 16-byte part.
template <class T, std::size_t Half, std::size_t... Lane>
STREW_INLINE vec<T> interleave(vec<T> a, vec<T> b, std::index_sequence<Lane...> /*lanes*/) {
  constexpr std::size_t part = 16 / sizeof(T);
  return __builtin_shufflevector(
      a, b,
      (Lane / part * part + Half * part / 2 + Lane % part / 2 + Lane % 2 * sizeof...(Lane))...);
}

/// A backend may have `store<Greater>(dst, src)`, which sets `dst` to the lesser or the greater of
/// the two, with -0 below +0. If one is a NaN, it returns false instead.
template <class Real>
struct float_extremes {
  static constexpr bool available = false;
};

/// The backend's table lookup for elements of `Size` bytes. One call covers `width` elements, cut
/// into pieces of `unit` bytes. `move<Keep>(dst, src, order)` sets piece `i` of `dst` to piece
/// `order[i]` of `src`. Where `order[i]` is negative, it stays if `Keep`, and is undefined if not.
template <std::size_t Size>
struct lookup;

template <std::size_t Size>
struct shuffles : lookup<Size> {
  static constexpr bool available = Size == 1 || Size == 2 || Size == 4 || Size == 8;
  static constexpr isize tile_rows = 16 / Size;
  static constexpr isize tile_cols = register_bytes / Size;

  /// dst(r, c) = src(c, r) for one tile.
  STREW_INLINE static void transpose(std::byte* dst, isize dst_step, const std::byte* src,
                                     isize src_step) {
    using item = unsigned_of_size<Size>;
    constexpr auto each_lane = std::make_index_sequence<tile_cols>();
    vec<item> rows[tile_rows];
    STREW_UNROLL(16)
    for (isize r = 0; r < tile_rows; ++r) {
      rows[r] = as<item>(load_parts(src + r * src_step, tile_rows * src_step));
    }
    STREW_UNROLL(4)
    for (isize round = 1; round < tile_rows; round *= 2) {
      vec<item> next[tile_rows];
      STREW_UNROLL(8)
      for (isize r = 0; r < tile_rows / 2; ++r) {
        next[2 * r] = interleave<item, 0>(rows[r], rows[r + tile_rows / 2], each_lane);
        next[2 * r + 1] = interleave<item, 1>(rows[r], rows[r + tile_rows / 2], each_lane);
      }
      STREW_UNROLL(16)
      for (isize r = 0; r < tile_rows; ++r) {
        rows[r] = next[r];
      }
    }
    STREW_UNROLL(16)
    for (isize r = 0; r < tile_rows; ++r) {
      store(dst + r * dst_step, rows[r]);
    }
  }
};
