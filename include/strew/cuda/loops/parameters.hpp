#pragma once

// Reading and checking the parameters of a random op.

#include "strew/cuda/kernel_types.hpp"
#include "strew/cuda/kernels/coins.hpp"
#include "strew/cuda/kernels/continuous.hpp"
#include "strew/cuda/loops/verify.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

using device_draws = draw_spec<gpu_kernels>;
using device_parameter = parameter<gpu_kernels>;

auto kernel_in_slot(gpu_kernels, range_slot)
    -> bool (*)(const char* op, const parameter_rule&, const device_parameter&);
auto kernel_in_slot(gpu_kernels, joint_slot)
    -> bool (*)(const char* op, const device_draws&, const layout& shape);

inline stored_as storage_of(const device_parameter& given) {
  switch (given.kind) {
  case number_kind::signed_integer: return stored_as::signed_integer;
  case number_kind::unsigned_integer: return stored_as::unsigned_integer;
  case number_kind::wide_float: return stored_as::binary64;
  case number_kind::narrow_float: break;
  }
  if (given.tensor->item_size == 4) {
    return stored_as::binary32;
  }
  return given.tensor->conversion->format == float16_format::binary16 ? stored_as::binary16
                                                                      : stored_as::bfloat16;
}

template <class Real>
parameter_reader<Real> reader_of(const device_parameter& given, const layout& axes) {
  if (given.tensor == nullptr) {
    return {nullptr, load_element<Real>(given.scalar), {}, 0, {}};
  }
  const isize size = given.tensor->item_size;
  return {given.tensor->data, 0, storage_of(given), static_cast<int>(size),
          element_map(axes, size)};
}

template <class Real>
parameter_reader<Real> broadcast_reader(const device_parameter& given, const layout& shape) {
  return reader_of<Real>(given,
                         given.tensor != nullptr ? broadcast(given.tensor->axes, shape) : layout());
}

template <class Real>
struct range_check {
  STREW_ANYWHERE bool is_bad(isize element) const {
    return !allowed.contain_bits(__builtin_bit_cast(bits_of<Real>, values.at(element)));
  }

  /// The element as it was given, then as it was converted, and its number.
  STREW_ANYWHERE void record(isize element, std::byte* found) const {
    STREW_KEEP_LOOP
    for (isize at = 0; at < item_size; ++at) {
      found[at] = values.address(element)[at];
    }
    chunk_of(values.at(element)).store(found + 8);
    chunk_of(element).store(found + 16);
  }

  parameter_reader<Real> values;
  isize item_size;
  allowed_values allowed;
};

struct parameter_facts {
  void report(const std::byte* found) const {
    refuse_parameter(op, rule, values, found, found + 8,
                     rows.row_of(load_element<isize>(found + 16)));
  }

  const char* op;
  parameter_rule rule;
  device_parameter values;
  row_finder rows;
};

template <class Real>
bool check_parameter(const char* op, const parameter_rule& rule, const device_parameter& given) {
  const layout distinct = without_repeats(given.tensor->axes);
  return verify(op, distinct.size(),
                range_check<Real>{reader_of<Real>(given, distinct),
                                  given.tensor->item_size,
                                  {rule.values, size_of<Real>}},
                parameter_facts{op, rule, given, row_finder(given.tensor->axes)});
}

template <class Real>
auto choose_kernel(reading<void> /*from*/, checks_range<Real> /*key*/) {
  return &check_parameter<Real>;
}

inline bool check_range(const char* op, const parameter_rule& rule, const device_parameter& given) {
  return given.check(op, rule, given);
}

/// The parameters, broadcast to `shape`.
template <distribution Law, class T>
law_parameters<Law, T> parameters_of(const device_draws& draws, const layout& shape) {
  law_parameters<Law, T> all{};
  for (std::size_t p = 0; p < given_count<Law>; ++p) {
    all.given[p] = broadcast_reader<given_type<Law, widened_type<T>>>(draws.parameters[p], shape);
    all.has_tensor = all.has_tensor || draws.parameters[p].tensor != nullptr;
  }
  if constexpr (prepares<Law>) {
    exact_type<T> scalars[given_count<Law>];
    std::transform(all.given, all.given + given_count<Law>, scalars,
                   [](const auto& reader) { return reader.scalar; });
    const traps_off quiet;
    prepare_one<Law, T>(scalars, all.from_scalars);
  } else {
    std::transform(all.given, all.given + given_count<Law>, all.from_scalars,
                   [](const auto& reader) { return reader.scalar; });
  }
  return all;
}

template <distribution Law, class T>
struct joint_check {
  STREW_ANYWHERE bool is_bad(isize element) const {
    widened_type<T> made[prepared_count<Law>];
    return !parameters.read(element, made);
  }

  /// Each parameter in its `exact_type`.
  STREW_ANYWHERE void record(isize element, std::byte* found) const {
    STREW_KEEP_LOOP
    for (std::size_t p = 0; p < given_count<Law>; ++p) {
      chunk_of(parameters.given[p].at(element)).store(found + 8 * p);
    }
  }

  law_parameters<Law, T> parameters;
};

struct joint_facts {
  void report(const std::byte* found) const {
    std::uint64_t values[max_parameters];
    std::memcpy(values, found, sizeof values);
    const auto text_of = [&](int p) {
      const auto value = load_element<double>(values + p);
      return is_narrow[p] ? message_part(static_cast<float>(value)) : message_part(value);
    };
    const message_part text[] = {text_of(0), text_of(1), text_of(2), text_of(3)};
    rule->refuse(op, values, text);
  }

  const char* op;
  const joint_rule<gpu_kernels>* rule;
  bool is_narrow[max_parameters]; // whether it was given as a float or less
};

template <distribution Law, class T>
bool check_together(const char* op, const device_draws& draws, const layout& shape) {
  joint_facts facts{op, draws.joint, {}};
  for (std::size_t p = 0; p < given_count<Law>; ++p) {
    facts.is_narrow[p] = draws.parameters[p].kind == number_kind::narrow_float;
  }
  return verify(op, shape.size(), joint_check<Law, T>{parameters_of<Law, T>(draws, shape)}, facts);
}

template <distribution Law, class T>
auto choose_kernel(reading<void> /*from*/, checks_together<Law, T> /*key*/) {
  return &check_together<Law, T>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
