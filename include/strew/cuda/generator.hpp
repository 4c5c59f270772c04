#pragma once

#include "strew/cuda/queue.hpp"
#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail::no_adl {

struct device_stream {
  STREW_INLINE std::uint64_t* position() const { return memory.data<std::uint64_t>(); }

  [[nodiscard]] STREW_INLINE bool check_usable(const char* op) const {
    return position() != nullptr ||
           fail(error_kind::invalid_argument, op,
                "the cuda::generator was moved from, or could not be made");
  }

  std::uint64_t seed;
  std::uint32_t stream;
  device_buffer memory;
};

} // namespace detail::no_adl

namespace cuda {

/// A generator whose position is in device memory, so that each replay of a graph draws new
/// numbers: those that `start` would. It must outlive the replays, and the current scope's stream
/// must outlive it.
///
///     strew::cuda::generator gen{strew::generator{42}};
///     strew::normal_(noise, 0, 1, gen);
class generator {
public:
  STREW_INLINE explicit generator(const strew::generator& start)
      : state_{start.seed(), start.stream(), {}} {
    if (!state_.memory.allocate_lasting("generator", detail::gpu::queue().stream,
                                        start.position())) {
      state_.memory = {};
    }
  }

  /// Waits for the current scope's stream, and returns a host generator at the same place.
  ///
  ///     save(gen.state());
  [[nodiscard]] STREW_INLINE strew::generator state() const {
    strew::generator result{state_.seed, state_.stream};
    std::uint64_t position = 0;
    if (state_.check_usable("state") && detail::gpu::fetch("state", position, state_.position())) {
      result.discard(position);
    }
    return result;
  }

private:
  friend struct detail::generator_access;
  detail::device_stream state_;
};

} // namespace cuda

template <>
inline constexpr bool detail::is_device_generator<cuda::generator> = true;

} // namespace strew::inline STREW_RELEASE
