#pragma once

#include "strew/core/layout.hpp"
#include "strew/core/options.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// What an index names.
enum class index_reach {
  single,
  window,   // the first of several positions in a row
  circular, // the same, and they go on at the start of the axis
};

struct index_mode {
  STREW_INLINE STREW_ANYWHERE bool has_windows() const { return reach != index_reach::single; }

  negative negatives;
  index_reach reach;
};

inline namespace STREW_BUILD {

/// Which indices an axis takes, on any device.
struct index_rule {
  /// What a negative index gains.
  STREW_ANYWHERE isize wrap() const { return mode.negatives == negative::wrap ? length : 0; }

  STREW_ANYWHERE isize least() const {
    return mode.negatives == negative::skip ? isize_min : -wrap();
  }

  STREW_ANYWHERE isize greatest() const {
    const isize starts = mode.reach == index_reach::window ? length - window + 1 : length;
    return mode.reach == index_reach::circular ? isize_max : starts - 1;
  }

  STREW_ANYWHERE bool accepts(integer index) const {
    return index >= least() && wrapped_index(index, wrap()) <= greatest() &&
           (index < 0 || index.excess == 0);
  }

  STREW_COLD bool refuse(const char* op, integer index) const {
    const char* text = "index {} is out of range for axis {} of length {}";
    if (index < 0 && mode.negatives == negative::refuse) {
      text = "index {} for axis {} of length {} is negative; in the options, set .negative to "
             "strew::negative::wrap to count from the end, or to strew::negative::skip for padding";
    } else if (mode.has_windows()) {
      text =
          index < least() || mode.reach == index_reach::circular
              ? "write index {} is out of range for axis {} of length {}"
              : "write index {} is too late for axis {} of length {}, as value has length {} on it";
    }
    return fail(error_kind::out_of_range, op, text, {index, axis, length, window});
  }

  index_mode mode;
  int axis;
  isize length;
  isize window;
};

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
