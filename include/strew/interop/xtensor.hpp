#pragma once

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "strew/core/float16.hpp"
#include "strew/core/tensor_traits.hpp"
#include "strew/interop/xtensor_functors.hpp"
#include "strew/interop/xtensor_headers.hpp"
#include "strew/interop/xtensor_probe.hpp"

// xtl::half_float. Its header is left to those who use it: it does not build with -fno-exceptions.
namespace half_float {
class half;
} // namespace half_float

namespace strew::inline STREW_RELEASE {

template <>
struct element_traits<half_float::half> {
  static constexpr float16_format format = float16_format::binary16;
};

namespace detail {

/// Whether the elements outlive an `E`. Views and adaptors hold what they were made from by
/// reference, unless that was a temporary.
template <class E>
inline constexpr bool refers_elsewhere =
    std::is_reference_v<E> || std::ranges::enable_borrowed_range<E>;
template <class E>
inline constexpr bool refers_elsewhere<const E> = refers_elsewhere<E>;
template <class CT, class... S>
inline constexpr bool refers_elsewhere<xt::xview<CT, S...>> = refers_elsewhere<CT>;
template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool refers_elsewhere<xt::xstrided_view<CT, S, L, Storage>> = refers_elsewhere<CT>;
template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool refers_elsewhere<xt::xdynamic_view<CT, S, L, Storage>> = refers_elsewhere<CT>;

template <class F, class CT>
inline constexpr bool refers_elsewhere<xt::xfunctor_view<F, CT>> = refers_elsewhere<CT>;

template <class CT, class I>
inline constexpr bool refers_elsewhere<xt::xindex_view<CT, I>> = refers_elsewhere<CT>;

template <class EC, xt::layout_type L, class S, class Tag>
inline constexpr bool refers_elsewhere<xt::xarray_adaptor<EC, L, S, Tag>> = refers_elsewhere<EC>;
template <class EC, std::size_t N, xt::layout_type L, class Tag>
inline constexpr bool refers_elsewhere<xt::xtensor_adaptor<EC, N, L, Tag>> = refers_elsewhere<EC>;
template <class EC, class S, xt::layout_type L, bool Shared, class Tag>
inline constexpr bool refers_elsewhere<xt::xfixed_adaptor<EC, S, L, Shared, Tag>> =
    refers_elsewhere<EC>;
template <class EC, std::size_t N, xt::layout_type L, class Tag>
inline constexpr bool refers_elsewhere<xt::xtensor_view<EC, N, L, Tag>> = refers_elsewhere<EC>;
template <class Pointer, class A>
inline constexpr bool refers_elsewhere<xt::xbuffer_adaptor<Pointer, xt::no_ownership, A>> = true;
template <class I, class CI>
inline constexpr bool refers_elsewhere<xt::xiterator_adaptor<I, CI>> = true;
template <class C, class Getter>
inline constexpr bool refers_elsewhere<xt::xiterator_owner_adaptor<C, Getter>> =
    refers_elsewhere<C>;

inline namespace STREW_BUILD {

/// The element type, which is const unless one can write through an `E`.
template <class E>
struct viewed_element : std::conditional<has_writable_elements<E> && !std::is_const_v<E>,
                                         typename E::value_type, const typename E::value_type> {};
template <class E>
  requires in_memory<std::remove_const_t<E>>
struct viewed_element<E> : std::remove_pointer<decltype(std::declval<E&>().data())> {};

/// Asks the container under all views.
template <class E>
const char* why_read_only(const E& e) {
  if constexpr (stored_container<E>) {
    return detail::numpy_read_only(e);
  } else if constexpr (requires { requires xt::is_xexpression<parent_of<E>>::value; }) {
    return detail::why_read_only(e.expression());
  } else {
    return nullptr;
  }
}

template <class E>
STREW_NOINLINE auto borrow_xtensor(E& e) {
  using plain = std::remove_const_t<E>;
  using T = typename viewed_element<E>::type;
  auto view = view_access::rank_zero<T>(nullptr);
  layout& axes = view_access::axes(view);
  const T* first = nullptr;
  if constexpr (!stored_container<plain>) {
    first = detail::locate(std::as_const(e), axes);
  } else if (check_rank("borrow", static_cast<isize>(e.dimension()))) {
    detail::push_container_axes(e, axes);
    first = e.data() + e.data_offset();
  }
  view_access::data(view) = const_cast<T*>(first);
  view_access::why_read_only(view) = detail::why_read_only(std::as_const(e));
  if (!check_limits("borrow", axes, size_of<T>) || !detail::check_memory(first, axes)) {
    view = {};
  }
  return view;
}

} // namespace STREW_BUILD
} // namespace detail

template <detail::xtensor_like E>
struct tensor_traits<E> {
  static constexpr bool is_view = detail::refers_elsewhere<E>;
  static constexpr bool knows_xtensor = true;
  static constexpr bool is_expression = !detail::in_memory<E>;
  static constexpr bool flips_integer_bits = detail::is_integer_not<E>;

  using element = detail::element_type_of<E>;

  template <class MaybeConst>
    requires detail::may_be_strided<E>
  STREW_INLINE static auto borrow(MaybeConst& e) {
    return detail::borrow_xtensor(e);
  }
};

inline namespace STREW_BUILD {

/// Presents a view as an xtensor expression over the same memory, to read or to assign to.
///
///     double trace = xt::sum(strew::as_xtensor(strew::diagonal(matrix)))();
template <class T>
[[nodiscard]] auto as_xtensor(const tensor_view<T>& given) {
  const tensor_view<T> view = strew::borrow(given);
  // A strided view of the whole span, because an adaptor with strides writes into their gaps.
  // Its shape is a std::vector: with its own svector, xtensor 0.24 assigns through a garbage shape.
  std::vector<std::size_t> shape(view.shape().begin(), view.shape().end());
  std::vector<std::ptrdiff_t> strides(view.rank(), 0); // xtensor needs 0 for a length of 1
  std::ptrdiff_t origin = 0;
  std::ptrdiff_t span = view.size() == 0 ? 0 : 1;
  for (std::size_t a = 0; a < view.rank() && span != 0; ++a) {
    if (shape[a] > 1) {
      strides[a] = view.strides()[a];
      const std::ptrdiff_t reach = (view.shape()[a] - 1) * strides[a];
      origin -= std::min<std::ptrdiff_t>(reach, 0);
      span += detail::magnitude(reach);
    }
  }
  const auto size = static_cast<std::size_t>(span);
  return xt::strided_view(
      xt::adapt(view.data() - origin, size, xt::no_ownership(), std::array{size}), std::move(shape),
      std::move(strides), static_cast<std::size_t>(origin), xt::layout_type::dynamic);
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE
