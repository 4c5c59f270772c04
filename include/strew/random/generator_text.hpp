#pragma once

// A generator as text: "philox1:seed:stream:position", in decimal. This is a stored format, so no
// locale or flag of the stream changes it.

#include "strew/random/generator.hpp"

#include <iosfwd>

namespace strew::inline STREW_RELEASE {

/// Saves a generator.
///
///     checkpoint << gen << '\n';
template <class Char, class Traits>
STREW_INLINE std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                          const generator& gen) {
  detail::message_text text;
  detail::append(text, "philox1");
  for (const std::uint64_t number : {gen.seed(), std::uint64_t{gen.stream()}, gen.position()}) {
    detail::append(text, ":");
    detail::append(text, number);
  }
  for (const char character : text.view()) {
    out.put(out.widen(character));
  }
  out.width(0);
  return out;
}

/// Restores a generator. Any other text fails the stream, and leaves `gen` as it was.
///
///     checkpoint >> gen;
template <class Char, class Traits>
STREW_INLINE std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                          generator& gen) {
  const auto next = [&] {
    return in.good() ? in.narrow(Traits::to_char_type(in.peek()), '\0') : '\0';
  };
  const auto take = [&](char wanted) { return next() == wanted && in.ignore(); };
  while (take(' ') || take('\n') || take('\r') || take('\t')) {
  }
  bool is_valid = true;
  for (const char character : std::string_view("philox1")) {
    is_valid = is_valid && take(character);
  }
  std::uint64_t numbers[3] = {};
  for (std::uint64_t& number : numbers) {
    is_valid = is_valid && take(':') && next() >= '0' && next() <= '9';
    for (char digit = next(); is_valid && digit >= '0' && digit <= '9'; digit = next()) {
      is_valid = take(digit) && !__builtin_mul_overflow(number, 10, &number) &&
                 !__builtin_add_overflow(number, digit - '0', &number);
    }
  }
  if (is_valid && numbers[1] <= UINT32_MAX) {
    gen = generator(numbers[0], numbers[1]);
    gen.discard(numbers[2]);
  } else {
    in.setstate(in.failbit);
  }
  return in;
}

} // namespace strew::inline STREW_RELEASE
