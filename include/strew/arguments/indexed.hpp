#pragma once

// From the options of an indexed op to its kernels.

#include "strew/arguments/forms.hpp"
#include "strew/arguments/index_pack.hpp"
#include "strew/core/reducers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The options of a call that has no choice of reduction, which then compiles no other.
template <reduction Reduce = reduction::assign>
struct fixed_options {
  strew::negative negative = strew::negative::by_op;
};

STREW_INLINE index_mode mode_of(const char* op, index_form form, negative rule) {
  if (rule == negative::by_op) {
    const bool wraps = form == index_form::filled_slices || form == index_form::leading;
    rule = wraps ? negative::wrap : negative::refuse;
  } else if (rule < negative::wrap || rule > negative::refuse) {
    fail(error_kind::invalid_argument, op, "{} is not a strew::negative", {static_cast<int>(rule)});
    return {};
  }
  return {rule, index_reach::single};
}

/// Whether each term can go straight into its element, if the old value counts.
template <class T, reduction Reduce>
constexpr bool combines_directly() {
  if constexpr (Reduce == reduction::assign) {
    return true;
  } else if constexpr (has_reduction<T, Reduce>) {
    return reducer<reduced_as<T, Reduce>, Reduce>::works_in_place;
  } else {
    return false;
  }
}

/// The kernel that does so, for a value of type `V`.
template <class Device, class T, class V, reduction Reduce>
kernel_in<typename Device::kernels, indexed_slot> direct_kernel() {
  if constexpr (Reduce == reduction::assign) {
    return kernel_for_value<Device, T, V>(moves_indexed<sizeof(T), indexed_move::scatter>());
  } else {
    return kernel_for_value<Device, T, V>(reduces<reduced_as<T, Reduce>, Reduce>());
  }
}

template <class Device, class T, class V, reduction Reduce>
combination<typename Device::kernels> combination_for(const char* op, bool include_self) {
  combination<typename Device::kernels> chosen{Reduce, include_self, {}, {}};
  if constexpr (combines_directly<T, Reduce>()) {
    if (include_self || Reduce == reduction::assign) {
      chosen.direct = direct_kernel<Device, T, V, Reduce>();
    }
  }
  if constexpr (Reduce != reduction::assign && has_reduction<T, Reduce>) {
    chosen.tally = kernel_for_value<Device, T, V>(tallies<reduced_as<T, Reduce>, Reduce>());
  } else if constexpr (Reduce != reduction::assign) {
    constexpr const char* names[] = {"", "add", "mul", "min", "max", "mean"};
    constexpr const char* number = complex_type<T> ? "complex numbers" : "bool";
    fail(error_kind::invalid_argument, op, "there is no {} of {}",
         {names[static_cast<int>(Reduce)],
          number_type<T> ? number : "elements that are not numbers"});
  }
  return chosen;
}

template <class Device, class T, class V, reduction Reduce>
auto combination_of(const char* op, fixed_options<Reduce> /*options*/) {
  return combination_for<Device, T, V, Reduce>(op, true);
}

template <class Device, class T, class V>
combination<typename Device::kernels> combination_of(const char* op,
                                                     const scatter_options& options) {
  using enum reduction;
  switch (options.reduce) {
  case assign: return combination_for<Device, T, V, assign>(op, options.include_self);
  case add: return combination_for<Device, T, V, add>(op, options.include_self);
  case mul: return combination_for<Device, T, V, mul>(op, options.include_self);
  case min: return combination_for<Device, T, V, min>(op, options.include_self);
  case max: return combination_for<Device, T, V, max>(op, options.include_self);
  case mean: return combination_for<Device, T, V, mean>(op, options.include_self);
  }
  fail(error_kind::invalid_argument, op, "{} is not a strew::reduction",
       {static_cast<int>(options.reduce)});
  return {};
}

/// Makes an indexed read, and returns its result.
template <index_form Indices, class Form>
auto gather(Form& call, const indexing<typename Form::device::kernels>& where) {
  Form::device::engine(gathers_listed<Indices>())(
      call, where,
      kernel_for_reading<Form>(moves_indexed<sizeof(element_in<Form>), indexed_move::gather>()));
  return call.result();
}

/// Makes an indexed write, and returns its result.
template <index_form Indices, class Form, class V, class Options>
auto scatter(Form& call, const indexing<typename Form::device::kernels>& where, const V& value,
             const Options& options) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  constexpr reduction fixed =
      std::same_as<Options, fixed_options<>> ? reduction::assign : reduction::add;
  if constexpr (std::same_as<Options, fixed_options<fixed>> && combines_directly<T, fixed>()) {
    Device::engine(scatters_listed<Indices>())(call, where,
                                               detail::as_value<Device, T>(call.op, value), fixed,
                                               direct_kernel<Device, T, V, fixed>());
  } else {
    Device::engine(combines_listed<Indices>())(
        call, where, detail::as_value<Device, T>(call.op, value),
        detail::combination_of<Device, T, V>(call.op, options));
  }
  return call.result();
}

/// The same for one index in the given form.
template <index_form Indices, class Form, class I, class V, class Options>
auto scatter_by(Form&& call, I& index, integer axis, const V& value, const Options& options) {
  auto held = detail::one_index<device_in<Form>>(call.op, index);
  return detail::scatter<Indices>(call, held.as(axis, mode_of(call.op, Indices, options.negative)),
                                  value, options);
}

template <index_form Indices, class Form, class I>
auto gather_by(Form&& call, I& index, integer axis, index_options options) {
  auto held = detail::one_index<device_in<Form>>(call.op, index);
  return detail::gather<Indices>(call, held.as(axis, mode_of(call.op, Indices, options.negative)));
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
