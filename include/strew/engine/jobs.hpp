#pragma once

// A job is what an op asks of a device once its shapes have passed: plain data, the same for every
// device. Each device has one `loop` for each kind of job.

#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// What the driver needs to know of any job.
template <int Inputs>
struct job {
  /// The shape of the result. If it depends on data, the loop's `check_data` sets it.
  const layout* shape;
  /// Whether the result is a copy of `x` where the loop does not write.
  bool starts_from_x;
  /// All that the loop reads while it writes, or null. The driver may point them at copies.
  input* inputs[Inputs] = {};
};

/// Assigns `value`, broadcast, to a part of the result. The loop gets that part as its `out`.
struct copy_job : job<1> {
  input& value;
  region& part;
};

/// Assigns `value`, broadcast, where `mask` is true.
struct blend_job : job<2> {
  input& mask;
  input& value;
  any_kernel kernel;
};

STREW_ANYWHERE constexpr bool is_enough(value_count rule, isize values, isize selected) {
  return rule == value_count::exact ? values == selected : values >= selected;
}

[[nodiscard]] inline bool check_count(const char* op, value_count rule, const layout& mask,
                                      const layout& list, isize selected) {
  return is_enough(rule, list.size(), selected) ||
         fail(error_kind::invalid_argument, op, "mask {} selects {} elements, but value {} has {}",
              {mask.extents(), selected, list.extents(), list.size()});
}

/// Pairs the elements that `mask` selects of a tensor with the shape `masked` with those of a list.
/// `other` is what is read: for `expand` the list, and for `compress` the tensor.
struct masked_job : job<2> {
  masked_move move;
  const layout& masked;
  input& mask;
  input& other;
  any_kernel kernel;
  /// The shape of the list, if that is fixed. The result of `compress` then ends in zeros.
  const layout* list = nullptr;
  value_count rule = value_count::at_least;
  layout selected = {};

  /// Takes the number of elements that the mask selects.
  [[nodiscard]] bool accept_count(const char* op, isize count) {
    if (list == nullptr) {
      selected = line_of(count);
      shape = &selected;
      return true;
    }
    return check_count(op, rule, mask.axes, *list, count);
  }
};

/// Pairs the slices that `index` lists along `axis` with those of `other`, which is what is read:
/// the value, or for a gather `x`.
struct indexed_job : job<2> {
  indexed_move move;
  const index_input& index;
  input& other;
  any_kernel kernel;
  int axis;
  isize length;         // of that axis in x
  const layout& slices; // the shape of the listed slices
};

/// An add where all that goes to one element is summed in float, and rounded once.
struct widened_add_job : indexed_job {};

/// Fills the result with samples.
struct sampling_job : job<max_parameters> {
  const sampling_request& request;
};

/// Sums `terms` over the axes along which the result broadcasts to them.
struct sum_job : job<1> {
  input& terms;
  any_kernel kernel;
};

/// The base of a device's way to do one job, made once its inputs are evaluated. The driver calls
/// `check_data`, `reserve` and then `write(out)`, once each. By then no input shares memory with
/// `out`.
struct loop {
  /// Reads the data that could be wrong, such as indices, and fails if it is.
  [[nodiscard]] static bool check_data(const char* /*op*/) { return true; }
  /// Gets all that the write will need: the last step that may fail.
  [[nodiscard]] static bool reserve(const char* /*op*/) { return true; }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
