#pragma once

#include "strew/platform/builtin_floats.hpp"

#include <charconv>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>

#include "strew/core/integer.hpp"

namespace strew::detail::inline STREW_BUILD {

/// What fills one `{}` of a message. Erased, so that a check costs its caller little code. A number
/// is written as it was given: the shortest text that reads back as it, in any locale.
class message_part {
public:
  message_part(const char* text) { hold(text); }
  message_part(std::span<const isize> shape) { hold(shape); }
  message_part(integer value) { hold(value); }

  template <std::integral I>
  message_part(I value) {
    if constexpr (sizeof(I) > 8) {
      hold(value);
    } else {
      hold(integer(+value));
    }
  }

  template <builtin_float F>
  message_part(F value) {
    if constexpr (sizeof(F) > 8) {
      hold(static_cast<long double>(value));
    } else {
      hold(static_cast<std::conditional_t<sizeof(F) == 8, double, float>>(value));
    }
  }

  std::string text() const {
    std::string result;
    append_(result, bytes_);
    return result;
  }

private:
  template <class T>
  void hold(const T& value) {
    std::memcpy(bytes_, static_cast<const void*>(&value), sizeof value);
    append_ = append_held<T>;
  }

  template <class T>
  [[gnu::cold]] static void append_held(std::string& message, const std::byte* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    append(message, value);
  }

  static void append(std::string& message, const char* text) { message.append(text); }

  [[gnu::cold]] static void append(std::string& message, integer number) {
    if (number.excess == integer::beyond_64_bits) {
      message.append("beyond 64 bits");
    } else if (number.value < 0) {
      append(message, number.value);
    } else {
      append(message, static_cast<std::uint64_t>(number.value) + number.excess);
    }
  }

  [[gnu::cold]] static void append(std::string& message, std::span<const isize> shape) {
    message.append("(");
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      message.append(axis == 0 ? "" : ", ");
      append(message, shape[axis]);
    }
    message.append(")");
  }

  // std::to_chars has no 128-bit integers in every library, and costs compile time for the others.
  template <std::integral I>
  [[gnu::cold, gnu::noinline]] static void append(std::string& message, I number) {
    const auto digit = static_cast<int>(number % 10);
    if (number / 10 != 0) {
      append(message, number / 10);
    } else if (digit < 0) {
      message.push_back('-');
    }
    message.push_back(static_cast<char>('0' + (digit < 0 ? -digit : digit)));
  }

  template <std::floating_point F>
  [[gnu::cold]] static void append(std::string& message, F number) {
    char text[48];
    const char* end =
        std::to_chars(text, text + sizeof text, number, std::chars_format::general).ptr;
    message.append(text, static_cast<std::size_t>(end - text));
  }

  void (*append_)(std::string&, const std::byte*);
  std::byte bytes_[16];
};

using message_parts = std::initializer_list<message_part>;

/// "op: text", with each `{}` of `text` replaced by the next part.
[[gnu::cold]] inline std::string compose(const char* op, const char* text, message_parts parts) {
  std::string message(op);
  message.append(": ");
  for (const message_part* part = parts.begin(); *text != '\0'; ++text) {
    if (*text == '{') {
      message.append(part++->text());
      ++text;
    } else {
      message.push_back(*text);
    }
  }
  return message;
}

} // namespace strew::detail::inline STREW_BUILD
