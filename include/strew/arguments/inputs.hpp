#pragma once

// From what users pass to the engine's inputs. Each result refers to its argument, and is meant to
// be a temporary of the statement that calls the engine. After a static_assert fails, these
// functions go on with a stand-in, so that a mistake gives one error.

#include "strew/arguments/collected_range.hpp"
#include "strew/arguments/conversions.hpp"
#include "strew/core/scalar.hpp"
#include "strew/core/tensor_traits.hpp"
#include "strew/cpu/device.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// What `strew::bits` returns. arguments/bits.hpp says more of it.
template <class X>
concept bit_mask = requires { typename std::remove_cvref_t<X>::packed_words; };

/// Anything that an op takes as a tensor. What one op needs beyond that, a static_assert explains.
template <class X>
concept tensor_like =
    has_memory<X> || expression_like<X> || std::ranges::input_range<std::remove_cvref_t<X>> ||
    unknown_tensor<X> || bit_mask<X>;

template <class X>
using view_of = std::remove_cvref_t<decltype(traits_of<X>::borrow(std::declval<X&>()))>;

/// The device whose memory a view or a generator refers to.
template <class T>
struct home_device : std::type_identity<cpu> {};

template <class X>
struct tensor_info {
  using element = std::ranges::range_value_t<std::remove_cvref_t<X>>;
  using device = cpu;
};

template <class X>
  requires lacks_xtensor_header<X>
struct tensor_info<X> {
  using element = typename std::remove_cvref_t<X>::value_type;
  using device = cpu;
};

template <class X>
  requires(!lacks_xtensor_header<X> && !has_memory<X> && expression_like<X>)
struct tensor_info<X> {
  using element = typename traits_of<X>::element;
  using device = cpu;
};

/// A likely element type, so that the type's own error is the only one.
template <unknown_tensor X>
struct tensor_info<X> {
  template <class Y>
  static std::remove_cvref_t<decltype(*std::declval<Y&>().data())> guess(int);
  template <class Y>
  static typename Y::value_type guess(long);
  template <class Y>
  static float guess(...);

  using element = decltype(guess<std::remove_cvref_t<X>>(0));
  using device = cpu;
};
template <has_memory X>
struct tensor_info<X> {
  using element = typename view_of<X>::element_type;
  using device = typename home_device<view_of<X>>::type;
};

template <bit_mask X>
struct tensor_info<X> {
  using element = bool;
  using device = typename tensor_info<const typename std::remove_cvref_t<X>::packed_words>::device;
};

template <tensor_like X>
using element_of = std::remove_cv_t<typename tensor_info<X>::element>;

template <tensor_like X>
using device_of = typename tensor_info<X>::device;

template <class X, class T>
concept tensor_of = tensor_like<X> && std::same_as<element_of<X>, T>;

template <class X>
concept column_like = traits_of<X>::is_column;

/// Whether the outermost operator of an expression is `~` of integers.
template <class X>
concept flips_integer_bits = traits_of<X>::flips_integer_bits;

/// One error for a call, however many of its tensors are misplaced.
template <bool IsSame>
constexpr void require_same_device() {
  static_assert(IsSame, "strew: this call mixes host and device data; on the GPU, only scalars and "
                        "lists of integers may come from the host");
}

template <class T>
std::byte* bytes_of(T* data) {
  return const_cast<std::byte*>(reinterpret_cast<const std::byte*>(data));
}

template <class Device>
using input_on = input<typename Device::kernels>;

template <class Device>
using copy_on = kernel_in<typename Device::kernels, copy_slot>;

template <class Device, class T>
copy_on<Device> copy_kernel() {
  static_assert(std::is_trivially_copyable_v<T>,
                "strew: the element type must be trivially copyable");
  return Device::kernel(copies<sizeof(T)>());
}

template <class Device>
input_on<Device> empty_input() {
  return {{{nullptr, 1, line_of(0)}, {}}};
}

/// An input with a shape and no elements.
template <class Device, class T>
input_on<Device> shape_input(const layout& shape) {
  return {{{nullptr, size_of<T>, shape}, copy_kernel<Device, T>()}};
}

/// An expression, which the driver evaluates. The header for its library defines it.
template <class X>
class expression_input;

/// Has the static `source`, for an expression that only converts a tensor to `T`, as a write would.
template <class X, class T>
struct plain_cast {};

template <class Device, class T>
struct scalar_input : input_on<Device> {
  explicit scalar_input(const T& given)
      : input_on<Device>{{{detail::bytes_of(&value), size_of<T>, layout()},
                          copy_kernel<Device, T>(),
                          nullptr,
                          true},
                         nullptr,
                         true},
        value(given) {}
  scalar_input(const scalar_input&) = delete;
  scalar_input& operator=(const scalar_input&) = delete;

  T value;
};

STREW_COLD inline void refuse_destination(const char* op, const char* reason) {
  fail(error_kind::invalid_argument, op, "the destination is {}", {reason});
}

template <class T>
STREW_INLINE void check_writable(const char* op, const view_base<T>& view) {
  if (const char* reason = view_access::why_read_only(view)) {
    refuse_destination(op, reason);
  }
}

/// A tensor that has memory, with `copy` as the kernel that copies it.
template <class Device, bool Writes = false, class X>
input_on<Device> memory_input(const char* op, X& x, copy_on<Device> copy,
                              const conversion_on<Device>* conversion = nullptr) {
  if constexpr (xtensor_like<X>) { // `borrow` would refuse it too, but not in the op's name
    static_cast<void>(check_rank(op, static_cast<isize>(x.dimension())));
  }
  const auto& view = traits_of<X>::borrow(x);
  if constexpr (Writes) {
    detail::check_writable(op, view);
  }
  return {{{detail::bytes_of(view.data()), size_of<element_of<X>>, view_access::axes(view)},
           copy,
           conversion},
          nullptr,
          false,
          column_like<X>};
}

/// Any tensor.
template <class Device, class X>
auto to_input(const char* op, X& x, copy_on<Device> copy,
              const conversion_on<Device>* conversion = nullptr) {
  if constexpr (bit_mask<X>) {
    static_assert(
        never<X>,
        "strew: bits are only a mask; to unpack them, use masked_fill_ on a tensor of zeros");
    return empty_input<Device>();
  } else if constexpr (lacks_xtensor_header<X>) {
    static_assert(never<X>, "strew: for xtensor's types, include <strew/strew.hpp>");
    return empty_input<Device>();
  } else if constexpr (unknown_tensor<X>) {
    detail::refuse_unknown_tensor<std::remove_cv_t<X>>();
    return empty_input<Device>();
  } else if constexpr (expression_like<X> && std::same_as<Device, cpu>) {
    return expression_input<std::remove_const_t<X>>(op, x, copy, conversion);
  } else if constexpr (has_memory<X>) {
    return detail::memory_input<Device>(op, x, copy, conversion);
  } else if constexpr (std::ranges::input_range<std::remove_const_t<X>>) {
    return collected_range<typename Device::kernels>(op, x, copy, conversion);
  } else {
    return empty_input<Device>(); // an expression for a GPU, which is refused already
  }
}

template <class Device, class X>
auto as_input(const char* op, X& x, const conversion_on<Device>* conversion = nullptr) {
  require_same_device<std::same_as<device_of<X>, Device>>();
  return detail::to_input<Device>(op, x, copy_kernel<Device, element_of<X>>(), conversion);
}

/// `X` is the argument's deduced type: a reference unless it is a temporary.
template <class X>
input_on<device_of<X>> as_destination(const char* op, std::remove_reference_t<X>& x) {
  using Device = device_of<X>;
  if constexpr (has_memory<X>) {
    static_assert(!std::is_const_v<typename view_of<X>::element_type>,
                  "strew: the destination is const; pass a writable tensor, or use the op's "
                  "out-of-place form");
    static_assert(outlives_call<X>,
                  "strew: the destination is a temporary that owns its data, so the write "
                  "would be lost; store it in a variable first");
    return detail::memory_input<Device, true>(op, x, copy_kernel<Device, element_of<X>>());
  } else if constexpr (lacks_xtensor_header<X> || unknown_tensor<X>) {
    return detail::to_input<Device>(op, x, {});
  } else {
    static_assert(never<X>, "strew: the destination has no strided memory of its own; pass a "
                            "container or a view of one at fixed strides, as strew::slice gives");
    return empty_input<Device>();
  }
}

template <class Device, class Words>
class bits_input;

/// Numbers, read as whether they are not 0.
template <class Device, class X>
auto as_truth(const char* op, X& x) {
  using From = element_of<X>;
  if constexpr (bit_mask<X>) {
    return bits_input<Device, typename X::packed_words>(op, x);
  } else if constexpr (sizeof(From) == 1) {
    return detail::as_input<Device>(op, x);
  } else {
    return detail::as_input<Device>(
        op, x, conversion_to<Device, bool, canonical<From>, converted_for::arithmetic>());
  }
}

template <class Device, class M>
auto as_mask(const char* op, const M& mask) {
  if constexpr (integer_element<element_of<const M>>) {
    static_assert(!flips_integer_bits<M>,
                  "strew: ~ of integers flips every bit, so ~1 is true as well; for the opposite "
                  "mask, write !mask");
    return detail::as_truth<Device>(op, mask);
  } else {
    static_assert(
        never<M>,
        "strew: a mask must be a tensor of bool or integers; compare it first, as in mask > 0");
    return empty_input<Device>();
  }
}

template <class Device, class T, class V>
auto as_tensor_of(const char* op, const V& value) {
  if constexpr (requires { plain_cast<V, T>::source(value); }) {
    return detail::as_tensor_of<Device, T>(op, plain_cast<V, T>::source(value));
  } else if constexpr (requires { requires converts_to<element_of<const V>, T>; }) {
    return detail::as_input<Device>(op, value, conversion_to<Device, T, element_of<const V>>());
  } else {
    static_assert(never<V>,
                  "strew: value must be a tensor of the destination's kind, as integers, floats "
                  "and complex numbers do not mix; convert it first, as with "
                  "xt::cast<T>(strew::as_xtensor(view))");
    return empty_input<Device>();
  }
}

/// The kernel for `key`, which writes `T` from a value of type `V`.
template <class Device, class T, class V, class Key>
kernel_for<typename Device::kernels, Key> kernel_for_value(Key key) {
  if constexpr (tensor_like<const V> && !scalar_for<V, T>) {
    return kernel_reading<Device, T, element_of<const V>>(key);
  } else {
    return Device::kernel(key);
  }
}

/// A value that may be a scalar or a tensor.
template <class Device, class T, class V>
auto as_value(const char* op, const V& value) {
  if constexpr (scalar_for<V, T>) {
    return scalar_input<Device, T>(detail::checked_scalar<T>(op, "value", value));
  } else if constexpr (tensor_like<const V>) {
    return detail::as_tensor_of<Device, T>(op, value);
  } else {
    static_assert(never<V>, "strew: this scalar does not convert to the destination's element "
                            "type; pass a value of that type");
    return empty_input<Device>();
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
