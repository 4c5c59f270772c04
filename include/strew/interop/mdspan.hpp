#pragma once

// Opt-in: any mdspan with a strided layout as a destination and an input. It is known by its
// members, so this serves std::mdspan and the reference implementation, and includes neither.
//
//     strew::diagonal_scatter_(std::mdspan(data, 3, 3), 1.0F);

#include "strew/platform/hide_macros.inl"

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#include "strew/core/tensor_traits.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail {

template <class M>
concept mdspan_type = requires(const M& m) {
  typename M::element_type;
  { m.extents() } -> std::convertible_to<typename M::extents_type>;
  { m.mapping() } -> std::convertible_to<typename M::mapping_type>;
  { m.accessor() } -> std::convertible_to<typename M::accessor_type>;
  { m.data_handle() } -> std::convertible_to<typename M::data_handle_type>;
};

template <class M>
concept has_plain_accessor =
    std::same_as<typename M::data_handle_type, typename M::element_type*> &&
    std::same_as<typename M::reference, typename M::element_type&>;

inline namespace STREW_BUILD {

template <class M, std::size_t... Axis>
auto borrow_mdspan(const M& m, std::index_sequence<Axis...> /*axes*/) {
  auto* data = m.data_handle();
  const std::array<isize, M::rank()> shape{integer(m.extent(Axis))...};
  const std::array<isize, M::rank()> strides{static_cast<isize>(m.stride(Axis))...};
  auto view = strew::borrow(data, shape, strides);
  if (view.size() != 0) {
    // An accessor's types may be plain while it looks elsewhere, as at every second element.
    const auto last = static_cast<std::size_t>(m.mapping().required_span_size()) - 1;
    if (std::addressof(m.accessor().access(data, last)) != data + last) {
      fail(error_kind::invalid_argument, "borrow",
           "the mdspan's accessor does not read element {} at its pointer + {}", {last, last});
      return decltype(view)();
    }
    // A strided mapping need not start at 0.
    using index = typename M::index_type;
    view_access::advance(view, static_cast<isize>(m.mapping()(static_cast<index>(Axis * 0)...)));
  }
  return view;
}

} // namespace STREW_BUILD
} // namespace detail

template <detail::mdspan_type M>
struct tensor_traits<M> {
  static constexpr bool is_view = true;

  STREW_INLINE static tensor_view<typename M::element_type> borrow(const M& m) {
    static_assert(M::is_always_strided(), "strew: this mdspan's layout is not strided; copy its "
                                          "elements to one with layout_right first");
    static_assert(detail::has_plain_accessor<M>,
                  "strew: this mdspan's accessor is not a plain pointer; copy its elements to one "
                  "with default_accessor first");
    if constexpr (M::is_always_strided() && detail::has_plain_accessor<M>) {
      return detail::borrow_mdspan(m, std::make_index_sequence<M::rank()>());
    } else {
      return {}; // a stand-in, so that a mistake gives one error
    }
  }
};

} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
