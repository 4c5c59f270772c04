#pragma once

#include "strew/arguments/indices.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// What `strew::at` returns. A type is a reference unless its argument was a temporary.
template <class... I>
struct index_pack {};

template <class First, class... Rest>
struct index_pack<First, Rest...> {
  First first;
  index_pack<Rest...> rest;
};

} // namespace no_adl

inline namespace STREW_BUILD {

template <class First, class... Rest>
index_pack<First, Rest...> pack_of(First&& first, Rest&&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return {std::forward<First>(first), {}};
  } else {
    return {std::forward<First>(first), detail::pack_of(std::forward<Rest>(rest)...)};
  }
}

/// All of a pack as inputs, which may own their elements.
template <class Device, class... I>
struct held_pack {
  held_pack(const char* /*op*/, const index_pack<>& /*none*/) {}
};

template <class Device, class First, class... Rest>
struct held_pack<Device, First, Rest...> {
  using pack_type = index_pack<First, Rest...>;
  using erased_type = index_input<typename Device::kernels>;

  held_pack(const char* op, const pack_type& pack)
      : first(detail::as_indices<Device>(op, pack.first)), rest(op, pack.rest) {}

  template <std::size_t Number>
  erased_type erased() {
    if constexpr (Number == 0) {
      return first.erased();
    } else {
      return rest.template erased<Number - 1>();
    }
  }

  decltype(detail::as_indices<Device>("", std::declval<const First&>())) first;
  held_pack<Device, Rest...> rest;
};

/// The indices of one call, in the forms that the engine takes.
template <class Device, class... I>
class call_indices {
public:
  call_indices(const char* op, const index_pack<I...>& pack)
      : call_indices(op, pack, std::index_sequence_for<I...>()) {}

  indexing<typename Device::kernels> as(integer axis, index_mode mode) const {
    return {erased_, axis, mode};
  }

private:
  template <std::size_t... Number>
  call_indices(const char* op, const index_pack<I...>& pack, std::index_sequence<Number...> /*all*/)
      : held_(op, pack), erased_{held_.template erased<Number>()...} {}

  held_pack<Device, I...> held_;
  index_input<typename Device::kernels> erased_[sizeof...(I)];
};

template <class Device, class... I>
call_indices<Device, I...> indices_of(const char* op, const index_pack<I...>& pack) {
  return {op, pack};
}

/// The same for an op with one index, which it refers to.
template <class Device, class I>
call_indices<Device, I&> one_index(const char* op, I& index) {
  return {op, {index, {}}};
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
