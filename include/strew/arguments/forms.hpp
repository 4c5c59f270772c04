#pragma once

// The three forms of an op differ only in where the result goes. Each is an `op_call` that knows
// its element type and device, and can give the user the result: after an error, one of the shape
// (0).

#include "strew/arguments/inputs.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

template <class View>
struct into_target {
  View out;
};

} // namespace no_adl

/// How a device's fresh results are held: their `type`, and `resize`, which returns whether it
/// could. For the CPU, interop/xtensor_results.hpp says so.
template <class T, class View>
struct fresh_tensor {
  static_assert(never<T>, "strew: this form returns an xt::xarray, so include <strew/strew.hpp>; "
                          "base.hpp has the in-place and into forms");
  using type = View;
  static bool resize(const char* /*op*/, type& /*tensor*/, const layout& /*shape*/) { return true; }
};

inline namespace STREW_BUILD {

/// The tensors that a call refers to. `Held` is the input for `x`, which may own its elements, or a
/// reference to one.
template <class K, class Held>
struct call_tensors {
  Held first;
  typed_operand<K> destination;
};

template <class T, class Device, class Held = input_on<Device>>
class form : protected call_tensors<typename Device::kernels, Held>,
             public op_call<typename Device::kernels> {
  using K = typename Device::kernels;

public:
  using element = T;
  using source = T; // the element type of x
  using device = Device;
  using view = typename Device::template view<T>;

  /// `make_x()` returns the input, so that one which owns its elements is never moved.
  form(const char* name, const auto& make_x, bool in_place)
      : call_tensors<K, Held>{make_x(), {{nullptr, 0, layout()}, {}}},
        op_call<K>{name, this->first,
                   in_place ? static_cast<typed_operand<K>&>(this->first) : this->destination} {}

  form(const char* name, const auto& make_x, const into_target<view>& target)
      : call_tensors<K, Held>{make_x(),
                              {{detail::bytes_of(target.out.data()), size_of<T>,
                                view_access::axes(target.out)},
                               copy_kernel<Device, T>()}},
        op_call<K>{name, this->first, this->destination} {}
  form(const form&) = delete;
  form& operator=(const form&) = delete;

  view result() const {
    return this->is_done
               ? view_access::make<view>(reinterpret_cast<T*>(this->out.data), this->out.axes)
               : view();
  }
};

template <class T, class Device, class Held, class From>
struct reading_form : form<T, Device, Held> {
  using source = From;
  using form<T, Device, Held>::form;
};

template <class K>
STREW_NOINLINE void start_dense(op_call<K>& call) {
  call.out = call.x.with(dense(call.x.axes));
}

template <class T, class Device, class Held = input_on<Device>>
class fresh_form : public form<T, Device, Held> {
  using tensor = fresh_tensor<T, typename Device::template view<T>>;

public:
  fresh_form(const char* name, const auto& make_x) : form<T, Device, Held>(name, make_x, false) {
    detail::start_dense(*this);
    this->allocate = [](op_call<typename Device::kernels>& call) {
      auto& made = static_cast<fresh_form&>(call).made_;
      const bool done = tensor::resize(call.op, made, call.out.axes);
      call.out.data = detail::bytes_of(made.data());
      return done;
    };
  }

  typename tensor::type result() {
    if (has_failed()) {
      tensor::resize(this->op, made_, line_of(0));
    }
    return std::move(made_);
  }

private:
  typename tensor::type made_;
};

template <class X>
auto in_place(const char* op, X&& x) {
  return form<element_of<X>, device_of<X>>(
      op, [&] { return detail::as_destination<X>(op, x); }, true);
}

template <class X>
auto out_of_place(const char* op, const X& x) {
  using Device = device_of<const X>;
  const auto make_x = [&] { return detail::as_input<Device>(op, x); };
  return fresh_form<element_of<const X>, Device, decltype(make_x())>(op, make_x);
}

template <class X, class T>
constexpr void require_type_of_x() {
  static_assert(tensor_of<const X, T>, "strew: into(out) must have the element type of x");
}

template <class View, class X>
auto out_of_place(const char* op, const into_target<View>& target, const X& x) {
  using T = element_of<View>;
  using Device = device_of<View>;
  detail::require_type_of_x<X, T>();
  const auto make_x = [&] { return detail::as_input<Device>(op, x); };
  return form<T, Device, decltype(make_x())>(op, make_x, target);
}

/// The call of an op that only reads `x`, which converts to the type of `out`.
template <class View, class X>
auto reading(const char* op, const into_target<View>& target, const X& x) {
  using T = element_of<View>;
  using Device = device_of<View>;
  constexpr bool is_allowed = converts_to<element_of<const X>, T>;
  static_assert(
      is_allowed,
      "strew: into(out) must be of the kind of x, as integers, floats and "
      "complex numbers do not mix; convert x first, as with xt::cast<T>(strew::as_xtensor(view))");
  using From = std::conditional_t<is_allowed, element_of<const X>, T>;
  const auto make_x = [&] {
    return detail::as_input<Device>(op, x, conversion_to<Device, T, From>());
  };
  return reading_form<T, Device, decltype(make_x()), From>(op, make_x, target);
}

/// The kernel for `key` in a call that `reading` has made.
template <class Form, class Key>
auto kernel_for_reading(Key key) {
  using plain = std::remove_reference_t<Form>;
  return kernel_reading<typename plain::device, typename plain::element, typename plain::source>(
      key);
}

/// The call of an op that makes a tensor from a shape alone.
template <class T, class Device>
fresh_form<T, Device> of_shape(const char* op, const axis_list& shape) {
  return {op, [&] { return shape_input<Device, T>(dense_layout(op, shape, size_of<T>)); }};
}

template <class Form>
using element_in = typename std::remove_reference_t<Form>::element;

template <class Form>
using device_in = typename std::remove_reference_t<Form>::device;

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
