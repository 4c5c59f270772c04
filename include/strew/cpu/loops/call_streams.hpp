#pragma once

#include "strew/cpu/kernel_types.hpp"
#include "strew/engine/draws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

using host_draws = draw_spec<cpu_kernels>;

/// Advances the generator past a result of `count` elements. A sequential one advances as it draws.
inline stream_point start_of_draws(const host_draws& draws, isize count) {
  return draws.own_state != nullptr ? stream_point{}
                                    : take_positions(draws, positions_for(draws, count));
}

/// Advances the generators past a result of `count` elements, and tells where each of those draws.
class call_streams {
public:
  /// Unless it `advances`, it only looks ahead.
  call_streams(const host_draws& draws, isize count, bool advances = true)
      : draws_(draws),
        row_size_(draws.rows != nullptr && count > 0 ? count / draws.rows->count : count),
        taken_(advances ? row_size_ : 0), start_(start_of_draws(draws, advances ? count : 0)) {}

  stream_point at(isize element) const {
    if (draws_.rows == nullptr || draws_.gen == nullptr) {
      return {start_.seed, start_.stream, start_.position + static_cast<std::uint64_t>(element)};
    }
    const generator& own = draws_.gen[element / row_size_];
    return {own.seed(), own.stream(),
            own.position() + static_cast<std::uint64_t>(element % row_size_ - taken_)};
  }

  /// The state of the sequential generator that draws this element, or null.
  void* own_state(isize element) const {
    return draws_.rows == nullptr || draws_.own_state == nullptr
               ? draws_.own_state
               : static_cast<std::byte*>(draws_.own_state) +
                     element / row_size_ * draws_.rows->step;
  }

  /// How many elements each generator draws.
  isize stream_size() const { return row_size_; }

  /// How many elements from this one on share its stream.
  isize left_in_stream(isize element) const {
    return row_size_ - (draws_.rows != nullptr ? element % row_size_ : element);
  }

private:
  const host_draws& draws_;
  isize row_size_;
  isize taken_; // from each generator
  stream_point start_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
