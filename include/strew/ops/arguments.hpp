#pragma once

#include <algorithm>
#include <initializer_list>
#include <ranges>
#include <vector>

#include "strew/core/scalar.hpp"
#include "strew/interop/xtensor.hpp"
#include "strew/kernels/moves.hpp"
#include "strew/loop/operand.hpp"

// From what users pass to operands. After a static_assert fails, these functions go on with a
// stand-in of the right type, so that a mistake gives one error.

namespace strew::detail::inline STREW_BUILD {

/// Anything that an op takes as a tensor. What one op needs beyond that, a static_assert explains.
template <class X>
concept tensor_like =
    has_memory<X> || xtensor_expression<X> || std::ranges::input_range<std::remove_cvref_t<X>>;

/// Some ranges, such as `views::filter`, change as they are read, and so cannot be read as const.
template <class R>
decltype(auto) readable(R& range) {
  using plain = std::remove_const_t<R>;
  if constexpr (std::ranges::input_range<R>) {
    return (range);
  } else if constexpr (std::copy_constructible<plain>) {
    return plain(range);
  } else {
    return const_cast<plain&>(range); // had its owner declared it const, nothing could read it
  }
}

/// The elements of a range, as a tensor of rank 1.
template <class R>
auto collect(const char* op, R&& range) {
  using T = std::ranges::range_value_t<R>;
  static_assert(!std::same_as<std::ranges::sentinel_t<R>, std::unreachable_sentinel_t>,
                "strew: this range never ends; bound it, as with std::views::take");
  if constexpr (std::ranges::sized_range<R>) {
    owning_tensor<T> tensor;
    const auto size = static_cast<std::uint64_t>(std::ranges::size(range));
    detail::allocate(op, tensor, dense_layout(op, {size}, size_of<T>));
    std::ranges::copy(range, tensor.data());
    return tensor;
  } else {
    std::vector<T> items;
    std::ranges::copy(range, std::back_inserter(items));
    return detail::collect(op, items);
  }
}

/// `x` itself if it has memory; otherwise its elements, evaluated once.
template <tensor_like X>
decltype(auto) materialize(const char* op, X& x) {
  if constexpr (xtensor_expression<X>) {
    check_rank(op, static_cast<isize>(x.dimension()));
  }
  if constexpr (has_memory<X>) {
    return (x);
  } else if constexpr (xtensor_expression<X>) {
    using T = std::remove_cv_t<typename X::value_type>;
    dense_layout(op, x.shape(), size_of<T>); // xtensor would let the size wrap around
    return owning_tensor<T>(x);
  } else {
    return detail::collect(op, detail::readable(x));
  }
}

template <class X>
using view_of = decltype(strew::borrow(std::declval<X&>()));

template <tensor_like X>
using element_of = std::remove_const_t<typename view_of<decltype(detail::materialize(
    "", std::declval<std::remove_reference_t<X>&>()))>::element_type>;

template <class X, class T>
concept tensor_of = tensor_like<X> && std::same_as<element_of<X>, T>;

template <class T>
std::byte* bytes_of(T* data) {
  return const_cast<std::byte*>(reinterpret_cast<const std::byte*>(data));
}

/// A scalar as a tensor of rank 0.
template <class T>
struct scalar_tensor {
  T value;
};

/// The result refers to `x`, and may be used only while that lives.
template <has_memory X>
operand erase(X&& x) {
  using T = element_of<X>;
  static_assert(std::is_trivially_copyable_v<T>,
                "strew: the element type must be trivially copyable");
  const auto& view = traits_of<X>::borrow(x);
  return {detail::bytes_of(view.data()), size_of<T>, STREW_KERNEL(copy_block<sizeof(T)>),
          view_access::axes(view)};
}

template <class T>
operand erase(const scalar_tensor<T>& scalar) {
  return {detail::bytes_of(&scalar.value), size_of<T>, STREW_KERNEL(copy_block<sizeof(T)>),
          layout()};
}

/// `X` is the argument's deduced type: a reference unless it is a temporary.
template <class X>
decltype(auto) as_destination(const char* op, std::remove_reference_t<X>& x) {
  if constexpr (!has_memory<X>) {
    static_assert(has_memory<X>, "strew: the destination has no strided memory of its own; pass a "
                                 "container, an adaptor or a strided view");
    return tensor_view<element_of<X>>();
  } else {
    static_assert(!std::is_const_v<typename view_of<X>::element_type>,
                  "strew: the destination is const; pass a writable tensor, or use the op's "
                  "out-of-place form");
    static_assert(outlives_call<X>,
                  "strew: the destination is a temporary that owns its data, so the write "
                  "would be lost; store it in a variable first");
    return detail::materialize(op, x);
  }
}

template <class M>
decltype(auto) as_mask(const char* op, const M& mask) {
  constexpr bool valid = tensor_of<const M, bool> || tensor_of<const M, std::uint8_t>;
  static_assert(
      valid, "strew: a mask must be a tensor of bool or uint8_t; compare it first, as in mask > 0");
  if constexpr (valid) {
    return detail::materialize(op, mask);
  } else {
    return tensor_view<const bool>();
  }
}

template <class T, class V>
decltype(auto) as_tensor_of(const char* op, const V& value) {
  static_assert(tensor_of<const V, T>,
                "strew: value must be a tensor with the destination's element type; "
                "convert it first, as with xt::cast");
  if constexpr (tensor_of<const V, T>) {
    return detail::materialize(op, value);
  } else {
    return tensor_view<const T>();
  }
}

/// A value that may be a scalar or a tensor.
template <class T, class V>
decltype(auto) as_value(const char* op, const V& value) {
  if constexpr (scalar_for<V, T>) {
    return scalar_tensor<T>{detail::checked_scalar<T>(op, "value", value)};
  } else if constexpr (tensor_like<const V>) {
    return detail::as_tensor_of<T>(op, value);
  } else {
    static_assert(scalar_for<V, T>,
                  "strew: this scalar does not convert to the destination's element "
                  "type; pass a value of that type");
    return tensor_view<const T>();
  }
}

} // namespace strew::detail::inline STREW_BUILD
