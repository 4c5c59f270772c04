#pragma once

// A tensor of coordinates, as the indices of a call: one for each place along its last axis.

#include "strew/arguments/index_pack.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// What `strew::coordinates` returns. `C` is a reference unless its argument was a temporary.
template <class C>
struct coordinate_list {
  C all;
};

} // namespace no_adl

inline namespace STREW_BUILD {

/// What `index_get` and `index_put` take.
template <class W>
inline constexpr bool names_leading_axes = false;
template <class... I>
inline constexpr bool names_leading_axes<index_pack<I...>> = true;
template <class C>
inline constexpr bool names_leading_axes<coordinate_list<C>> = true;

template <class W>
concept leading_indices = names_leading_axes<W>;

/// The columns of an index, which share its memory and its evaluation.
template <class K>
class index_columns {
public:
  STREW_NOINLINE index_columns(const char* op, const index_input<K>& whole) {
    input<K>& all = whole.tensor;
    layout axes = all.axes;
    const isize length = axes.rank > 0 ? axes.shape[--axes.rank] : 0;
    if (length < 1 || length > max_rank) {
      fail(error_kind::invalid_argument, op,
           "the last axis of coordinates {} must hold one index for each of 1 to {} leading axes",
           {all.axes.extents(), max_rank});
    }
    for (; count_ < static_cast<std::size_t>(std::clamp<isize>(length, 1, max_rank)); ++count_) {
      const isize offset = all.axes.rank > 0 && all.axes.size() > 0
                               ? static_cast<isize>(count_) *
                                     broadcast_stride(all.axes, axes.rank, all.axes.rank) *
                                     all.item_size
                               : 0;
      auto* made =
          new (columns_.each + count_) column{{all.with(axes), evaluate_column}, all, offset};
      if (all.evaluate == nullptr) {
        evaluate_column(*made, nullptr);
      }
      new (erased_.each + count_) index_input<K>{*made, whole.read, whole.as_given};
    }
  }

  indexing<K> as(integer axis, index_mode mode) const {
    return {{erased_.each, count_}, axis, mode};
  }

private:
  struct column : input<K> {
    input<K>& all;
    isize offset;
  };

  template <class T>
  union room {
    room() {} // NOLINT(modernize-use-equals-default)
    T each[max_rank];
  };

  static bool evaluate_column(input<K>& self, const fusion_offer* /*offer*/) {
    auto& own = static_cast<column&>(self);
    if (!evaluate(own.all)) {
      return false;
    }
    own.data = own.all.data != nullptr ? own.all.data + own.offset : nullptr;
    own.is_private = own.all.is_private;
    own.evaluate = nullptr;
    return true;
  }

  std::size_t count_ = 0;
  room<column> columns_;
  room<index_input<K>> erased_;
};

template <class Device, class C>
class call_coordinates : held_pack<Device, const C&>,
                         public index_columns<typename Device::kernels> {
public:
  call_coordinates(const char* op, const C& all)
      : held_pack<Device, const C&>(op, {all, {}}),
        index_columns<typename Device::kernels>(op, this->template erased<0>()) {}
};

template <class Device, class C>
call_coordinates<Device, std::remove_cvref_t<C>> indices_of(const char* op,
                                                            const coordinate_list<C>& list) {
  return {op, list.all};
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
