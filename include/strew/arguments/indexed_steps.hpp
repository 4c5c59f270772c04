#pragma once

// What the indexed ops share. Each gives `complete(call, how)`, which checks its shapes.

#include "strew/arguments/forms.hpp"
#include "strew/arguments/indices.hpp"
#include "strew/core/reducers.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

constexpr index_mode mode_of(negative rule) { return static_cast<index_mode>(rule); }

/// The options of a call that has none, which then compiles no reduction.
template <reduction Reduce = reduction::assign>
struct fixed_options {
  strew::negative negative = strew::negative::wrap;
};

template <class Indexing, class Form>
auto gather_elements(Form& request, std::span<const index_input> indices, const auto& complete) {
  return detail::read_elements<gathers_indexed>(request, [&](call& step, any_kernel kernel) {
    Indexing how(indices, index_mode::wrap);
    return complete(step, how) && Form::device::engine::gather(step, how, kernel);
  });
}

/// `IncludesSelf` is whether that is known at compile time.
template <class Device, class T, class V, reduction Reduce, bool IncludesSelf, class Indexing>
void reduce_elements(call& request, Indexing& how, input& value, bool include_self) {
  using engine = typename Device::engine;
  how.reduce = Reduce;
  if constexpr (Reduce == reduction::assign) {
    engine::scatter(
        request, how, std::move(value),
        kernel_for_value<Device, T, V>(moves_indexed<sizeof(T), indexed_move::scatter>()));
  } else if constexpr (!has_reduction<T, Reduce>) {
    constexpr const char* names[] = {"", "add", "mul", "min", "max", "mean"};
    constexpr const char* number = complex_type<T> ? "complex numbers" : "bool";
    fail(error_kind::invalid_argument, request.op, "there is no {} of {}",
         {names[static_cast<int>(Reduce)],
          number_type<T> ? number : "elements that are not numbers"});
  } else {
    using N = reduced_as<T, Reduce>;
    constexpr bool works_in_place = reducer<N, Reduce>::works_in_place;
    if constexpr (works_in_place) {
      if (include_self) {
        engine::scatter(request, how, std::move(value),
                        kernel_for_value<Device, T, V>(reduces<N, Reduce>()));
        return;
      }
    }
    if constexpr (!works_in_place || !IncludesSelf) {
      engine::tally(request, how, std::move(value), include_self,
                    kernel_for_value<Device, T, V>(tallies<N, Reduce>()));
    }
  }
}

template <class Device, class T, class V, reduction Reduce, class Indexing>
void reduce_as(fixed_options<Reduce> /*options*/, call& request, Indexing& how, input& value) {
  detail::reduce_elements<Device, T, V, Reduce, true>(request, how, value, true);
}

template <class Device, class T, class V, class Indexing>
void reduce_as(const scatter_options& options, call& request, Indexing& how, input& value) {
  using enum reduction;
  constexpr void (*by_reduction[])(call&, Indexing&, input&, bool) = {
      reduce_elements<Device, T, V, assign, false>, reduce_elements<Device, T, V, add, false>,
      reduce_elements<Device, T, V, mul, false>,    reduce_elements<Device, T, V, min, false>,
      reduce_elements<Device, T, V, max, false>,    reduce_elements<Device, T, V, mean, false>};
  if (const auto number = static_cast<std::size_t>(options.reduce);
      number < std::size(by_reduction)) {
    by_reduction[number](request, how, value, options.include_self);
  } else {
    fail(error_kind::invalid_argument, request.op, "{} is not a strew::reduction",
         {static_cast<int>(options.reduce)});
  }
}

/// `complete` also gets the shape of the value.
template <class Indexing, class Form, class V, class Options>
auto scatter_elements(Form& request, std::span<const index_input> indices, const V& value,
                      const Options& options, const auto& complete) {
  using T = typename Form::element;
  using Device = typename Form::device;
  auto erased = detail::as_value<Device, T>(request.op, value);
  Indexing how(indices, mode_of(options.negative));
  if (options.negative < negative::wrap || options.negative > negative::refuse) {
    fail(error_kind::invalid_argument, request.op, "{} is not a strew::negative",
         {static_cast<int>(options.negative)});
  } else if (complete(erased.axes, how)) {
    detail::reduce_as<Device, T, V>(options, request, how, erased);
  }
  return request.result();
}

/// Writes `value` to the slices that `index` lists along `axis`.
template <class Form, class I, class V, class Options>
auto scatter_slices(Form&& request, I& index, integer axis, const V& value, const Options& options,
                    bool only_fills = false) {
  using Device = device_in<Form>;
  auto held = detail::as_indices<Device>(request.op, index);
  const index_input indices[] = {held};
  return detail::scatter_elements<indexing>(
      request, indices, value, options, [&](const layout& shape, indexing& how) {
        return (!only_fills || shape.rank == 0 ||
                fail(error_kind::invalid_argument, request.op,
                     "value must be a scalar or have rank 0, but its shape is {}; index_copy "
                     "writes tensors",
                     {shape.extents()})) &&
               Device::engine::index_slices(request, axis, false, how);
      });
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
