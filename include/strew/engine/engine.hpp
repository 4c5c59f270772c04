#pragma once

// The engine's entry points, and the erased arguments that they take. This is all that typed code
// sees of it, and so the line behind which strew::compiled has everything compiled once.

#include "strew/engine/call.hpp"
#include "strew/engine/index_rule.hpp"
#include "strew/plan/shard_box.hpp"

#include "strew/core/function_ref.hpp"
#include "strew/core/slicing.hpp"
#include "strew/engine/kernel_keys.hpp"
#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE::detail {

namespace no_adl {
enum class value_count { at_least, exact };
enum class cache_end { refuse, circular };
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

/// How an indexed op pairs elements of `x` with those of a listed tensor, the value or the result.
/// Its shape is that of `x`, with the axes of the list in place of the indexed ones: rows (2, 3) of
/// an `x` of shape (9, 8) are (2, 3, 8).
struct indexing {
  // As an aggregate, GCC would first zero all of it.
  STREW_INLINE indexing(std::span<const index_input> given, index_mode how)
      : indices(given), mode(how) {}

  /// One for each axis of `x` from `axis` on.
  std::span<const index_input> indices;
  index_mode mode;
  reduction reduce = reduction::assign;
  layout shape;
  int axis = 0;
  /// The list has the axes of `shape` from `axis` to before this one.
  int list_end = 0;
  /// The indices broadcast to the axes of `shape` before this one.
  int index_end = 0;
};

/// The same for the loops that take several indices, or a circular one.
struct joint_indexing : indexing {
  using indexing::indexing;
};

/// One parameter of a distribution.
struct parameter {
  input* tensor; // null for a scalar

  isize size; // of the type that it is read in
  any_kernel check;
  std::byte scalar[8]; // a float leaves the rest 0
  /// An element, or `given` for a scalar, as the user wrote it.
  message_part (*as_given)(const std::byte* element);
  const std::byte* given;
  bool is_narrow; // whether that is a float or less
};

/// For a law that checks its parameters together, as doubles.
struct joint_rule {
  bool (*accepts)(const double* given);
  bool (*refuse)(const char* op, const double* given, const message_part* text, isize bits);
  any_kernel (*check)();
  isize bits; // of an element
};

struct sampling_request {
  std::span<const parameter_rule> rules;
  const parameter* parameters; // one for each rule
  const joint_rule* joint;     // or null
  any_kernel kernel;
  /// One sample takes about as long as copying this many bytes.
  isize cost;
  /// Neither is set for the default generator. `own_state` is that of a kind of generator that only
  /// the kernel or the device knows.
  generator* gen;
  void* own_state;
  const shard_box* box; // or null
};

/// The tensors at the ends of an expression, a run at a time.
struct leaf_runs {
  static constexpr int max_leaves = 16;
  static constexpr isize max_item_size = 16;
  /// The elements in a run. A loop of a fixed length is one that compilers vectorise.
  static constexpr isize length = 64;

  const std::byte* data[max_leaves];
  isize steps[max_leaves]; // from one run to the next, or 0 where a leaf is broadcast
};

/// Writes `count` contiguous values of an expression.
using leaf_function = function_ref<void(std::byte* out, const leaf_runs& leaves, isize count)>;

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

  static bool assign_result(call& request, input&& result);

  // masked.hpp
  static bool scatter_masked(call& request, input&& mask, input&& value, value_count rule,
                             any_kernel kernel);
  static bool fill_masked(call& request, input&& mask, input&& value, any_kernel kernel);
  static bool select_masked(call& request, input&& mask, any_kernel kernel);
  static bool select_masked_gradient(call& request, const layout& x_shape, input&& mask,
                                     const layout& value_shape, any_kernel kernel);

  static bool list_nonzero(call& request, any_kernel kernel);
  static isize count_nonzero(const char* op, input&& x);

  // indexing.hpp. Each checks its op's shapes, and completes `how`.
  static bool index_slices(const call& request, integer axis, bool reads, indexing& how);
  static bool index_along(const call& request, integer axis, bool reads, indexing& how);
  static bool index_leading(const call& request, indexing& how);
  static bool index_windows(const call& request, integer axis, const layout& value, indexing& how);

  // indexed.hpp
  static bool gather(call& request, const indexing& how, any_kernel kernel);
  static bool gather(call& request, const joint_indexing& how, any_kernel kernel);
  static bool scatter(call& request, const indexing& how, input&& value, any_kernel kernel);
  static bool scatter(call& request, const joint_indexing& how, input&& value, any_kernel kernel);
  static bool tally(call& request, const indexing& how, input&& value, bool include_self,
                    any_kernel kernel);
  static bool tally(call& request, const joint_indexing& how, input&& value, bool include_self,
                    any_kernel kernel);

  // expressions.hpp
  static void compute(const operand& out, std::span<const operand> leaves, leaf_function function);

  // sums.hpp
  static bool sum_region(call& request, const char* name, const layout& shape, narrowing choose,
                         any_kernel kernel);

  // sampling.hpp
  static bool sample(call& request, const sampling_request& draws);
  static bool sample_in_common_shape(call& request, const sampling_request& draws);
  static bool draw_categories(call& request, const sampling_request& draws, integer count,
                              bool replacement);
  static bool draw_permutation(call& request, const sampling_request& draws,
                               std::uint64_t greatest);
  static void seed_default_generator(const generator& start);
  static generator default_generator_state();
};

} // namespace strew::inline STREW_RELEASE::detail
