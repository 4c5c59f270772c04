#pragma once

// The random ops.

#include "strew/engine/driver.hpp"
#include "strew/random/allowed_values.hpp"
#include "strew/random/default_generator.hpp"

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// Reports a value of a parameter. `given` is the element as the user passed it, and `converted`
/// the same in the working type, where it may have become 0 or infinite.
STREW_COLD inline bool refuse_parameter(const char* op, const parameter_rule& rule,
                                        const parameter& values, isize real_size,
                                        const std::byte* given, const std::byte* converted) {
  const bool single = real_size == 4;
  message_text before;
  message_text after;
  values.as_given(given).append_to(before);
  (single ? append_bytes_as<float> : append_bytes_as<double>)(after, converted);
  const bool lost =
      std::strcmp(before.characters, after.characters) != 0 &&
      (std::strcmp(after.characters, "0") == 0 || std::strstr(after.characters, "inf") != nullptr);
  return fail(error_kind::invalid_argument, op,
              lost ? "{} must be {}, but {} {}, which is {} as a {}" : "{} must be {}, but {} {}",
              {rule.name, allowed_values(rule.values, real_size).description,
               values.tensor != nullptr ? "holds" : "is", before.characters, after.characters,
               single ? "float" : "double"});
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
    } else if (!allowed_values(rule.values, draws.real_size).contain(values.scalar)) {
      return refuse_parameter(request.op, rule, values, draws.real_size, values.given,
                              values.scalar);
    }
  }
  return drive<Loops>(request, work);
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
void engine<Loops>::seed_default_generator(std::uint64_t seed) {
  seed_process_stream(seed);
}

} // namespace strew::inline STREW_RELEASE::detail
