#pragma once

// A job is what an op asks of a device once its shapes have passed: plain data, the same for every
// device. Each device has one `loop` for each kind of job.

#include "strew/engine/engine.hpp"
#include "strew/plan/broadcast.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// What the driver needs to know of any job. One whose result may be a small part of an input also
/// has `reads_some`.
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
  static constexpr bool reads_some = true;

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
    const bool is_right = check_count(op, rule, mask.axes, *list, count);
    if (is_right && move == masked_move::expand && rule == value_count::at_least &&
        count < list->size() / 2) {
      keep_first(other.axes, count); // so that a surplus is neither checked nor moved aside
    }
    return is_right;
  }
};

/// Counts the true elements of `x`. Unless the shape is already known, the result is their
/// coordinates.
struct nonzero_job : job<1> {
  static constexpr bool reads_some = true;

  input& x;
  any_kernel kernel;
  isize count = 0;
  layout coordinates = {};

  [[nodiscard]] bool accept_count(const char* op, isize found) {
    count = found;
    if (shape == nullptr) {
      coordinates = dense_layout(op, {found, x.axes.rank}, size_of<isize>);
      shape = &coordinates;
    }
    return !has_failed();
  }
};

/// Moves elements between a tensor of the shape `x` and the listed one, with up to `Most` indices.
/// `other` is what is read: the value, or for a gather `x`.
template <int Most>
struct indexed_job : job<Most + 1> {
  static constexpr bool reads_some = true;

  indexed_move move;
  const indexing& how;
  const layout& x;
  /// What the indices address: the result, or for a gather `other`.
  const operand& addressed;
  input& other;
  any_kernel kernel;

  /// Nothing is listed, or there is nowhere to write: on an empty axis, every index is skipped.
  bool is_idle() const { return how.shape.size() == 0 || x.size() == 0; }

  bool is_assignment() const { return how.reduce == reduction::assign; }

  int index_count() const { return Most == 1 ? 1 : static_cast<int>(how.indices.size()); }
  const index_input& index(int k) const { return how.indices[static_cast<std::size_t>(k)]; }

  index_rule rule(int k) const {
    const isize window = how.mode >= index_mode::window ? how.shape.shape[how.axis] : 1;
    return {how.mode, how.axis + k, x.rank == 0 ? 1 : x.shape[how.axis + k], window};
  }

  /// The bytes that index `k` moves by in `tensor`, which has the shape of `x`.
  isize scale(int k, const operand& tensor) const {
    return x.rank == 0 ? 0 : broadcast_stride(tensor.axes, how.axis + k, x.rank) * tensor.item_size;
  }

  /// Where each listed element lies in `tensor` if its indices are 0.
  layout unindexed(const layout& tensor) const {
    const int shift =
        how.mode == index_mode::window ? 0 : index_count() - (how.list_end - how.axis);
    layout axes;
    for (int a = 0; a < how.shape.rank; ++a) {
      const bool is_listed = a >= how.axis && a < how.list_end && how.mode != index_mode::window;
      axes.push(how.shape.shape[a],
                is_listed ? 0 : broadcast_stride(tensor, a < how.axis ? a : a + shift, x.rank));
    }
    return axes;
  }

  /// The layout of an index, such that it broadcasts to the listed shape.
  layout aligned(const layout& index_axes) const {
    layout axes = index_axes;
    for (int a = how.index_end; a < how.shape.rank; ++a) {
      axes.push(1, 0);
    }
    return axes;
  }

  /// For a circular window: each listed element's place in it.
  layout ramp() const {
    layout axes = broadcast(layout(), how.shape);
    axes.strides[how.axis] = 1;
    return axes;
  }
};

/// A scatter that combines all the terms of an element before it writes it.
template <int Most>
struct tally_job : indexed_job<Most> {
  bool include_self;
};

/// Fills the result with samples.
struct sampling_job : job<max_parameters> {
  const sampling_request& request;
};

/// Draws `count` categories for each row of the one parameter, the weights.
struct category_job : sampling_job {
  input& weights() const { return *request.parameters[0].tensor; }

  /// The weights' layout without their last axis.
  layout rows() const {
    layout axes = weights().axes;
    --axes.rank;
    return axes;
  }

  isize row_length() const { return weights().axes.shape[weights().axes.rank - 1]; }
  isize row_step() const {
    return broadcast_stride(weights().axes, weights().axes.rank - 1, weights().axes.rank) *
           weights().item_size;
  }

  /// How many weights of each row must be above 0.
  isize needed() const { return replacement ? std::min<isize>(count, 1) : count; }

  isize count;
  bool replacement;
};

STREW_COLD inline bool refuse_row(const char* op, isize row, isize drawable, isize needed) {
  return fail(error_kind::invalid_argument, op, "row {} has {} weights above 0, but needs {}",
              {row, drawable, needed});
}

struct permutation_job : job<1> {
  const sampling_request& request;
};

/// Sums `terms` over the axes along which the result broadcasts to them.
struct sum_job : job<1> {
  input& terms;
  any_kernel kernel;
};

/// The base of a device's way to do one job, made once its inputs are evaluated. The driver calls
/// `check_data`, `reserve` and then `write(out)`, once each. By then no input shares memory with
/// `out`, unless the loop took that on.
struct loop {
  /// Reads the data that could be wrong, such as indices, and fails if it is.
  [[nodiscard]] static bool check_data(const char* /*op*/) { return true; }
  /// Whether the loop will itself deal with this input, which shares memory with `out`.
  static bool takes_overlap(const input& /*tensor*/, const operand& /*out*/) { return false; }

  /// Gets all that the write will need: the last step that may fail.
  [[nodiscard]] static bool reserve(const char* /*op*/) { return true; }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
