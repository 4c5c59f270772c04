#pragma once

#include "strew/platform/builtin_floats.hpp"
#include "strew/platform/float_mode.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string_view>

#include "strew/core/integer.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// A message, in a buffer of its own so that a lack of memory can be reported too. Three shapes of
/// the highest rank fit.
struct message_text {
  STREW_INLINE message_text() { characters[0] = '\0'; }
  STREW_INLINE std::string_view view() const { return {characters, length}; }

  std::size_t length = 0;
  char characters[1536];
};

inline namespace STREW_BUILD {

// A number is written as it was given: the shortest text that reads back as it, in any locale.

STREW_COLD inline void append(message_text& message, const char* text) {
  while (*text != '\0' && message.length + 1 < sizeof message.characters) {
    message.characters[message.length++] = *text++;
  }
  message.characters[message.length] = '\0';
}

// std::to_chars lacks 128-bit integers in some libraries, and floats before macOS 13.3.
template <std::integral I>
STREW_COLD void append(message_text& message, I number) {
  const auto digit = static_cast<int>(number % 10);
  if (number / 10 != 0) {
    append(message, number / 10);
  } else if (digit < 0) {
    append(message, "-");
  }
  const char text[] = {static_cast<char>('0' + (digit < 0 ? -digit : digit)), '\0'};
  append(message, text);
}

template <std::floating_point F>
STREW_COLD void append(message_text& message, F given) {
  const traps_off quiet;
  const F number = quiet.admit(given);
  char text[64];
  int decimals = 0;
  const auto print = [&](bool is_fixed) {
    if constexpr (std::same_as<F, long double>) {
      std::snprintf(text, sizeof text, is_fixed ? "%.*Lf" : "%.*Le", decimals, number);
      return std::strtold(text, nullptr);
    } else {
      std::snprintf(text, sizeof text, is_fixed ? "%.*f" : "%.*e", decimals, double{number});
      return sizeof(F) == 4 ? std::strtof(text, nullptr) : std::strtod(text, nullptr);
    }
  };
  while (print(false) != number && decimals < 36) {
    ++decimals;
  }
  const char* exponent = std::strchr(text, 'e');
  if (const long power = exponent != nullptr ? std::strtol(exponent + 1, nullptr, 10) : 6;
      power >= -4 && power < 6) {
    decimals = power < decimals ? decimals - static_cast<int>(power) : 0;
    print(true);
  }
  // The locale's own point may have several bytes.
  constexpr const char* plain = "0123456789+-einfa";
  char* point = text + std::strspn(text, plain);
  const char* fraction = point + std::strcspn(point, plain);
  *point = '\0';
  append(message, text);
  append(message, fraction != point ? "." : "");
  append(message, fraction);
}

STREW_COLD inline void append(message_text& message, integer number) {
  if (number.excess == integer::beyond_64_bits) {
    append(message, "beyond 64 bits");
  } else if (number.value < 0) {
    append(message, number.value);
  } else {
    append(message, static_cast<std::uint64_t>(number.value) + number.excess);
  }
}

STREW_COLD inline void append(message_text& message, std::span<const isize> shape) {
  append(message, "(");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    append(message, axis == 0 ? "" : ", ");
    append(message, shape[axis]);
  }
  append(message, ")");
}

template <class T>
STREW_COLD void append_bytes_as(message_text& message, const std::byte* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  append(message, value);
}

} // namespace STREW_BUILD

/// What fills one `{}` of a message. Erased, so that a check costs its caller little code.
class message_part {
public:
  STREW_INLINE message_part(const char* text) { hold(text); }
  STREW_INLINE message_part(std::span<const isize> shape) { hold(shape); }
  STREW_INLINE message_part(integer value) { hold(value); }

  template <std::integral I>
  STREW_INLINE message_part(I value) {
    if constexpr (sizeof(I) > 8) {
      hold(value);
    } else {
      hold(std::conditional_t<std::is_signed_v<I>, isize, std::uint64_t>{value});
    }
  }

  template <builtin_float F>
  STREW_INLINE message_part(F value) {
    if constexpr (sizeof(F) > 8) {
      hold(static_cast<long double>(value));
    } else {
      hold(static_cast<std::conditional_t<sizeof(F) == 8, double, float>>(value));
    }
  }

  STREW_INLINE void append_to(message_text& message) const { append_(message, bytes_); }

private:
  template <class T>
  STREW_INLINE void hold(const T& value) {
    std::memcpy(bytes_, static_cast<const void*>(&value), sizeof value);
    append_ = append_bytes_as<T>;
  }

  void (*append_)(message_text&, const std::byte*);
  std::byte bytes_[16];
};

using message_parts = std::initializer_list<message_part>;

inline namespace STREW_BUILD {

/// "op: text", with each `{}` of `text` replaced by the next part.
STREW_COLD inline message_text compose(const char* op, const char* text, message_parts parts) {
  message_text message;
  append(message, op);
  append(message, ": ");
  for (const message_part* part = parts.begin(); *text != '\0'; ++text) {
    if (text[0] == '{' && text[1] == '}') {
      STREW_ASSERT(part != parts.end());
      part++->append_to(message);
      ++text;
    } else {
      const char character[] = {*text, '\0'};
      append(message, character);
    }
  }
  return message;
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
