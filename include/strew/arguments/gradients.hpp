#pragma once

// The arguments and the two results of a gradient.

#include "strew/arguments/forms.hpp"
#include "strew/arguments/index_pack.hpp"
#include "strew/arguments/indexed.hpp"
#include "strew/cpu/loops/sum_loop.hpp"

namespace strew::inline STREW_RELEASE {

/// The gradients of an op's two inputs.
///
///     auto [grad_x, grad_y] = strew::diagonal_scatter_grad(grad, {3});
template <class T, class Value = typename detail::fresh_tensor<T, tensor_view<T>>::type,
          class X = typename detail::fresh_tensor<T, tensor_view<T>>::type>
struct gradients {
  X x;
  Value value;
};

namespace detail::inline STREW_BUILD {

template <class G>
class gradient_form {
  using T = element_of<const G>;
  using Device = device_of<const G>;
  using K = typename Device::kernels;
  using tensor = typename fresh_tensor<T, typename Device::template view<T>>::type;

  static_assert(number_type<T>,
                "strew: a gradient needs a numeric element type; for a 16-bit float "
                "of your own, specialise strew::element_traits");

public:
  gradient_form(const char* op, const G& grad)
      : op_(op), grad_(detail::as_input<Device>(op, grad)), x_(fresh()), zero_(T{}) {}

  template <class Part>
  auto of_part(const char* name, const axis_list& value_shape, const Part& where) {
    auto value = fresh();
    Device::engine(finds_part_gradient<Part>())(calls(value), name,
                                                dense_layout(op_, value_shape, size_of<T>), where);
    return gradients<T, tensor, tensor>{x_.result(), value.result()};
  }

  template <class M>
  auto of_mask(const axis_list& x_shape, const M& given_mask, const axis_list& value_shape) {
    const layout shape = dense_layout(op_, x_shape, size_of<T>);
    auto mask = detail::as_mask<Device>(op_, given_mask);
    auto value = fresh();
    Device::engine(finds_masked_gradient())(
        calls(value), shape, mask, dense_layout(op_, value_shape, size_of<T>),
        Device::kernel(moves_masked<sizeof(T), masked_move::compress>()),
        Device::kernel(blends<sizeof(T)>()));
    return gradients<T, tensor, tensor>{x_.result(), value.result()};
  }

  template <class I>
  auto of_index(I& given_index, integer axis, index_options options) {
    auto index = detail::one_index<Device>(op_, given_index);
    const indexing<K> where =
        index.as(axis, mode_of(op_, index_form::filled_slices, options.negative));
    const index_gradient_kernels<K> kernels{
        Device::kernel(moves_indexed<sizeof(T), indexed_move::scatter>()),
        copy_kernel<Device, bool>(), Device::kernel(moves_indexed<1, indexed_move::scatter>()),
        Device::kernel(picks_terms<sizeof(T)>())};
    if constexpr (K::is_host) {
      T sum{};
      typed_operand<K> place{{detail::bytes_of(&sum), size_of<T>, layout()}, zero_.copy};
      op_call<K> value{op_, grad_, place};
      Device::engine(finds_index_gradient())(calls(value), where, kernels);
      return gradients<T, T, tensor>{x_.result(), sum};
    } else {
      using number = typename Device::template single_number<T>;
      auto value = fresh();
      Device::engine(finds_index_gradient())(calls(value), where, kernels);
      return gradients<T, number, tensor>{x_.result(), number(value.result())};
    }
  }

private:
  gradient_calls<K> calls(op_call<K>& of_value) {
    if constexpr (number_type<T>) {
      return {x_, of_value, zero_, Device::kernel(sums<canonical<T>>())};
    } else {
      return {x_, of_value, zero_, {}};
    }
  }

  fresh_form<T, Device, input<K>&> fresh() {
    return {op_, [&]() -> input<K>& { return grad_; }};
  }

  const char* op_;
  decltype(detail::as_input<Device>("", std::declval<const G&>())) grad_;
  fresh_form<T, Device, input<K>&> x_;
  scalar_input<Device, T> zero_;
};

} // namespace detail::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE
