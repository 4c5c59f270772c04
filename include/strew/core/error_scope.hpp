#pragma once

#include "strew/core/message.hpp"
#include "strew/core/scope_link.hpp"

namespace strew::inline STREW_RELEASE {

/// What went wrong. Without an `error_scope`, the first three are the standard exceptions of those
/// names, and the others `std::bad_alloc` and `std::runtime_error`.
enum class error_kind { none, invalid_argument, out_of_range, length_error, out_of_memory, device };

namespace detail {

struct STREW_PROCESS_WIDE kept_error : scope_link<kept_error> {
  error_kind kind = error_kind::none;
  message_text message;
};

/// That of this thread's innermost `error_scope`.
STREW_PROCESS_WIDE inline constinit thread_local kept_error* scope_error = nullptr;

} // namespace detail

/// While it lives, strew's functions on this thread keep their first error here, and do not throw
/// or abort. Until `clear()`, every op, `borrow` and view function then does nothing, and returns
/// the shape (0). An inner scope starts clean, and passes nothing outward.
///
///     strew::error_scope errors;
///     strew::index_fill_(logits, banned, -1, -INFINITY);
///     if (errors.failed()) {
///       reply(errors.message());
///     }
class error_scope {
public:
  STREW_INLINE error_scope() { error_.enter(detail::scope_error); }
  STREW_INLINE ~error_scope() { error_.leave(detail::scope_error); }
  error_scope(const error_scope&) = delete;
  error_scope& operator=(const error_scope&) = delete;

  /// Whether there has been an error since the scope began or was last cleared.
  STREW_INLINE bool failed() const { return error_.kind != error_kind::none; }
  /// The first error's kind, or `none`.
  STREW_INLINE error_kind kind() const { return error_.kind; }
  /// What the first error would have been thrown with, or "". A '\0' follows it, and it lasts until
  /// `clear()`.
  STREW_INLINE std::string_view message() const { return error_.message.view(); }
  /// Forgets the error, so that calls work again.
  STREW_INLINE void clear() {
    error_.kind = error_kind::none;
    error_.message = detail::message_text();
  }

private:
  detail::kept_error error_;
};

} // namespace strew::inline STREW_RELEASE
