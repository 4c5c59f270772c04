#pragma once

// A check that fails calls `fail`, which may return. So every check returns whether it passed, and
// its caller gives up if not:
//
//     return length >= 0 || fail(error_kind::invalid_argument, op, "length is {}", {length});
//
// A step that must give a value, such as a conversion, gives a harmless one, and the driver asks
// `has_failed()` before it writes.

#include "strew/core/error_scope.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Whether an `error_scope` holds an error.
STREW_INLINE bool has_failed() {
  return scope_error != nullptr && scope_error->kind != error_kind::none;
}

struct allocation_error : std::bad_alloc {
  explicit allocation_error(const message_text& text) : message(text) {}
  const char* what() const noexcept override { return message.characters; }
  message_text message;
};

/// The one place that decides between keeping an error, throwing it and aborting.
STREW_COLD inline void report(error_kind kind, const message_text& message) {
  if (scope_error != nullptr) {
    if (!has_failed()) {
      scope_error->kind = kind;
      scope_error->message = message;
    }
    return;
  }
#ifdef __cpp_exceptions
  switch (kind) {
  case error_kind::out_of_range: throw std::out_of_range(message.characters);
  case error_kind::length_error: throw std::length_error(message.characters);
  case error_kind::out_of_memory: throw allocation_error(message);
  case error_kind::device: throw std::runtime_error(message.characters);
  default: throw std::invalid_argument(message.characters);
  }
#else
  std::fprintf(stderr, "%s\n", message.characters);
  std::abort();
#endif
}

STREW_COLD inline void report(error_kind kind, const char* op, const char* text,
                              message_parts parts) {
  report(kind, compose(op, text, parts));
}

/// Reports "op: text", with each `{}` of `text` replaced by the next part. Returns false.
STREW_INLINE bool fail(error_kind kind, const char* op, const char* text,
                       message_parts parts = {}) {
  report(kind, op, text, parts);
  return false;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
