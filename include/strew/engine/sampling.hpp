#pragma once

// The random ops that draw each element by itself, from a `law`.

#include "strew/engine/draws.hpp"
#include "strew/engine/driver.hpp"
#include "strew/platform/float_mode.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct sampler_slot {};
struct joint_slot {};

/// For the parameters of a law that prepares them, where one is a tensor.
template <distribution Law, class T>
struct checks_together : kernel_key<joint_slot> {};

// A device makes the next two of its other kernels, so that no library needs them.

template <distribution Law, class T, class Real>
struct samples_shard : kernel_key<sampler_slot, false> {};

template <distribution Law, class T, class Real>
struct samples_by_row : kernel_key<sampler_slot, false> {};

/// From a `torch_cuda_generator`.
template <distribution Law>
struct replays_cuda : kernel_key<sampler_slot> {};

template <distribution Law, class T, class Real>
struct samples : kernel_key<sampler_slot, usual_type<T>> {
  using for_shard = samples_shard<Law, T, Real>;
  using for_rows = samples_by_row<Law, T, Real>;
  using for_cuda_replay = replays_cuda<Law>;

  static constexpr bool is_replayed_from_cuda =
      std::same_as<T, float> && (Law == distribution::normal || Law == distribution::uniform);
  static constexpr bool is_replayed =
      Law == distribution::bernoulli || Law == distribution::normal ||
      Law == distribution::log_normal || Law == distribution::uniform ||
      Law == distribution::exponential || Law == distribution::randint;
};

/// For a law that checks its parameters together, and prepares other numbers from them. `given` has
/// the bits of each in the law's `exact_type`.
template <class K>
struct joint_rule {
  /// Writes number k to `made + k * step`, and returns whether the parameters go together.
  bool (*prepare)(const std::uint64_t* given, std::byte* made, isize step);
  bool (*refuse)(const char* op, const std::uint64_t* given, const message_part* text);
  kernel_in<K, joint_slot> (*for_tensors)();
  isize prepared_count;
  isize prepared_size;
};

inline namespace STREW_BUILD {

/// Fills the result with samples. All parameters are scalars.
template <class K>
struct sampling_job : job<K, max_parameters> {
  static constexpr job_traits traits{};

  sampling_job(const layout& result, const draw_spec<K>& spec, kernel_in<K, sampler_slot> chosen)
      : job<K, max_parameters>(&result, false), draws(spec), kernel(chosen) {}

  const draw_spec<K>& draws;
  kernel_in<K, sampler_slot> kernel;
  /// What a law with a joint rule has made of the scalars. A float leaves the rest undefined.
  std::byte prepared[max_prepared][8];
};

/// The same where some are tensors.
template <class K>
struct tensor_sampling_job : sampling_job<K> {

  using sampling_job<K>::sampling_job;
};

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

} // namespace STREW_BUILD

struct samples_with_scalars {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const draw_spec<K>& draws, kernel_in<K, sampler_slot> kernel) {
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
};

struct samples_with_tensors {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const draw_spec<K>& draws, shape_from shape,
                  kernel_in<K, sampler_slot> kernel) {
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
};

} // namespace strew::inline STREW_RELEASE::detail
