#pragma once

#include <cstdint>

#include "strew/core/error.hpp"
#include "strew/core/list.hpp"
#include "strew/random/default_generator.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail {

/// Whether `G` keeps its position on a GPU.
template <class G>
inline constexpr bool is_device_generator = false;

/// The library's way into the other kinds of generator.
struct generator_access {
  STREW_INLINE static auto& state(auto& gen) { return gen.state_; }
};

} // namespace detail

/// A place in a random stream. It is a small value: copy it to replay, compare it, or save its
/// three numbers. docs/stream.md defines what is drawn from it.
///
///     strew::generator gen{42};
///     strew::bernoulli_(keep, 0.9, gen);
class generator {
public:
  /// A new stream each time. After `strew::seed`, the same ones come in the same order.
  STREW_INLINE generator() : generator(detail::take_new_stream()) {}

  /// All 64 bits of `seed` count; a negative one stands for itself plus 2^64. `stream` is below
  /// 2^32.
  template <detail::integer_like Seed, detail::integer_like Stream = int>
  STREW_INLINE constexpr explicit generator(Seed seed, Stream stream = 0)
      : seed_(static_cast<std::uint64_t>(seed)), stream_(static_cast<std::uint32_t>(stream)) {
    const detail::isize given = detail::integer(stream);
    if (given != stream_) {
      detail::fail(given < 0 ? error_kind::invalid_argument : error_kind::length_error, "generator",
                   "stream {} is not in [0, 2^32)", {detail::as_number(stream)});
    }
  }

  /// The seed that it was made with.
  STREW_INLINE constexpr std::uint64_t seed() const { return seed_; }
  /// The stream that it was made with.
  STREW_INLINE constexpr std::uint32_t stream() const { return stream_; }
  /// How many elements have been drawn or discarded, modulo 2^64.
  STREW_INLINE constexpr std::uint64_t position() const { return position_; }

  /// Skips `count` elements, in constant time.
  ///
  ///     gen.discard(first_row * row_length); // the start of this process's shard
  template <detail::integer_like Count>
  STREW_INLINE constexpr void discard(Count count) {
    if (detail::integer(count) < 0) {
      detail::fail(error_kind::invalid_argument, "discard", "count {} is negative",
                   {detail::as_number(count)});
      return;
    }
    position_ += static_cast<std::uint64_t>(count);
  }

  /// An independent generator for any 64-bit key. It depends on the seed, the stream and the key,
  /// and not on the position.
  ///
  ///     strew::generator own = gen.derive(epoch).derive(worker);
  template <detail::integer_like Key>
  [[nodiscard]] STREW_INLINE generator derive(Key key) const {
    return generator(detail::derived({seed_, stream_, 0}, detail::domain::derive,
                                     static_cast<std::uint64_t>(key)));
  }

  STREW_INLINE constexpr bool operator==(const generator&) const = default;

private:
  STREW_INLINE explicit generator(const detail::stream_point& start)
      : seed_(start.seed), stream_(start.stream) {}

  std::uint64_t seed_;
  std::uint32_t stream_;
  std::uint64_t position_ = 0;
};

} // namespace strew::inline STREW_RELEASE
