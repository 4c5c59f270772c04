/// `randint` with a tensor among its bounds. It only prepares the parameters of that law, which
/// then draws each element with the word that its own count needs.
template <>
struct law<distribution::randint_between> {
  static constexpr distribution delegate = distribution::randint;

  /// The bounds are their low 64 bits. The op adds the others.
  static constexpr parameter_rule parameters[] = {
      {"low", allowed::anything},
      {"high", allowed::anything},
      {"the element type's greatest", allowed::anything},
      {"signs", allowed::anything}};

  /// The bits of `signs`: which have a signed type.
  static constexpr std::uint64_t signed_low = 1;
  static constexpr std::uint64_t signed_high = 2;
  static constexpr std::uint64_t signed_element = 4;

  /// Whether [low, last] holds some numbers, fewer than 2^64, and all of the element type. Each
  /// sign is a word of ones where the number is negative, or the type signed.
  template <class V>
  STREW_INLINE STREW_ANYWHERE static auto is_interval(V low, V low_sign, V last, V last_sign,
                                                      V greatest, V type_sign) {
    const V shift = type_sign << 63;
    return ((low_sign | last_sign) & ~type_sign) == 0 && (low ^ low_sign) <= greatest &&
           (last ^ last_sign) <= greatest && (low ^ shift) <= (last ^ shift) && last - low + 1 != 0;
  }

  /// In words of 32 bits: the parameters of `randint` for such a word, and the count's high half.
  static constexpr std::size_t prepared = 5;

  template <class Word, class V>
  STREW_INLINE STREW_ANYWHERE static auto prepare(const V* given, V* made) {
    const V low = given[0];
    const V high = given[1];
    const V signs = given[3];
    const V count = high - low;
    made[0] = count;
    made[1] = narrow_surplus(count);
    made[2] = low;
    made[3] = low >> 32;
    made[4] = count >> 32;
    const V last_sign = high == 0 ? ~V{} : -(high >> 63 & signs / signed_high);
    return is_interval(low, -(low >> 63 & signs / signed_low), high - 1, last_sign, given[2],
                       -(signs / signed_element));
  }

  /// Makes the parameters of `randint` for a 64-bit word from those, if the count needs one.
  STREW_INLINE STREW_ANYWHERE static bool widen(const std::uint32_t* made, std::uint64_t* wide) {
    wide[0] = made[4] != 0 ? made[0] | std::uint64_t{made[4]} << 32 : 1;
    wide[1] = made[4] != 0 ? (0 - wide[0]) % wide[0] : 0;
    wide[2] = made[2] | std::uint64_t{made[3]} << 32;
    wide[3] = 0;
    return made[4] != 0;
  }

  STREW_COLD static bool refuse(const char* op, const std::uint64_t* given,
                                const message_part* /*text*/, isize /*bits*/) {
    const auto text_of = [&](std::uint64_t bits, std::uint64_t sign) {
      return (given[3] & sign) != 0 ? message_part(static_cast<isize>(bits)) : message_part(bits);
    };
    return refuse_interval(op, text_of(given[0], signed_low), text_of(given[1], signed_high),
                           given[2], (given[3] & signed_element) != 0);
  }

  STREW_COLD static bool refuse_interval(const char* op, message_part low, message_part high,
                                         std::uint64_t greatest, bool is_signed) {
    return fail(error_kind::invalid_argument, op,
                "[{}, {}) must hold some numbers, fewer than 2^64, and all in the element type's "
                "range, {} to {}",
                {low, high, is_signed ? static_cast<isize>(~greatest) : 0, greatest});
  }

private:
  /// 2^32 mod count, and 0 for a wide count. In double, as vectors cannot divide integers: the
  /// quotient is further from any other whole number than rounding moves it.
  template <class V>
  STREW_INLINE STREW_ANYWHERE static V narrow_surplus(V count) {
    const auto size = to_real((count - 1) >> 32 == 0 ? count : V{} + 1);
    const auto times = round_down(divide(splat(0x1p32), size));
    return as<std::uint64_t>(fused(-times, size, splat(0x1p32 + 0x1p52))) & UINT32_MAX;
  }
};
