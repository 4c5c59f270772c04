#pragma once

#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>

#include "strew/core/config.hpp"

namespace strew::detail::inline STREW_BUILD {

enum class error { invalid_argument, out_of_range, length_error };

/// What fills one `{}` of a message. Erased, so that a check costs its caller little code.
class message_part {
public:
  message_part(const char* text) : kind_(kind::text), text_(text) {}
  message_part(std::span<const isize> shape) : kind_(kind::shape), shape_(shape) {}
  template <std::integral I>
  message_part(I value)
      : kind_(value > 0 ? kind::positive : kind::integer), integer_(static_cast<isize>(value)) {}
  template <std::floating_point F>
  message_part(F value) : kind_(kind::real), real_(static_cast<double>(value)) {}

  [[gnu::cold]] void append_to(std::string& message) const {
    char number[32];
    switch (kind_) {
    case kind::text: message.append(text_); return;
    case kind::shape: append_shape(message); return;
    case kind::real: std::snprintf(number, sizeof number, "%.10g", real_); break;
    default:
      std::snprintf(number, sizeof number, kind_ == kind::positive ? "%llu" : "%lld",
                    static_cast<long long>(integer_));
    }
    message.append(number);
  }

private:
  [[gnu::cold]] void append_shape(std::string& message) const {
    message.append("(");
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      message.append(axis == 0 ? "" : ", ");
      message_part(shape_[axis]).append_to(message);
    }
    message.append(")");
  }

  enum class kind { text, shape, integer, positive, real } kind_;
  union {
    const char* text_;
    std::span<const isize> shape_;
    isize integer_;
    double real_;
  };
};

/// Throws "op: text", with each `{}` of `text` replaced by the next part.
[[noreturn, gnu::cold, gnu::noinline]] inline void
fail([[maybe_unused]] error kind, const char* op, const char* text,
     std::initializer_list<message_part> parts = {}) {
  std::string message(op);
  message.append(": ");
  for (const message_part* part = parts.begin(); *text != '\0'; ++text) {
    if (*text == '{') {
      part++->append_to(message);
      ++text;
    } else {
      message.push_back(*text);
    }
  }
#ifdef __cpp_exceptions
  switch (kind) {
  case error::out_of_range: throw std::out_of_range(message);
  case error::length_error: throw std::length_error(message);
  default: throw std::invalid_argument(message);
  }
#else
  std::fprintf(stderr, "%s\n", message.c_str());
  std::abort();
#endif
}

} // namespace strew::detail::inline STREW_BUILD
