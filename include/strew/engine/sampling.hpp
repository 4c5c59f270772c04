#pragma once

// The random ops.

#include "strew/core/index_result.hpp"
#include "strew/engine/driver.hpp"
#include "strew/platform/float_mode.hpp"
#include "strew/random/allowed_values.hpp"
#include "strew/random/default_generator.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// Tells which row of a tensor one of its distinct elements is in. Plain data, for any device.
class row_finder {
public:
  row_finder() = default;
  explicit row_finder(const layout& axes) : rank_(axes.rank) {
    for (int a = 0; a < rank_; ++a) {
      extents_[a] = axes.strides[a] == 0 ? -axes.shape[a] : axes.shape[a];
    }
  }

  /// Rows are counted in row-major order over all axes but the last. Below rank 2, it is -1.
  isize row_of(isize distinct) const {
    isize place = 0;
    for (isize a = rank_ - 1, stride = 1; a >= 0; stride *= magnitude(extents_[a--])) {
      const isize extent = std::max<isize>(extents_[a], 1);
      place += distinct % extent * stride;
      distinct /= extent;
    }
    return rank_ < 2 ? -1 : place / magnitude(extents_[rank_ - 1]);
  }

private:
  int rank_ = 0;
  isize extents_[max_rank] = {}; // negative where it repeats
};

/// Reports a value of a parameter. `given` is the element as the user passed it, and `converted`
/// the same in the working type, where it may have become 0 or infinite.
template <class K>
STREW_COLD bool refuse_parameter(const char* op, const parameter_rule& rule,
                                 const parameter<K>& values, const std::byte* given,
                                 const std::byte* converted, isize row = -1) {
  const bool single = values.size == 4;
  message_text before;
  message_text after;
  values.as_given(given).append_to(before);
  (single ? append_bytes_as<float> : append_bytes_as<double>)(after, converted);
  const bool lost =
      std::strcmp(before.characters, after.characters) != 0 &&
      (std::strcmp(after.characters, "0") == 0 || std::strstr(after.characters, "inf") != nullptr);
  if (row >= 0) {
    append(before, " in row ");
    append(before, row);
  }
  return fail(error_kind::invalid_argument, op,
              lost ? "{} must be {}, but {} {}, which is {} as a {}" : "{} must be {}, but {} {}",
              {rule.name, allowed_values(rule.values, values.size).description,
               values.tensor != nullptr ? "holds" : "is", before.characters, after.characters,
               single ? "float" : "double"});
}

/// Reports parameters that do not go together. `given` has each as the user passed it.
template <class K>
STREW_COLD bool refuse_together(const char* op, const draw_spec<K>& draws,
                                const std::byte* const* given, const std::uint64_t* values) {
  message_part text[max_parameters] = {"", "", "", ""};
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    text[p] = draws.parameters[p].as_given(given[p]);
  }
  return draws.joint->refuse(op, values, text);
}

template <class K>
[[nodiscard]] STREW_NOINLINE bool prepare_scalars(const char* op, sampling_job<K>& work) {
  const traps_off quiet;
  const draw_spec<K>& draws = work.draws;
  std::uint64_t values[max_parameters];
  const std::byte* given[max_parameters];
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    values[p] = load_element<std::uint64_t>(draws.parameters[p].scalar);
    given[p] = draws.parameters[p].given;
  }
  return draws.joint->prepare(values, work.prepared[0], sizeof work.prepared[0]) ||
         refuse_together(op, draws, given, values);
}

template <class K>
[[nodiscard]] bool check_scalar(const char* op, const parameter_rule& rule,
                                const parameter<K>& value) {
  return rule.values == allowed::anything ||
         allowed_values(rule.values, value.size).contain(value.scalar) ||
         refuse_parameter(op, rule, value, value.given, value.scalar);
}

/// The shape of the parameters' distinct combinations.
template <class K>
layout combined_shape(const draw_spec<K>& draws) {
  layout shape;
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    if (const input<K>* tensor = draws.parameters[p].tensor) {
      static_cast<void>(
          common_shape("", "", layout(shape), "", without_repeats(tensor->axes), 1, shape));
    }
  }
  return shape;
}

/// Sets parameter `p`, if it is a column, beside each of the others.
template <class K>
[[nodiscard]] bool orient_parameter(const char* op, const draw_spec<K>& draws, std::size_t p) {
  input<K>& own = *draws.parameters[p].tensor;
  for (std::size_t k = 0; own.is_column && k < draws.rules.size(); ++k) {
    if (const input<K>* other = draws.parameters[k].tensor;
        other != nullptr && !orient_column(op, draws.rules[p].name, own.axes, other->axes)) {
      return false;
    }
  }
  return true;
}

/// Whether this input is one that the law reads just before it writes the same element.
template <class K>
bool is_read_in_place(const draw_spec<K>& draws, const operand& tensor, const operand& out) {
  const std::size_t last = draws.rules.size() - 1;
  return draws.rules[last].is_input && draws.parameters[last].tensor == &tensor &&
         same_places(out, tensor);
}

[[nodiscard]] STREW_COLD inline bool check_box(const char* op, const shard_box& box,
                                               const layout& shape) {
  bool fits = shape.rank == box.global.rank;
  for (int a = 0; fits && a < shape.rank; ++a) {
    // An uneven split may put an empty part beyond the end.
    fits = box.offsets[a] >= 0 &&
           (shape.shape[a] == 0 || box.offsets[a] <= box.global.shape[a] - shape.shape[a]);
  }
  return fits || fail(error_kind::invalid_argument, op,
                      "a shard of shape {} at {} does not lie within the global shape {}",
                      {shape.extents(), std::span(box.offsets, box.global.extents().size()),
                       box.global.extents()});
}

[[nodiscard]] STREW_COLD inline bool check_rows(const char* op, generator_rows rows,
                                                const char* name, const layout& shape,
                                                int least_rank) {
  if (shape.rank < least_rank) {
    return fail(error_kind::invalid_argument, op,
                "per_row needs {} of rank {} or more, but the shape is {}",
                {name, least_rank, shape.extents()});
  }
  return rows.count == shape.shape[0] ||
         fail(error_kind::invalid_argument, op,
              "per_row has {} generators, but the shape {} has {} rows",
              {rows.count, shape.extents(), shape.shape[0]});
}

/// PyTorch draws other numbers for a tensor that is not contiguous, by rules that depend on its
/// build. With `rows`, each of those is a tensor of its own.
[[nodiscard]] STREW_COLD inline bool check_replayable(const char* op, const char* name, layout axes,
                                                      bool rows) {
  if (rows) {
    axes.shape[0] = std::min<isize>(axes.shape[0], 1);
  }
  return axes.size() == 0 || dense_size(axes) >= 0 ||
         fail(error_kind::invalid_argument, op,
              "PyTorch's generators can be replayed only where {} is contiguous, but it has the "
              "strides {}; use a dense tensor and strew::copy_, or a strew::generator",
              {name, std::span<const isize>(axes.strides, axes.extents().size())});
}

/// Whether what stands in for the generator suits an element-wise result of this shape.
template <class K>
[[nodiscard]] STREW_NOINLINE bool check_stand_in(const op_call<K>& call, const draw_spec<K>& draws,
                                                 const layout& shape) {
  return (draws.box == nullptr || check_box(call.op, *draws.box, shape)) &&
         (draws.rows == nullptr || check_rows(call.op, *draws.rows, "a result", shape, 1)) &&
         (!K::is_host || draws.own_state == nullptr || call.is_fresh() ||
          check_replayable(call.op, "the destination", call.out.axes, draws.rows != nullptr));
}

/// The positions that a call on `count` elements moves its generator by.
template <class K>
isize positions_for(const draw_spec<K>& draws, isize count) {
  return draws.box != nullptr ? draws.box->global.size() : count;
}

/// Takes the next `count` positions of `gen`, or of the default generator, and returns the first.
STREW_INLINE stream_point take_positions(generator* gen, isize count) {
  if (gen == nullptr) {
    return take_default_positions(count);
  }
  const stream_point start{gen->seed(), gen->stream(), gen->position()};
  gen->discard(static_cast<std::uint64_t>(count));
  return start;
}

/// The same for a call, whose rows may share the positions out among generators of their own.
template <class K>
stream_point take_positions(const draw_spec<K>& draws, isize count) {
  if (draws.rows == nullptr) {
    return take_positions(draws.gen, count);
  }
  for (isize row = 0; row < draws.rows->count; ++row) {
    draws.gen[row].discard(count / draws.rows->count);
  }
  return {};
}

} // namespace STREW_BUILD

/// All parameters are scalars.
template <class K, class Loops>
bool engine<K, Loops>::sample(op_call<K>& call, const draw_spec<K>& draws,
                              typename K::sampler kernel) {
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    if (!check_scalar(call.op, draws.rules[p], draws.parameters[p])) {
      return false;
    }
  }
  sampling_job<K> work(call.x.axes, draws, kernel);
  return (draws.joint == nullptr || prepare_scalars(call.op, work)) &&
         (draws.is_one_stream() || check_stand_in(call, draws, call.x.axes)) &&
         drive<Loops>(call, work);
}

template <class K, class Loops>
bool engine<K, Loops>::sample_with_tensors(op_call<K>& call, const draw_spec<K>& draws,
                                           shape_from shape, typename K::sampler kernel) {
  layout& result = call.x.axes;
  tensor_sampling_job<K> work(result, draws, kernel);
  const char* earlier = "";
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    const parameter_rule& rule = draws.rules[p];
    input<K>* tensor = draws.parameters[p].tensor;
    if (tensor == nullptr) {
      if (!check_scalar(call.op, rule, draws.parameters[p])) {
        return false;
      }
    } else if (shape == shape_from::call
                   ? check_input(call.op, rule.name, *tensor, result)
                   : orient_parameter(call.op, draws, p) &&
                         common_shape(call.op, std::exchange(earlier, rule.name), layout(result),
                                      rule.name, tensor->axes, call.x.item_size, result)) {
      work.add(*tensor);
    } else {
      return false;
    }
  }
  return check_stand_in(call, draws, result) && drive<Loops>(call, work);
}

template <class K, class Loops>
bool engine<K, Loops>::draw_categories(op_call<K>& call, const draw_spec<K>& draws, integer count,
                                       bool replacement, std::uint64_t greatest,
                                       const typename K::categories& kernels) {
  input<K>& weights = *draws.parameters[0].tensor;
  layout shape = weights.axes;
  if (shape.rank == 0) {
    return fail(error_kind::invalid_argument, call.op, "weights must have rank 1 or more");
  }
  const isize length = std::exchange(shape.shape[shape.rank - 1], count);
  if (count < 0 || (count > length && (!replacement || length == 0))) {
    return fail(error_kind::invalid_argument, call.op,
                "cannot draw {} of {} categories {} replacement",
                {count, length, replacement ? "with" : "without"});
  }
  // PyTorch then draws a number for each weight, in the order of their memory.
  const bool follows_memory = K::is_host && draws.own_state != nullptr && draws.rows == nullptr &&
                              (!replacement || count == 1) &&
                              dense_size(dense_like(weights.axes)) < 0 &&
                              distinct_size(weights.axes) == weights.axes.size();
  return check_limits(call.op, broadcast(layout(), shape), size_of<isize>) &&
         check_holds_indices(call.op, greatest, length) &&
         (draws.rows == nullptr || check_rows(call.op, *draws.rows, "weights", weights.axes, 2)) &&
         (!follows_memory || check_replayable(call.op, "weights", weights.axes, false)) &&
         drive<Loops>(call,
                      category_job<K>{
                          {&shape, false, weights}, draws, weights, count, replacement, kernels});
}

/// The element type holds all whole numbers up to `greatest`.
template <class K, class Loops>
bool engine<K, Loops>::draw_permutation(op_call<K>& call, const draw_spec<K>& draws,
                                        std::uint64_t greatest, typename K::permutation kernel) {
  const layout& shape = call.x.axes;
  if (shape.rank != 1) {
    return fail(error_kind::invalid_argument, call.op, "x must have rank 1, but its shape is {}",
                {shape.extents()});
  }
  if (shape.size() > 0 && static_cast<std::uint64_t>(shape.size() - 1) > greatest) {
    return fail(error_kind::invalid_argument, call.op,
                "the element type holds the numbers up to {}, but x has {} elements",
                {greatest, shape.size()});
  }
  return drive<Loops>(call, permutation_job<K>{{&shape, false}, draws, kernel});
}

} // namespace strew::inline STREW_RELEASE::detail
