#pragma once

// The readers of the views that may lack strides.

#include "strew/core/function_ref.hpp"
#include "strew/interop/xtensor_reader.hpp"

#include <numeric>
#include <vector>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The base of a reader that picks elements of one other.
template <class E>
class view_reader : public reader_base {
public:
  void prepare() { parent_.prepare(); }

protected:
  view_reader(const char* op, const E& e) : parent_(op, e.expression()) {}

  parent_reader<E> parent_;
};

template <class CT, class Shape>
class element_reader<xt::xbroadcast<CT, Shape>> : public view_reader<xt::xbroadcast<CT, Shape>> {
  using E = xt::xbroadcast<CT, Shape>;

public:
  element_reader(const char* op, const E& e) : view_reader<E>(op, e) {
    this->take_shape(e.shape());
    this->broadcast_with(op, this->parent_.shape);
    this->require_shape(op, e.shape());
  }

  decltype(auto) at(const isize* end) { return this->parent_.at(end); }
};

/// `xt::real` and `xt::imag`.
template <class Member, std::size_t Offset, class CT>
class element_reader<xt::xfunctor_view<xt::detail::offset_forwarder<Member, Offset>, CT>>
    : public view_reader<xt::xfunctor_view<xt::detail::offset_forwarder<Member, Offset>, CT>> {
  using E = xt::xfunctor_view<xt::detail::offset_forwarder<Member, Offset>, CT>;

public:
  element_reader(const char* op, const E& e) : view_reader<E>(op, e) {
    this->take_shape(this->parent_.shape);
  }

  decltype(auto) at(const isize* end) {
    const auto& whole = this->parent_.at(end);
    const auto& part =
        *reinterpret_cast<const Member*>(reinterpret_cast<const std::byte*>(&whole) + Offset);
    if constexpr (std::is_reference_v<decltype(this->parent_.at(end))>) {
      return part;
    } else {
      return Member(part);
    }
  }
};

template <class E>
  requires(is_xview<E> && !in_memory<E>)
class element_reader<E> : public view_reader<E> {
public:
  element_reader(const char* op, const E& e)
      : view_reader<E>(op, e), slices_(detail::slices_of(e)), from_(this->parent_.index) {
    placement parent;
    for (const isize extent : this->parent_.shape) {
      parent.push(extent, 0);
    }
    this->take_shape(apply_slices(parent, slices_));
  }

  decltype(auto) at(const isize* end) {
    const isize* own = this->own_index(end).data();
    isize* next = from_.data();
    for (const view_slice& slice : slices_) {
      const isize i = slice.kind == view_slice::index ? 0 : *own++;
      if (slice.kind != view_slice::new_axis) {
        *next++ = slice[i];
      }
    }
    while (next != from_.end()) {
      *next++ = *own++;
    }
    return this->parent_.at(next);
  }

private:
  decltype(detail::slices_of(std::declval<E>())) slices_;
  axis_numbers from_; // an index of the parent
};

/// For an index of a tensor of this shape, its row-major place; or -1 if it has none.
struct place_finder {
  using value_type = isize;

  template <class It>
  isize element(It first, It last) const {
    axis_numbers given;
    for (auto left = last - first; left > 0; --left, ++first) {
      given.push_back(static_cast<isize>(*first));
    }
    return place_of(given);
  }

  isize operator()(auto... given) const { return place_of({static_cast<isize>(given)...}); }

  /// As in xtensor, the last index goes with the last axis.
  isize place_of(const axis_numbers& given) const {
    isize place = 0;
    for (std::size_t a = 0; a < shape.size(); ++a) {
      const std::size_t from_end = shape.size() - a;
      const isize i = from_end <= given.size() ? given[given.size() - from_end] : 0;
      if (i < 0 || i >= shape[a]) {
        return -1;
      }
      place = wrapping_product(place, shape[a], i);
    }
    return place;
  }

  axis_numbers shape;
};

/// These two kinds of view keep their indices to themselves. Built anew on a generator, they tell
/// which place in the parent each element has.
template <class E>
auto places_of(const E& e, const axis_numbers& parent_shape) {
  using extents = std::vector<std::size_t>;
  using generator = xt::xgenerator<place_finder, isize, extents>;
  constexpr std::size_t endless = PTRDIFF_MAX; // or the generator would clamp an index
  if constexpr (is_index_view<E>) {
    return e.build_index_view(
        generator(place_finder{parent_shape}, extents(placement::capacity, endless)));
  } else if constexpr (is_dynamic_view<E>) {
    return e.build_view(generator(place_finder{{isize_max}}, extents{endless}));
  } else {
    const placement place = detail::reported_placement(e);
    return std::pair(place.offset, axis_numbers(place.strides, place.strides + place.rank));
  }
}

/// The places that a view reaches, if each of its indices adds a term of its own to `place(index)`.
inline position_range reach_by_lines(const axis_numbers& shape,
                                     function_ref<isize(const axis_numbers&)> place) {
  axis_numbers index(shape.size(), 0);
  const isize first = place(index);
  position_range reach{first, first};
  for (std::size_t a = 0; a < shape.size(); index[a++] = 0) {
    position_range line{first, first};
    while (++index[a] < shape[a]) {
      const isize found = place(index);
      line = {std::min(line.lowest, found), std::max(line.highest, found)};
    }
    reach = {wrapping_product(first, -1, wrapping_product(1, line.lowest, reach.lowest)),
             wrapping_product(first, -1, wrapping_product(1, line.highest, reach.highest))};
  }
  return reach;
}

/// A view that counts through the elements of its parent.
template <class E>
  requires(!in_memory<E> && (is_index_view<E> || flat_order<E> != xt::layout_type::dynamic))
class element_reader<E> : public view_reader<E> {
public:
  element_reader(const char* op, const E& e)
      : view_reader<E>(op, e), places_(detail::places_of(e, this->parent_.shape)),
        from_(this->parent_.index) {
    this->take_shape(e.shape());
    if (this->size() == 0 || has_failed()) {
      return;
    }
    position_range reach{};
    if constexpr (is_strided_view<E>) {
      reach = reach_of(detail::reported_placement(e));
    } else {
      reach = reach_by_lines(this->shape, [&](const axis_numbers& own) { return place_of(own); });
    }
    if (is_index_view<E> && reach.lowest < 0) {
      fail(error_kind::out_of_range, "borrow",
           "an index of the xt::index_view is outside the shape {}",
           {as_span(this->parent_.shape)});
    }
    check_reach(reach, {0, this->parent_.size() - 1});
  }

  decltype(auto) at(const isize* end) {
    const axis_numbers& extents = this->parent_.shape;
    isize rest = place_of(this->own_index(end));
    for (std::size_t k = 0; k < extents.size(); ++k) {
      const std::size_t a =
          flat_order<E> == xt::layout_type::column_major ? k : extents.size() - 1 - k;
      from_[a] = rest % extents[a];
      rest /= extents[a];
    }
    return this->parent_.at(from_.end());
  }

private:
  isize place_of(const axis_numbers& own) const {
    if constexpr (is_strided_view<E>) {
      return std::inner_product(own.begin(), own.end(), places_.second.begin(), places_.first);
    } else {
      const xt::svector<std::size_t> unsigned_index(own.begin(), own.end());
      return places_.element(unsigned_index.begin(), unsigned_index.end());
    }
  }

  decltype(detail::places_of(std::declval<E>(), {})) places_;
  axis_numbers from_; // an index of the parent
};

/// A dynamic view of memory, whose slices are private too.
template <class E>
  requires(is_dynamic_view<E> && flat_order<E> == xt::layout_type::dynamic &&
           in_memory<parent_of<E>>)
class element_reader<E> : public reader_base {
public:
  element_reader(const char* op, const E& e) : e_(e) {
    detail::check_parent(op, e.expression());
    take_shape(e.shape());
    const auto place = [&](const axis_numbers& own) {
      const auto bytes = reinterpret_cast<std::uintptr_t>(&at(own.end())) -
                         reinterpret_cast<std::uintptr_t>(detail::base_of(e.expression()));
      return static_cast<std::intptr_t>(bytes) / size_of<typename E::value_type>;
    };
    if (size() != 0 && !has_failed()) {
      check_reach(reach_by_lines(shape, place), detail::storage_of(detail::container_under(e)));
    }
  }

  const auto& at(const isize* end) {
    own_index(end);
    return e_.element(index.cbegin(), index.cend());
  }

private:
  const E& e_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
