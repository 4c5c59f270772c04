#pragma once

// A scatter overwrites part of x. So the gradient of x is the result's with that part zeroed, and
// the gradient of the value is that part. Each is a call or two of the engine.

#include "strew/arguments/indices.hpp"
#include "strew/arguments/regions.hpp"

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
class gradient_steps {
  using T = element_of<const G>;
  using Device = device_of<const G>;
  using engine = typename Device::engine;
  using tensor = typename fresh_tensor<T, typename Device::template view<T>>::type;

  static_assert(number_type<T>,
                "strew: a gradient needs a numeric element type; for a 16-bit float "
                "of your own, specialise strew::element_traits");

public:
  gradient_steps(const char* op, const G& grad)
      : op_(op), grad_(detail::as_input<Device>(op, grad)) {}

  template <class Part>
  auto of_part(const char* name, const axis_list& value_shape, const Part& where) {
    const layout shape = dense_layout(op_, value_shape, size_of<T>);
    auto value = fresh_from(grad_);
    const auto choose = detail::narrowing_to<Device>(value, where, shape);
    engine::sum_region(value, name, shape, choose, sum_kernel());
    auto x = fresh_from(grad_);
    engine::assign_region(x, name, constant(T{}), choose);
    return gradients<T, tensor, tensor>{x.result(), value.result()};
  }

  template <class M>
  auto of_mask(const axis_list& x_shape, const M& given_mask, const axis_list& value_shape) {
    const layout shape = dense_layout(op_, x_shape, size_of<T>);
    auto mask = detail::as_mask<Device>(op_, given_mask);
    auto value = fresh_from(grad_);
    engine::select_masked_gradient(
        value, shape, again(mask), dense_layout(op_, value_shape, size_of<T>),
        Device::kernel(moves_masked<sizeof(T), masked_move::compress>()));
    const any_kernel blend = Device::kernel(moves_masked<sizeof(T), masked_move::blend>());
    if (same_shape(shape, grad_.axes)) {
      auto x = fresh_from(grad_);
      engine::fill_masked(x, again(mask), constant(T{}), blend);
      return gradients<T, tensor, tensor>{x.result(), value.result()};
    }
    scratch_form<T, Device> repeated(op_, grad_);
    engine::fill_masked(repeated, again(mask), constant(T{}), blend);
    input terms{repeated.out};
    auto x = fresh_from(terms);
    engine::sum_region(x, "x", shape, whole, sum_kernel());
    return gradients<T, tensor, tensor>{x.result(), value.result()};
  }

  template <class I>
  auto of_index(I& given_index, integer axis) {
    auto index = detail::as_indices<Device>(op_, given_index);
    auto x = fresh_from(grad_);
    const bool filled = fill_slices(x, index, axis, T{});
    if constexpr (std::same_as<Device, cpu>) {
      const T value = filled && grad_.axes.size() != 0 ? sum_of_listed(index, axis) : T{};
      return gradients<T, T, tensor>{x.result(), value};
    } else {
      using scalar = typename Device::template scalar<T>;
      scalar value(filled ? sum_without_unlisted(index, axis) : tensor());
      return gradients<T, scalar, tensor>{x.result(), std::move(value)};
    }
  }

private:
  static constexpr auto whole = [](region& /*part*/) { return true; };

  static any_kernel sum_kernel() {
    if constexpr (number_type<T>) {
      return Device::kernel(sums<canonical<T>>());
    } else {
      return {};
    }
  }

  template <class U>
  static scalar_input<U> constant(const U& value) {
    return {value, copy_kernel<Device, U>()};
  }

  template <class U>
  static bool fill_slices(call& request, const index_input& index, integer axis, const U& value) {
    indexing how({&index, 1}, index_mode::wrap);
    return engine::index_slices(request, axis, false, how) &&
           engine::scatter(request, how, constant(value),
                           Device::kernel(moves_indexed<sizeof(U), indexed_move::scatter>()));
  }

  /// The engine takes nothing from an input, and leaves it as it was if the result is fresh.
  static input&& again(input& held) { return std::move(held); }

  fresh_form<T, Device, input&> fresh_from(input& x) const {
    return {op_, [&]() -> input& { return x; }};
  }

  /// Turns the index into a mask along the axis, so that duplicates count once, and returns
  /// `use(mask)`. The mask is `listed` where the index has an entry.
  auto with_mask_of(const index_input& index, integer axis, bool listed, const auto& use) {
    auto others = constant(!listed);
    for (int a = 0; a < grad_.axes.rank; ++a) {
      others.axes.push(a == wrapped_axis(axis, grad_.axes.rank) ? grad_.axes.shape[a] : 1, 0);
    }
    scratch_form<bool, Device> mask(op_, others);
    fill_slices(mask, index, axis, listed);
    return use(input{mask.out});
  }

  T sum_of_listed(const index_input& index, integer axis) {
    return with_mask_of(index, axis, true, [&](input&& mask) {
      scratch_form<T, Device> listed(op_, grad_);
      engine::select_masked(listed, std::move(mask),
                            Device::kernel(moves_masked<sizeof(T), masked_move::compress>()));
      input terms{listed.out};
      scratch_form<T, Device> sum(op_, terms);
      return engine::sum_region(sum, "value", layout(), whole, sum_kernel())
                 ? load_element<T>(sum.out.data)
                 : T{};
    });
  }

  /// The same with no size that depends on data, which a GPU would have to be waited for.
  tensor sum_without_unlisted(const index_input& index, integer axis) {
    return with_mask_of(index, axis, false, [&](input&& mask) {
      scratch_form<T, Device> zeroed(op_, grad_);
      engine::fill_masked(zeroed, std::move(mask), constant(T{}),
                          Device::kernel(moves_masked<sizeof(T), masked_move::blend>()));
      input terms{zeroed.out};
      auto sum = fresh_from(terms);
      engine::sum_region(sum, "value", layout(), whole, sum_kernel());
      return sum.result();
    });
  }

  const char* op_;
  decltype(detail::as_input<Device>("", std::declval<const G&>())) grad_;
};

} // namespace detail::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE
