#pragma once

// xtensor's part in the ops: it evaluates expressions, and holds fresh results.

#include "strew/arguments/forms.hpp"
#include "strew/interop/xtensor.hpp"
#include "strew/platform/huge_pages.hpp"

#include <optional>

namespace strew::inline STREW_RELEASE::detail {
inline namespace STREW_BUILD {

/// Touches none of the new elements, if their type allows.
template <class Array>
STREW_NOINLINE void resize_xarray(Array& tensor, const layout& shape) {
  typename Array::shape_type extents(static_cast<std::size_t>(shape.rank));
  for (int a = 0; a < shape.rank; ++a) {
    extents[static_cast<std::size_t>(a)] = static_cast<std::size_t>(shape.shape[a]);
  }
  tensor.resize(extents);
  detail::prefer_huge_pages(tensor.data(), tensor.size() * sizeof(*tensor.data()));
}

} // namespace STREW_BUILD

template <class T>
struct fresh_tensor<T, tensor_view<T>> {
  using type = xt::xarray<T, xt::layout_type::row_major>;

  STREW_INLINE static bool resize(const char* /*op*/, type& tensor, const layout& shape) {
    detail::resize_xarray(tensor, shape);
    return true;
  }
};

inline namespace STREW_BUILD {

template <class X>
class expression_input : public input {
  using T = std::remove_cv_t<typename X::value_type>;

public:
  expression_input(const char* op, const X& expression, any_kernel kernel)
      : input{{nullptr, size_of<T>, kernel, line_of(0)}, evaluate_once}, expression_(expression) {
    if (check_rank(op, static_cast<isize>(expression.dimension()))) {
      axes = dense_layout(op, expression.shape(), size_of<T>);
    }
  }

private:
  static bool evaluate_once(input& self) {
    auto& held = static_cast<expression_input&>(self);
    held.data = detail::bytes_of(held.values_.emplace(held.expression_).data());
    return true;
  }

  const X& expression_;
  std::optional<xt::xarray<T, xt::layout_type::row_major>> values_;
};

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
