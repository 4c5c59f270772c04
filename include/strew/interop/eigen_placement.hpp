#pragma once

// Where the elements of Eigen's dense views lie. The `data()` and strides of a diagonal, an indexed
// view, a reshaped vector or `real()` are wrong in some release, and so are those of any view of
// them. So this starts from the matrix or map, and applies each view on top of it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <Eigen/Core>

#include "strew/core/error.hpp"

namespace Eigen {
template <class>
class RealView; // NOLINT(readability-redundant-declaration): Eigen 3.4 has none
} // namespace Eigen

namespace strew::inline STREW_RELEASE::detail {

enum class eigen_view {
  none,
  wrapper,
  transpose,
  block,
  diagonal,
  indexed,
  reshaped,
  member,
  reals
};

template <class E>
inline constexpr eigen_view eigen_view_kind = eigen_view::none;
template <class E>
inline constexpr eigen_view eigen_view_kind<Eigen::ArrayWrapper<E>> = eigen_view::wrapper;
template <class E>
inline constexpr eigen_view eigen_view_kind<Eigen::MatrixWrapper<E>> = eigen_view::wrapper;
template <class E>
inline constexpr eigen_view eigen_view_kind<Eigen::NestByValue<E>> = eigen_view::wrapper;
template <class E>
inline constexpr eigen_view eigen_view_kind<Eigen::Transpose<E>> = eigen_view::transpose;
template <class E, int Rows, int Cols, bool Panel>
inline constexpr eigen_view eigen_view_kind<Eigen::Block<E, Rows, Cols, Panel>> = eigen_view::block;
template <class E, int Index>
inline constexpr eigen_view eigen_view_kind<Eigen::Diagonal<E, Index>> = eigen_view::diagonal;
template <class E, class Rows, class Cols>
inline constexpr eigen_view eigen_view_kind<Eigen::IndexedView<E, Rows, Cols>> =
    eigen_view::indexed;
template <class E, int Rows, int Cols, int Order>
inline constexpr eigen_view eigen_view_kind<Eigen::Reshaped<E, Rows, Cols, Order>> =
    eigen_view::reshaped;
template <class Op, class... Rest> // Eigen 5 has one more parameter
inline constexpr eigen_view eigen_view_kind<Eigen::CwiseUnaryView<Op, Rest...>> =
    eigen_view::member;
template <class E>
inline constexpr eigen_view eigen_view_kind<Eigen::RealView<E>> = eigen_view::reals;

template <class View>
using eigen_parent_t =
    std::remove_cvref_t<decltype(std::declval<const View&>().nestedExpression().derived())>;

/// Element (0, 0), and the steps to the next row and the next column.
template <class T>
struct eigen_placement {
  const T* first;
  isize row_step, column_step;

  STREW_INLINE const T* at(isize row, isize column) const {
    return first + (row * row_step + column * column_step);
  }
};

inline namespace STREW_BUILD {

/// Whether an `E` can be believed. Such a block is not worked out again, because it keeps its
/// pointer when its matrix is swapped with another.
template <class E>
consteval bool eigen_reports_rightly() {
  constexpr eigen_view kind = eigen_view_kind<E>;
  if constexpr (kind == eigen_view::block || kind == eigen_view::transpose ||
                kind == eigen_view::wrapper) {
    return requires(const E& e) { e.data(); } && detail::eigen_reports_rightly<eigen_parent_t<E>>();
  } else {
    return kind == eigen_view::none;
  }
}

/// `realView()` hides its parent, so there is nothing to work it out from.
template <class E>
consteval bool hides_right_parent(const Eigen::RealView<E>* /*view*/) {
  return detail::eigen_reports_rightly<std::remove_const_t<E>>();
}

/// The flag says that indices have fixed steps, and that a reshape keeps the order in memory. It is
/// not enough alone, as some views inherit it and have no `data()`.
template <class E>
consteval bool eigen_dense_in_memory() {
  if constexpr ((E::Flags & Eigen::DirectAccessBit) == 0) {
    return false;
  } else if constexpr (eigen_view_kind<E> == eigen_view::none) {
    return requires(E& e) { e.data(); };
  } else if constexpr (eigen_view_kind<E> == eigen_view::reals) {
    return detail::hides_right_parent(static_cast<const E*>(nullptr));
  } else if constexpr (eigen_view_kind<E> == eigen_view::member) {
    using whole = typename eigen_parent_t<E>::Scalar;
    using part = decltype(std::declval<const E&>().functor()(std::declval<whole&>()));
    return std::is_lvalue_reference_v<part> && sizeof(whole) % sizeof(part) == 0 &&
           detail::eigen_dense_in_memory<eigen_parent_t<E>>();
  } else {
    return detail::eigen_dense_in_memory<eigen_parent_t<E>>();
  }
}

template <class Indices>
isize eigen_index_step(const Indices& indices, isize count) {
  return count > 1 ? indices[1] - indices[0] : 0;
}

template <class T, class E, int Rows, int Cols, int Order>
eigen_placement<T> place_reshaped(const Eigen::Reshaped<E, Rows, Cols, Order>& e,
                                  eigen_placement<T> parent) {
  constexpr bool by_row = Order == Eigen::RowMajor;
  const isize line = by_row ? e.nestedExpression().cols() : e.nestedExpression().rows();
  const isize inner = by_row ? parent.column_step : parent.row_step;
  const isize outer = by_row ? parent.row_step : parent.column_step;
  if (line != 1 && line != e.size() && outer != line * inner) {
    fail(error_kind::invalid_argument, "borrow",
         "the reshaped Eigen view has no fixed strides, as what it reshapes has gaps");
  }
  const isize step = line == 1 ? outer : inner;
  if constexpr (detail::eigen_reports_rightly<std::remove_const_t<E>>()) {
    parent.first = e.data(); // it keeps its pointer, as a block does
  }
  return {parent.first, by_row ? e.cols() * step : step, by_row ? step : e.rows() * step};
}

/// For `real()`, `imag()` and `unaryViewExpr()`.
template <class E, class Whole>
eigen_placement<typename E::Scalar> place_member(const E& e, const eigen_placement<Whole>& parent) {
  const auto* first = std::addressof(e.functor()(const_cast<Whole&>(*parent.first)));
  if (reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(parent.first) >=
      sizeof(Whole)) {
    fail(error_kind::invalid_argument, "borrow",
         "the Eigen view's functor does not return a part of its element");
  }
  constexpr std::size_t part_size = sizeof(*first);
  constexpr auto parts = static_cast<isize>(sizeof(Whole) / part_size);
  return {first, parent.row_step * parts, parent.column_step * parts};
}

/// `realView()` reports its parent's inner stride, though a number's two parts are side by side.
template <class E>
eigen_placement<typename E::Scalar> place_reals(const E& e) {
  if (e.innerStride() != 1 && e.innerSize() > 2) {
    fail(error_kind::invalid_argument, "borrow",
         "this realView() has no fixed strides, as its complex numbers are {} apart; use real() "
         "and imag()",
         {e.innerStride()});
  }
  return {e.data(), E::IsRowMajor ? e.outerStride() : 1, E::IsRowMajor ? 1 : e.outerStride()};
}

/// `e` must not be empty.
template <class E>
eigen_placement<typename E::Scalar> eigen_placement_of(const E& e) {
  constexpr eigen_view kind = eigen_view_kind<E>;
  if constexpr (detail::eigen_reports_rightly<E>()) {
    return {e.data(), e.rowStride(), e.colStride()};
  } else if constexpr (kind == eigen_view::reals) {
    return detail::place_reals(e);
  } else {
    const auto parent = detail::eigen_placement_of(e.nestedExpression().derived());
    if constexpr (kind == eigen_view::wrapper) {
      return parent;
    } else if constexpr (kind == eigen_view::transpose) {
      return {parent.first, parent.column_step, parent.row_step};
    } else if constexpr (kind == eigen_view::block) {
      return {parent.at(e.startRow(), e.startCol()), parent.row_step, parent.column_step};
    } else if constexpr (kind == eigen_view::diagonal) {
      return {e.index() < 0 ? parent.at(-e.index(), 0) : parent.at(0, e.index()),
              parent.row_step + parent.column_step, 0};
    } else if constexpr (kind == eigen_view::indexed) {
      return {parent.at(e.rowIndices()[0], e.colIndices()[0]),
              parent.row_step * detail::eigen_index_step(e.rowIndices(), e.rows()),
              parent.column_step * detail::eigen_index_step(e.colIndices(), e.cols())};
    } else if constexpr (kind == eigen_view::reshaped) {
      return detail::place_reshaped(e, parent);
    } else {
      return detail::place_member(e, parent);
    }
  }
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
