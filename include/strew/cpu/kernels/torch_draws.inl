// The words of MT19937, and the standard values that PyTorch's CPU ops make of them. The functions
// of <cmath> are builtins here, as that header is slow to compile.

template <class Words>
STREW_INLINE Words twisted(Words own, Words next, Words distant) {
  const Words joined = (own & 0x80000000U) | (next & 0x7FFFFFFFU);
  return distant ^ joined >> 1 ^ (-(joined & 1U) & 0x9908B0DFU);
}

template <class Words>
STREW_INLINE Words tempered(Words word) {
  word ^= word >> 11;
  word ^= word << 7 & 0x9D2C5680U;
  word ^= word << 15 & 0xEFC60000U;
  return word ^ word >> 18;
}

/// The cosine and sine of 2 pi `turn`, for `turn` in [0, 1].
template <class Real>
STREW_INLINE void point_on_circle(vec<Real> turn, vec<Real>& cosine, vec<Real>& sine) {
  using word = bits_of<Real>;
  constexpr int top = 8 * sizeof(Real) - 1;
  const vec<Real> whole = round_down(turn * Real{8});
  const vec<word> octant = math<Real>::low_bits(whole);
  const vec<Real> ahead = turn * Real{8} - whole;
  const vec<Real> t = (octant & 1U) == 0 ? ahead : add(splat<Real>(1), -ahead);
  const vec<word> wide = as<word>(math<Real>::cos_octant(t));
  const vec<word> narrow = as<word>(math<Real>::sin_octant(t));
  const auto in_order = ((octant + 1) & 2U) == 0;
  cosine = as<Real>((in_order ? wide : narrow) ^ (octant + 2) >> 2 << top);
  sine = as<Real>((in_order ? narrow : wide) ^ octant >> 2 << top);
}

/// The standard values of one PyTorch call, in order.
template <class Real>
class torch_draws {
public:
  static constexpr isize block_size = torch_state::block_size;
  static constexpr isize most_blocks = 16;

  explicit torch_draws(void* state) : state_(*static_cast<torch_state*>(state)) {}

  std::uint32_t word() {
    twist_if_used_up();
    return tempered(state_.words[state_.next++]);
  }

  std::uint64_t wide_word() {
    const std::uint64_t high = word();
    return high << 32 | word();
  }

  /// In [0, 1), from the low 24 bits of one word or the low 53 of two.
  template <class Unit = Real>
  Unit unit() {
    return unit_of<Unit>(sizeof(Unit) == 8 ? wide_word() : word());
  }

  double exponential() { return -__builtin_log1p(-unit<double>()); }

  /// The method of `log_normal_`, and of `normal_` below 16 elements: pairs, in double.
  double paired_normal() {
    state_.has_spare_normal = !state_.has_spare_normal;
    if (!state_.has_spare_normal) {
      return std::exchange(state_.spare_normal, 0);
    }
    const double angle = 0x1.921fb54442d18p+2 * unit<double>();
    const double radius = __builtin_sqrt(2 * exponential());
    state_.spare_normal = radius * __builtin_sin(angle);
    return radius * __builtin_cos(angle);
  }

  /// The method of `normal_` on `total` elements: blocks of 16. If the total is no multiple of 16,
  /// one more block replaces the last 16 elements, after `drops` has dropped the ragged block's
  /// words. Writes some values from `element` on, `wanted` or fewer, and returns how many.
  isize normals(isize element, isize total, isize wanted, bool drops, Real* values) {
    const isize last_block = total - block_size;
    const isize blocks =
        std::min({last_block - element, wanted, most_blocks * block_size}) / block_size;
    if (element % block_size == 0 && blocks > 0) {
      fill_blocks(blocks, values);
      return blocks * block_size;
    }
    for (isize dropped = 0; element == last_block && drops && dropped < total % block_size;
         ++dropped) {
      unit();
    }
    if (element == last_block || (element < last_block && element % block_size == 0)) {
      fill_blocks(1, values);
      std::copy_n(values, block_size, state_.normals);
    }
    values[0] = static_cast<Real>(
        state_.normals[element < last_block ? element % block_size : element - last_block]);
    return 1;
  }

private:
  template <class Unit>
  STREW_INLINE static Unit unit_of(std::uint64_t bits) {
    constexpr std::uint64_t steps = std::uint64_t{1} << std::numeric_limits<Unit>::digits;
    return static_cast<Unit>(static_cast<std::make_signed_t<bits_of<Unit>>>(bits % steps)) *
           (1 / static_cast<Unit>(steps));
  }

  void twist_if_used_up() {
    constexpr isize size = torch_state::size;
    constexpr isize width = lanes<std::uint32_t>;
    if (state_.next < size) [[likely]] {
      return;
    }
    std::uint32_t* words = state_.words;
    for (isize i = 0; i < size;) {
      const isize distant = i < size - 397 ? i + 397 : i + 397 - size;
      if (i + width < size && distant + width <= size) {
        store(words + i, twisted(load<std::uint32_t>(words + i), load<std::uint32_t>(words + i + 1),
                                 load<std::uint32_t>(words + distant)));
        i += width;
      } else {
        words[i] = twisted(words[i], words[(i + 1) % size], words[distant]);
        ++i;
      }
    }
    state_.next = 0;
  }

  /// In each block, the first 8 uniforms give radii, and the others angles.
  STREW_NOINLINE void fill_blocks(isize blocks, Real* values) {
    constexpr isize half = block_size / 2;
    constexpr isize width = lanes<std::uint32_t>;
    constexpr isize per_unit = size_of<Real> / 4;
    std::uint32_t words[most_blocks * block_size * per_unit];
    for (isize i = 0; i < blocks * block_size * per_unit;) {
      if (state_.next + width <= torch_state::size && i + width <= blocks * block_size * per_unit) {
        store(words + i, tempered(load<std::uint32_t>(state_.words + state_.next)));
        state_.next += static_cast<int>(width);
        i += width;
      } else {
        words[i++] = word();
      }
    }
    Real units[2][most_blocks * half + lanes<Real>];
    for (isize part = 0; part < 2 * blocks; ++part) {
      for (isize i = 0; i < half; ++i) {
        const std::uint32_t* own = words + (part * half + i) * per_unit;
        units[part & 1][(part >> 1) * half + i] =
            unit_of<Real>(per_unit == 1 ? own[0] : std::uint64_t{own[0]} << 32 | own[per_unit - 1]);
      }
    }
    store(units[0] + blocks * half, vec<Real>{});
    store(units[1] + blocks * half, vec<Real>{});
    for (isize i = 0; i < blocks * half; i += lanes<Real>) {
      const vec<Real> radius =
          square_root(math<Real>::log(Real{1} - load<Real>(units[0] + i)) * Real{-2});
      vec<Real> cosine;
      vec<Real> sine;
      point_on_circle<Real>(load<Real>(units[1] + i), cosine, sine);
      store(units[0] + i, multiply(radius, cosine));
      store(units[1] + i, multiply(radius, sine));
    }
    for (isize part = 0; part < 2 * blocks; ++part) {
      std::memcpy(values + part * half, units[part & 1] + (part >> 1) * half, half * sizeof(Real));
    }
  }

  torch_state& state_;
};
