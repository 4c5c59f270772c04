#pragma once

// Which of xtensor's types have elements at fixed strides: always, or only for some arguments.

#include <type_traits>

#include "strew/interop/xtensor_headers.hpp"
#include "strew/platform/config.hpp"

// Their headers are left to those who use them.
// NOLINTBEGIN(readability-redundant-declaration)
namespace xt {
template <class, class, layout_type, class>
class xdynamic_view;
template <class, class>
class xfunctor_view;
template <class, class>
class xindex_view;
namespace detail {
template <class, std::size_t>
struct offset_forwarder;
}
} // namespace xt
// NOLINTEND(readability-redundant-declaration)

namespace strew::inline STREW_RELEASE::detail {

template <class E>
concept declares_memory = xt::has_data_interface<E>::value && xt::has_strides<E>::value;

/// Declaring `data()` and `strides()` is not enough: `flatten` of a strided view does, over storage
/// that is only an iterator.
template <class E>
concept stored_container =
    std::is_base_of_v<xt::xcontainer<E>, E> && declares_memory<E> &&
    requires(E& e) { requires std::is_pointer_v<decltype(e.storage().data())>; };

/// Whether the type alone says that the elements lie at fixed strides from `data()`.
template <class E>
inline constexpr bool in_memory = stored_container<E>;

template <class CT, class... S>
inline constexpr bool in_memory<xt::xview<CT, S...>> =
    declares_memory<xt::xview<CT, S...>> && in_memory<std::remove_cvref_t<CT>>;

template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool in_memory<xt::xstrided_view<CT, S, L, Storage>> =
    declares_memory<xt::xstrided_view<CT, S, L, Storage>> && in_memory<std::remove_cvref_t<CT>>;

template <class E>
inline constexpr bool is_xview = false;

template <class CT, class... S>
inline constexpr bool is_xview<xt::xview<CT, S...>> = true;

/// For a view that counts through its parent's elements, as `reshape_view` does: in which order.
template <class E>
inline constexpr xt::layout_type flat_order = xt::layout_type::dynamic;

template <class CT, class S, xt::layout_type L, class Parent, xt::layout_type Order>
inline constexpr xt::layout_type
    flat_order<xt::xstrided_view<CT, S, L, xt::detail::flat_adaptor_getter<Parent, Order>>> = Order;

template <class CT, class S, xt::layout_type L, class Parent, xt::layout_type Order>
inline constexpr xt::layout_type
    flat_order<xt::xdynamic_view<CT, S, L, xt::detail::flat_adaptor_getter<Parent, Order>>> = Order;

template <class E>
inline constexpr bool is_strided_view = false;
template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool is_strided_view<xt::xstrided_view<CT, S, L, Storage>> = true;

template <class E>
inline constexpr bool is_dynamic_view = false;
template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool is_dynamic_view<xt::xdynamic_view<CT, S, L, Storage>> = true;

template <class E>
inline constexpr bool is_index_view = false;
template <class CT, class I>
inline constexpr bool is_index_view<xt::xindex_view<CT, I>> = true;

template <class E>
using parent_of = std::remove_cvref_t<decltype(std::declval<const E&>().expression())>;

template <class E>
concept built_on_parent =
    is_xview<E> || (is_strided_view<E> && flat_order<E> != xt::layout_type::dynamic);

/// Whether the strides, if there are any, follow from how the view was made.
template <class E>
inline constexpr bool has_known_place = in_memory<E>;

template <built_on_parent E>
inline constexpr bool has_known_place<E> = has_known_place<parent_of<E>>;

template <class E>
concept has_writable_elements = std::same_as<typename E::reference, typename E::value_type&>;

template <class E>
concept may_be_strided = has_known_place<E> || has_writable_elements<E>;

/// Whether an element's address is a sum of one term for each axis.
template <class E>
inline constexpr bool has_separate_axes = false;

template <class CT, class S, xt::layout_type L, class Storage>
inline constexpr bool has_separate_axes<xt::xdynamic_view<CT, S, L, Storage>> =
    in_memory<std::remove_cvref_t<CT>>;

template <class Member, std::size_t Offset, class CT>
inline constexpr bool
    has_separate_axes<xt::xfunctor_view<xt::detail::offset_forwarder<Member, Offset>, CT>> =
        in_memory<std::remove_cvref_t<CT>>;

} // namespace strew::inline STREW_RELEASE::detail
