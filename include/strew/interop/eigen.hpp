#pragma once

// Opt-in: Eigen's dense types and tensors as destinations and inputs, and its 16-bit floats.
//
//     Eigen::MatrixXf weights(64, 64);
//     strew::normal_(weights.topRows(8), 0.0, 0.02, gen);

#include "strew/platform/hide_macros.inl"

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

#include <Eigen/Core>

#include "strew/arguments/inputs.hpp"
#include "strew/core/float16.hpp"
#include "strew/core/tensor_traits.hpp"
#include "strew/interop/eigen_placement.hpp"

// The Tensor module is slow to compile, so its header is left to those who use it.
// NOLINTBEGIN(readability-redundant-declaration)
namespace Eigen {
struct DefaultDevice;
template <class>
struct MakePointer;
template <class, class>
struct TensorEvaluator;
template <class, int>
class TensorBase;
template <class, int, int, class>
class Tensor;
template <class, class, int, class>
class TensorFixedSize;
template <class, int, template <class> class>
class TensorMap;
template <class, class>
class TensorCwiseUnaryOp;
namespace internal {
template <class>
struct scalar_bitwise_not_op; // Eigen 3.4 has none
} // namespace internal
} // namespace Eigen
// NOLINTEND(readability-redundant-declaration)

namespace strew::inline STREW_RELEASE {

template <>
struct element_traits<Eigen::half> {
  static constexpr float16_format format = float16_format::binary16;
};

template <>
struct element_traits<Eigen::bfloat16> {
  static constexpr float16_format format = float16_format::bfloat16;
};

namespace detail {

// The type that Eigen's base classes know. It differs from the argument's for a subclass, such as
// the result of head().
template <class Derived>
Derived* dense_type(const Eigen::DenseBase<Derived>*);
template <class Derived>
Derived* tensor_type(const Eigen::TensorBase<Derived, Eigen::ReadOnlyAccessors>*);

template <class E>
using eigen_dense_t = std::remove_pointer_t<decltype(detail::dense_type(std::declval<E*>()))>;
template <class E>
using eigen_tensor_t = std::remove_pointer_t<decltype(detail::tensor_type(std::declval<E*>()))>;

template <class E>
concept eigen_dense = requires { typename eigen_dense_t<E>; };
template <class E>
concept eigen_tensor = requires { typename eigen_tensor_t<E>; };

/// A `Ref<const M>` holds a copy when it is bound to an expression or to other strides.
template <class E>
inline constexpr bool eigen_may_own = std::is_base_of_v<Eigen::PlainObjectBase<E>, E>;
template <class M, int Options, class Stride>
inline constexpr bool eigen_may_own<Eigen::Ref<const M, Options, Stride>> = true;
template <class T, int Rank, int Options, class Index>
inline constexpr bool eigen_may_own<Eigen::Tensor<T, Rank, Options, Index>> = true;
template <class T, class Sizes, int Options, class Index>
inline constexpr bool eigen_may_own<Eigen::TensorFixedSize<T, Sizes, Options, Index>> = true;

template <class E>
inline constexpr bool eigen_tensor_in_memory = eigen_may_own<E>;
template <class Plain, int Options, template <class> class Pointer>
inline constexpr bool eigen_tensor_in_memory<Eigen::TensorMap<Plain, Options, Pointer>> = true;

template <class E>
inline constexpr bool is_eigen_not = false;
template <class T, class E>
inline constexpr bool
    is_eigen_not<Eigen::CwiseUnaryOp<Eigen::internal::scalar_bitwise_not_op<T>, E>> = true;
template <class T, class E>
inline constexpr bool
    is_eigen_not<Eigen::TensorCwiseUnaryOp<Eigen::internal::scalar_bitwise_not_op<T>, E>> = true;

/// Whether `E` is `~` of integers, or a view of that.
template <class E>
consteval bool eigen_flips_bits() {
  if constexpr (eigen_view_kind<E> == eigen_view::none || eigen_view_kind<E> == eigen_view::reals) {
    return is_eigen_not<E>;
  } else {
    return detail::eigen_flips_bits<eigen_parent_t<E>>();
  }
}

inline namespace STREW_BUILD {

template <class E>
auto borrow_eigen_dense(E& e) {
  using scalar = typename E::Scalar;
  constexpr bool writable = !std::is_const_v<E> && (E::Flags & Eigen::LvalueBit) != 0;
  const auto [first, row, column] =
      e.size() == 0 ? eigen_placement<scalar>{} : detail::eigen_placement_of(e);
  auto* data = const_cast<std::conditional_t<writable, scalar, const scalar>*>(first);
  if constexpr (E::IsVectorAtCompileTime) {
    return strew::borrow(data, {e.size()}, {E::ColsAtCompileTime == 1 ? row : column});
  } else {
    return strew::borrow(data, {e.rows(), e.cols()}, {row, column});
  }
}

template <class E>
auto borrow_eigen_tensor(E& e) {
  constexpr auto rank = static_cast<std::size_t>(E::NumIndices);
  constexpr bool row_major = static_cast<int>(E::Layout) == static_cast<int>(Eigen::RowMajor);
  std::array<isize, rank> shape{};
  if constexpr (rank > 0) {
    // Narrow, because some tensors take a signed axis and some an unsigned one.
    for (unsigned short a = 0; a < rank; ++a) {
      shape[row_major ? a : rank - 1 - a] = e.dimensions()[a];
    }
  }
  auto view = strew::borrow(e.data(), shape);
  if constexpr (!row_major) {
    layout& axes = view_access::axes(view);
    std::reverse(axes.shape, axes.shape + axes.rank);
    std::reverse(axes.strides, axes.strides + axes.rank);
  }
  return view;
}

} // namespace STREW_BUILD
} // namespace detail

template <detail::eigen_dense E>
struct tensor_traits<E> {
  using element = std::remove_const_t<typename E::Scalar>;
  static constexpr bool is_view = !detail::eigen_may_own<detail::eigen_dense_t<E>>;
  static constexpr bool is_expression = !detail::eigen_dense_in_memory<detail::eigen_dense_t<E>>();
  static constexpr bool is_column = E::ColsAtCompileTime == 1;
  static constexpr bool flips_integer_bits = detail::eigen_flips_bits<detail::eigen_dense_t<E>>();

  template <class MaybeConst>
    requires(!is_expression)
  STREW_INLINE static auto borrow(MaybeConst& e) {
    return detail::borrow_eigen_dense(e.derived());
  }
};

template <detail::eigen_tensor E>
struct tensor_traits<E> {
  using element =
      std::remove_const_t<typename Eigen::internal::traits<detail::eigen_tensor_t<E>>::Scalar>;
  static constexpr bool is_view = !detail::eigen_may_own<detail::eigen_tensor_t<E>>;
  static constexpr bool is_expression = !detail::eigen_tensor_in_memory<detail::eigen_tensor_t<E>>;
  static constexpr bool flips_integer_bits = detail::is_eigen_not<detail::eigen_tensor_t<E>>;

  template <class MaybeConst>
    requires(!is_expression)
  STREW_INLINE static auto borrow(MaybeConst& e) {
    return detail::borrow_eigen_tensor(e);
  }
};

namespace detail::inline STREW_BUILD {

/// A map of this memory with the shape of `e`, for Eigen to evaluate `e` into.
template <eigen_dense E, class T>
auto eigen_map_like(const E& e, T* data) {
  return Eigen::Map<typename E::PlainObject>(data, e.rows(), e.cols());
}

template <eigen_tensor E, class T, class Device = Eigen::DefaultDevice>
auto eigen_map_like(const E& e, T* data) {
  using evaluator = Eigen::TensorEvaluator<const eigen_tensor_t<E>, Device>;
  constexpr int rank = Eigen::internal::traits<eigen_tensor_t<E>>::NumDimensions;
  using plain = Eigen::Tensor<T, rank, evaluator::Layout,
                              typename Eigen::internal::traits<eigen_tensor_t<E>>::Index>;
  const Device device;
  const evaluator shaped(e, device);
  typename plain::Dimensions extents;
  for (std::size_t a = 0; a != rank; ++a) {
    extents[a] = shaped.dimensions()[static_cast<unsigned short>(a)];
  }
  return Eigen::TensorMap<plain, 0, Eigen::MakePointer>(data, extents);
}

template <class E>
  requires eigen_dense<E> || eigen_tensor<E>
class expression_input<E> : public host_input {
  using T = typename tensor_traits<E>::element;

public:
  expression_input(const char* op, const E& expression, block_kernel kernel,
                   const conversion_on<cpu>* converted)
      : host_input{{{nullptr, size_of<T>, line_of(0)}, kernel, converted}, evaluate_once}, op_(op),
        expression_(expression) {
    T stand_in{}; // only the layout is wanted yet
    const auto map = detail::eigen_map_like(expression, &stand_in);
    const auto view = strew::borrow(map);
    axes = view_access::axes(view);
    is_column = column_like<E>;
  }

private:
  static bool evaluate_once(host_input& self, const fusion_offer* /*offer*/) {
    auto& held = static_cast<expression_input&>(self);
    if (!held.memory_.allocate(held.op_, held.axes.size(), held.item_size)) {
      return false;
    }
    held.data = held.memory_.data();
    detail::eigen_map_like(held.expression_, reinterpret_cast<T*>(held.data)) = held.expression_;
    return true;
  }

  const char* op_;
  const E& expression_;
  host_buffer memory_;
};

} // namespace detail::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
