#pragma once

#include "strew/cuda/queue.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail::no_adl {
enum class checking { deferred };
} // namespace detail::no_adl

namespace cuda {

/// Makes a `stream_scope` one in which nothing waits, so that its calls can be captured in a graph.
inline constexpr auto deferred = detail::checking::deferred;

/// While it lives, this thread's ops on device tensors go to `stream`, a `cudaStream_t` of the
/// current device. Scopes nest. Without one, or with `{}`, ops go to the default stream.
///
///     strew::cuda::stream_scope scope{stream, strew::cuda::deferred};
///     strew::index_copy_(cache, slots, 0, keys);
///     scope.check();
class stream_scope {
public:
  STREW_INLINE explicit stream_scope(CUstream_st* stream = nullptr) : state_{{}, stream} {
    state_.enter(detail::current_stream);
  }

  /// A call with bad device data then writes nothing, nor do the later ones, until `check()`. The
  /// stream must outlive the scope, and the scope every replay of a graph.
  STREW_INLINE stream_scope(CUstream_st* stream, detail::checking /*deferred*/)
      : state_{{}, stream, true} {
    if (memory_.allocate_lasting("stream_scope", stream, detail::device_status{})) {
      state_.status = memory_.data<detail::device_status>();
    }
    state_.enter(detail::current_stream);
  }

  STREW_INLINE ~stream_scope() { state_.leave(detail::current_stream); }
  stream_scope(const stream_scope&) = delete;
  stream_scope& operator=(const stream_scope&) = delete;

  /// Waits for the stream. It then reports the first error in device data, if there was one, and
  /// clears it.
  STREW_INLINE void check() const {
    namespace runtime = detail::gpu::runtime;
    if (detail::has_failed() ||
        !detail::gpu::check_not_capturing("check", state_.stream, "so nothing can wait for it")) {
      return;
    }
    runtime::release_parked(state_.stream);
    detail::device_status found{};
    if (state_.status == nullptr) {
      static_cast<void>(runtime::wait(state_.stream));
    } else if (runtime::read_back(state_.stream, &found, state_.status, sizeof found) &&
               found.first.report != nullptr &&
               runtime::launch(state_.stream, 1,
                               detail::gpu::set_object<detail::device_status>{state_.status, {}}) &&
               runtime::wait(state_.stream)) {
      found.first.report(found.first);
    }
  }

private:
  detail::stream_state state_;
  detail::device_buffer memory_;
};

} // namespace cuda
} // namespace strew::inline STREW_RELEASE
