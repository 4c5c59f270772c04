#pragma once

// The engine's entry points, and the erased arguments that they take. This is all that typed code
// sees of it, and so the line behind which strew::compiled has everything compiled once.

#include "strew/engine/call.hpp"

#include "strew/core/function_ref.hpp"
#include "strew/core/slicing.hpp"
#include "strew/engine/kernel_keys.hpp"
#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE::detail {

namespace no_adl {
enum class value_count { at_least, exact };
} // namespace no_adl

/// A part of a tensor, whose origin is `origin` elements from the tensor's.
struct region : operand {
  // As an aggregate, GCC would first zero all of it, which shows in a tiny call.
  STREW_INLINE explicit region(const operand& whole) : operand(whole) {}

  isize origin = 0;
};

/// Narrows a region that starts as a whole tensor, and returns whether it could.
using narrowing = function_ref<bool(region&)>;

struct index_input {
  input& tensor;
  any_kernel read;
  /// An element as the user wrote it, for a message.
  integer (*as_given)(const std::byte* element);
};

/// One parameter of a distribution, which is read in the working type: float or double.
struct parameter {
  input* tensor;      // null for a scalar
  any_kernel convert; // null if the tensor holds the working type
  any_kernel check;
  std::byte scalar[8]; // a float leaves the rest 0
  /// An element, or `given` for a scalar, as the user wrote it.
  message_part (*as_given)(const std::byte* element);
  const std::byte* given;
};

struct sampling_request {
  std::span<const parameter_rule> rules;
  const parameter* parameters; // one for each rule
  isize real_size;
  any_kernel kernel;
  /// One sample takes about as long as copying this many bytes.
  isize cost;
  /// Neither is set for the default generator. `own_state` is that of a kind of generator that only
  /// the kernel or the device knows.
  generator* gen;
  void* own_state;
};

/// Each function checks shapes, describes a job and hands it to the driver. It returns false after
/// an error. `Loops` is a device's set of loops.
template <class Loops>
struct engine {
  // region.hpp. `value` is the shape of what will be written to the part.
  static bool narrow(const call& request, const slice_spec& range, const layout& value,
                     region& part);
  static bool narrow(const call& request, const slice_lists& lists, const layout& value,
                     region& part);
  static bool narrow(const call& request, const index_spec& where, const layout& value,
                     region& part);
  static bool narrow(const call& request, const diagonal_spec& where, const layout& value,
                     region& part);
  static bool assign_region(call& request, const char* name, input&& value, narrowing choose);

  // masked.hpp
  static bool scatter_masked(call& request, input&& mask, input&& value, value_count rule,
                             any_kernel kernel);
  static bool fill_masked(call& request, input&& mask, input&& value, any_kernel kernel);
  static bool select_masked(call& request, input&& mask, any_kernel kernel);
  static bool select_masked_gradient(call& request, const layout& x_shape, input&& mask,
                                     const layout& value_shape, any_kernel kernel);

  // indexed.hpp
  static bool scatter_indexed(call& request, const index_input& index, integer axis, input&& value,
                              indexed_move move, any_kernel kernel);
  static bool fill_indexed(call& request, const index_input& index, integer axis, input&& value,
                           any_kernel kernel);
  static bool add_widened(call& request, const index_input& index, integer axis, input&& value,
                          any_kernel kernel);
  static bool gather_indexed(call& request, const index_input& index, integer axis,
                             any_kernel kernel);

  // sums.hpp
  static bool sum_region(call& request, const char* name, const layout& shape, narrowing choose,
                         any_kernel kernel);

  // sampling.hpp
  static bool sample(call& request, const sampling_request& draws);
  static bool sample_in_common_shape(call& request, const sampling_request& draws);
  static void seed_default_generator(std::uint64_t seed);
};

} // namespace strew::inline STREW_RELEASE::detail
