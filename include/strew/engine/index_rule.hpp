#pragma once

#include "strew/core/layout.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The first three are those of `strew::negative`.
enum class index_mode {
  wrap,
  skip,
  refuse,
  window,   // the first of several positions in a row
  circular, // the same, and they go on at the start of the axis
};

inline namespace STREW_BUILD {

/// Which indices an axis takes, on any device.
struct index_rule {
  /// What a negative index gains.
  STREW_ANYWHERE isize wrap() const { return mode == index_mode::wrap ? length : 0; }

  STREW_ANYWHERE isize least() const { return mode == index_mode::skip ? isize_min : -wrap(); }

  STREW_ANYWHERE isize greatest() const {
    const isize starts = mode == index_mode::window ? length - window + 1 : length;
    return mode == index_mode::circular ? isize_max : starts - 1;
  }

  STREW_ANYWHERE bool accepts(integer index) const {
    return index < 0 ? index >= least() : index <= greatest() && index.excess == 0;
  }

  STREW_COLD bool refuse(const char* op, integer index) const {
    const char* text = "index {} is out of range for axis {} of length {}";
    if (mode >= index_mode::window) {
      text =
          index < 0 || mode == index_mode::circular
              ? "write index {} is out of range for axis {} of length {}"
              : "write index {} is too late for axis {} of length {}, as value has length {} on it";
    } else if (index < 0 && mode == index_mode::refuse) {
      text = "index {} for axis {} of length {} is negative, and the options refuse that";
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
