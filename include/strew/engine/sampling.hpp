#pragma once

// The random ops.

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
STREW_COLD inline bool refuse_parameter(const char* op, const parameter_rule& rule,
                                        const parameter& values, const std::byte* given,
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
STREW_COLD inline bool refuse_together(const char* op, const joint_rule& rule,
                                       std::span<const parameter> parameters,
                                       const std::byte* const* given, const double* values) {
  message_part text[max_parameters] = {"", "", "", ""};
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    text[p] = parameters[p].as_given(given[p]);
  }
  return rule.refuse(op, values, text, rule.bits);
}

[[nodiscard]] STREW_NOINLINE inline bool check_scalars_together(const char* op,
                                                                const sampling_request& draws) {
  const traps_off quiet;
  double values[max_parameters];
  const std::byte* given[max_parameters];
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    values[p] = load_element<double>(draws.parameters[p].scalar);
    given[p] = draws.parameters[p].given;
  }
  return draws.joint->accepts(values) ||
         refuse_together(op, *draws.joint, {draws.parameters, draws.rules.size()}, given, values);
}

/// The shape of the parameters' distinct combinations. Returns false if all are scalars.
inline bool combined_shape(const sampling_request& draws, layout& shape) {
  bool has_tensor = false;
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    if (const input* tensor = draws.parameters[p].tensor) {
      has_tensor = common_shape("", "", layout(shape), "", without_repeats(tensor->axes), 1, shape);
    }
  }
  return has_tensor;
}

/// Whether this input is one that the law reads just before it writes the same element.
inline bool is_read_in_place(const sampling_request& draws, const input& tensor,
                             const operand& out) {
  const std::size_t last = draws.rules.size() - 1;
  operand unconverted = tensor;
  unconverted.converts = nullptr;
  return draws.rules[last].is_input && draws.parameters[last].tensor == &tensor &&
         same_elements(out, unconverted);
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

/// The positions that a call on `count` elements moves its generator by.
inline isize positions_for(const sampling_request& draws, isize count) {
  return draws.box != nullptr ? draws.box->global.size() : count;
}

/// Takes the stream's next `count` positions, and returns the first.
inline stream_point take_positions(const sampling_request& draws, isize count) {
  if (draws.gen == nullptr) {
    return take_default_positions(count);
  }
  const stream_point start{draws.gen->seed(), draws.gen->stream(), draws.gen->position()};
  draws.gen->discard(static_cast<std::uint64_t>(count));
  return start;
}

} // namespace STREW_BUILD

template <class Loops>
bool engine<Loops>::sample(call& request, const sampling_request& draws) {
  sampling_job work{{&request.x.axes, false}, draws};
  int tensors = 0;
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    const parameter_rule& rule = draws.rules[p];
    const parameter& values = draws.parameters[p];
    if (values.tensor != nullptr) {
      work.inputs[tensors++] = values.tensor;
      if (!check_broadcast(request.op, rule.name, values.tensor->axes, request.x.axes)) {
        return false;
      }
    } else if (!allowed_values(rule.values, values.size).contain(values.scalar)) {
      return refuse_parameter(request.op, rule, values, values.given, values.scalar);
    }
  }
  return (draws.joint == nullptr || tensors > 0 || check_scalars_together(request.op, draws)) &&
         (draws.box == nullptr || check_box(request.op, *draws.box, request.x.axes)) &&
         drive<Loops>(request, work);
}

/// The same, in the shape that the parameters broadcast to.
template <class Loops>
bool engine<Loops>::sample_in_common_shape(call& request, const sampling_request& draws) {
  const char* earlier = "";
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    if (const input* tensor = draws.parameters[p].tensor) {
      const layout so_far = request.x.axes;
      if (!common_shape(request.op, std::exchange(earlier, draws.rules[p].name), so_far,
                        draws.rules[p].name, tensor->axes, request.x.item_size, request.x.axes)) {
        return false;
      }
    }
  }
  return sample(request, draws);
}

template <class Loops>
bool engine<Loops>::draw_categories(call& request, const sampling_request& draws, integer count,
                                    bool replacement) {
  input& weights = *draws.parameters[0].tensor;
  layout shape = weights.axes;
  if (shape.rank == 0) {
    return fail(error_kind::invalid_argument, request.op, "weights must have rank 1 or more");
  }
  const isize length = std::exchange(shape.shape[shape.rank - 1], count);
  if (count < 0 || (count > length && (!replacement || length == 0))) {
    return fail(error_kind::invalid_argument, request.op,
                "cannot draw {} of {} categories {} replacement",
                {count, length, replacement ? "with" : "without"});
  }
  return check_limits(request.op, broadcast(layout(), shape), size_of<isize>) &&
         drive<Loops>(request,
                      category_job{{{&shape, false, {&weights}}, draws}, count, replacement});
}

/// The element type holds all whole numbers up to `greatest`.
template <class Loops>
bool engine<Loops>::draw_permutation(call& request, const sampling_request& draws,
                                     std::uint64_t greatest) {
  const layout& shape = request.x.axes;
  if (shape.rank != 1) {
    return fail(error_kind::invalid_argument, request.op, "x must have rank 1, but its shape is {}",
                {shape.extents()});
  }
  if (shape.size() > 0 && static_cast<std::uint64_t>(shape.size() - 1) > greatest) {
    return fail(error_kind::invalid_argument, request.op,
                "the element type holds the numbers up to {}, but x has {} elements",
                {greatest, shape.size()});
  }
  return drive<Loops>(request, permutation_job{{&shape, false}, draws});
}

template <class Loops>
void engine<Loops>::seed_default_generator(const generator& start) {
  seed_process_stream({start.seed(), start.stream(), start.position()});
}

template <class Loops>
generator engine<Loops>::default_generator_state() {
  const stream_point now = take_default_positions(0);
  generator state{now.seed, now.stream};
  state.discard(now.position);
  return state;
}

} // namespace strew::inline STREW_RELEASE::detail
