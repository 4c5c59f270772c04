#pragma once

// A job is what an op asks of a device once its shapes have passed: plain data, the same for every
// device. Each device has one `loop` for each kind of job.

#include "strew/core/ranking.hpp"
#include "strew/engine/engine.hpp"
#include "strew/engine/listing.hpp"
#include "strew/plan/plan.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline namespace STREW_BUILD {

template <class K>
struct masked_job;

template <class K>
struct indexed_job;

} // namespace STREW_BUILD

/// The elements of a value that a job uses, and that must therefore fit. Unless a member narrows
/// them down, they are all those of the value, broadcast to `shape`.
template <class K>
struct used_elements {
  const layout& shape;
  /// Only where this is true,
  const input<K>* mask = nullptr;
  /// or as many of the first as this job's mask selects,
  const masked_job<K>* expanding = nullptr;
  /// or those that this job gathers, or does not skip.
  const indexed_job<K>* indexed = nullptr;
};

inline namespace STREW_BUILD {

/// What the driver needs to know of any job. One that may convert what it reads also has `source`
/// and `used()`, and one whose result may be a small part of an input has `reads_some`.
template <class K, int Capacity>
struct job {
  static constexpr int capacity = Capacity;

  job(const layout* result, bool copies_x, auto&... given)
      : shape(result), starts_from_x(copies_x) {
    (add(given), ...);
  }

  STREW_INLINE void add(input<K>& tensor) { held[count++] = &tensor; }

  /// All that the loop reads while it writes. The driver may point them at copies.
  std::span<input<K>* const> inputs() const { return {held, count}; }

  /// The shape of the result. If it depends on data, the loop's `check_data` sets it.
  const layout* shape;
  /// Whether the result is a copy of `x` where the loop does not write.
  bool starts_from_x;
  std::size_t count = 0;
  input<K>* held[Capacity];
};

/// Assigns `source`, broadcast, to a part of the result. The loop gets that part as its `out`.
template <class K>
struct copy_job : job<K, 1> {
  used_elements<K> used() const { return {part.axes}; }

  input<K>& source;
  typed_operand<K>& part;
  /// The elements from the result's first to the part's.
  isize origin;
};

/// Assigns `source`, broadcast, where `mask` is true.
template <class K>
struct blend_job : job<K, 2> {
  used_elements<K> used() const { return {*this->shape, &mask}; }

  input<K>& mask;
  input<K>& source;
  typename K::blend kernel;
};

STREW_ANYWHERE constexpr bool is_enough(value_count rule, isize values, isize selected) {
  return rule == value_count::exact ? values == selected : values >= selected;
}

[[nodiscard]] inline bool check_count(const char* op, value_count rule, const layout& mask,
                                      const layout& packed, isize selected) {
  return is_enough(rule, packed.size(), selected) ||
         fail(error_kind::invalid_argument, op, "mask {} selects {} elements, but value {} has {}",
              {mask.extents(), selected, packed.extents(), packed.size()});
}

/// Pairs the elements that `mask` selects of a tensor with the shape `masked` with packed ones.
/// `source` is for `expand` the packed side, and for `compress` the tensor.
template <class K>
struct masked_job : job<K, 2> {
  static constexpr bool reads_some = true;

  used_elements<K> used() const {
    return move == masked_move::expand ? used_elements<K>{source.axes, nullptr, this}
                                       : used_elements<K>{masked, &mask};
  }

  /// Takes the number of elements that the mask selects.
  [[nodiscard]] bool accept_count(const char* op, isize found) {
    selected = found;
    if (packed == nullptr) {
      result = line_of(found);
      this->shape = &result;
      return true;
    }
    const bool is_right = check_count(op, rule, mask.axes, *packed, found);
    if (is_right && move == masked_move::expand && rule == value_count::at_least &&
        found < packed->size() / 2) {
      keep_first(source.axes, found); // so that a surplus is neither checked nor moved aside
    }
    return is_right;
  }

  masked_move move;
  const layout& masked;
  input<K>& mask;
  input<K>& source;
  typename K::masked kernel;
  /// The shape of the packed side, if that is fixed. The result of `compress` then ends in zeros.
  const layout* packed = nullptr;
  value_count rule = value_count::at_least;
  isize selected = 0;
  layout result = {};
};

/// Counts the true elements of `x`. Unless the shape is already known, the result is their
/// coordinates.
template <class K>
struct nonzero_job : job<K, 1> {
  static constexpr bool reads_some = true;

  [[nodiscard]] bool accept_count(const char* op, isize found) {
    selected = found;
    if (this->shape == nullptr) {
      coordinates = dense_layout(op, {found, x.axes.rank}, size_of<isize>);
      this->shape = &coordinates;
    }
    return !has_failed();
  }

  input<K>& x;
  typename K::nonzero kernel;
  isize selected = 0;
  layout coordinates = {};
};

/// Moves elements between `x` and the listed tensor. `source` is the value, or for a gather `x`.
template <class K>
struct indexed_job : job<K, max_rank + 1> {
  static constexpr bool reads_some = true;

  indexed_job(op_call<K>& call, const indexing<K>& where, const listing& shapes, input<K>* value,
              reduction combines, typename K::indexed chosen)
      : job<K, max_rank + 1>(value == nullptr ? &shapes.shape : &call.x.axes, value != nullptr),
        gathers(value == nullptr), reduce(combines), listed(shapes), indices(where.indices.data()),
        source(gathers ? call.x : *value), addressed(gathers ? call.x : call.out), kernel(chosen) {
    this->add(source);
    for (const index_input<K>& index : where.indices) {
      this->add(index.tensor);
    }
  }

  used_elements<K> used() const { return {listed.shape, nullptr, nullptr, this}; }

  bool gathers;
  reduction reduce;
  const listing& listed;
  const index_input<K>* indices;
  input<K>& source;
  /// What the indices address: the result, or for a gather `source`.
  const typed_operand<K>& addressed;
  typename K::indexed kernel;
};

/// A scatter that combines all the terms of an element before it writes it.
template <class K>
struct tally_job : indexed_job<K> {
  bool include_self;
  const typename K::tally& kernels;
};

/// Lists the first `k` elements, by `rule`, of each line of `x` along `axis`.
template <class K>
struct selection_job : job<K, 1> {
  static constexpr bool reads_some = true;

  isize length() const { return x.axes.shape[axis]; }

  /// For `x` or the result: where its lines start, and the bytes between their elements.
  plan<1> lines_of(const operand& tensor) const {
    layout axes = tensor.axes;
    axes.shape[axis] = 1;
    return {order::logical, {{axes, tensor.item_size}}};
  }
  isize step_of(const operand& tensor) const {
    return broadcast_stride(tensor.axes, axis, tensor.axes.rank) * tensor.item_size;
  }

  input<K>& x;
  int axis;
  isize k;
  ranking rule;
  typename K::selection kernel;
};

/// Fills the result with samples. All parameters are scalars.
template <class K>
struct sampling_job : job<K, max_parameters> {
  sampling_job(const layout& result, const draw_spec<K>& spec, typename K::sampler chosen)
      : job<K, max_parameters>(&result, false), draws(spec), kernel(chosen) {}

  const draw_spec<K>& draws;
  typename K::sampler kernel;
  /// What a law with a joint rule has made of the scalars. A float leaves the rest undefined.
  std::byte prepared[max_prepared][8];
};

/// The same where some are tensors.
template <class K>
struct tensor_sampling_job : sampling_job<K> {
  static constexpr bool has_tensor_parameters = true;

  using sampling_job<K>::sampling_job;
};

/// Draws `per_row` categories for each row of the one parameter, the weights.
template <class K>
struct category_job : job<K, 1> {
  static constexpr bool has_tensor_parameters = true;

  /// The weights' layout without their last axis.
  layout rows() const {
    layout axes = weights.axes;
    --axes.rank;
    return axes;
  }

  isize row_length() const { return weights.axes.shape[weights.axes.rank - 1]; }

  isize row_step() const {
    return broadcast_stride(weights.axes, weights.axes.rank - 1, weights.axes.rank) *
           weights.item_size;
  }

  /// How many weights of each row must be above 0.
  isize needed() const { return replacement ? std::min<isize>(per_row, 1) : per_row; }

  const draw_spec<K>& draws;
  input<K>& weights;
  isize per_row;
  bool replacement;
  const typename K::categories& kernels;
};

STREW_COLD inline bool refuse_row(const char* op, isize row, isize drawable, isize needed) {
  return fail(error_kind::invalid_argument, op, "row {} has {} weights above 0, but needs {}",
              {row, drawable, needed});
}

template <class K>
struct permutation_job : job<K, 1> {
  const draw_spec<K>& draws;
  typename K::permutation kernel;
};

/// Sums `terms` over the axes along which the result broadcasts to them.
template <class K>
struct sum_job : job<K, 1> {
  input<K>& terms;
  const typename K::sum& kernel;
};

/// What the driver tells a gate: the `dense_size` of the destination, and of each of the job's
/// inputs.
struct dense_sizes {
  isize out;
  isize inputs[max_rank + 1];
};

/// The base of a device's way to do one job. The driver calls these in this order, and then
/// `write(out)`. By then no input shares memory with `out`, unless the loop took that on.
struct loop {
  /// Refuses what the device cannot do as things stand, with no look at the data.
  [[nodiscard]] static bool check_state(const char* /*op*/) { return true; }

  /// Whether the loop would read this expression once, in the order of its own layout.
  static bool reads_in_order(const operand& /*expression*/, const operand& /*out*/) {
    return false;
  }

  /// Reads the data that could be wrong, such as indices, and fails if it is.
  [[nodiscard]] static bool check_data(const char* /*op*/) { return true; }

  /// Whether the loop will itself deal with this input, which shares memory with `out`.
  static bool takes_overlap(const operand& /*tensor*/, const operand& /*out*/) { return false; }

  /// Gets all that the write will need: the last step that may fail.
  [[nodiscard]] static bool reserve(const char* /*op*/) { return true; }
};

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
