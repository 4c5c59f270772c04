#pragma once

#include "strew/core/message.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace strew::detail::inline STREW_BUILD {

enum class error { invalid_argument, out_of_range, length_error };

/// Throws "op: text", with each `{}` of `text` replaced by the next part.
[[noreturn, gnu::cold, gnu::noinline]] inline void
fail([[maybe_unused]] error kind, const char* op, const char* text, message_parts parts = {}) {
  const std::string message = compose(op, text, parts);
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
