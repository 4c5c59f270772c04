#pragma once

// Reads an expression one element at a time, in place of xtensor's own evaluation, which checks no
// view, misplaces some, and broadcasts a lazy reducer wrongly. A reader is a tree like the
// expression. Making one checks every part and finds the shape, but reads no element.
//
//     element_reader<E> reader(op, e);
//     reader.prepare();        // evaluates the reducers, once each
//     reader.at(index.end());  // takes as many of the last indices as it has axes

#include "strew/interop/xtensor_functors.hpp"
#include "strew/interop/xtensor_placement.hpp"

#include <optional>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// One number for each axis. Only the whole expression must be within `max_rank`.
using axis_numbers = xt::svector<isize>;

inline std::span<const isize> as_span(const axis_numbers& numbers) {
  return {numbers.data(), numbers.size()};
}

/// Moves to the next index in row-major order, and returns whether there is one.
inline bool advance(axis_numbers& index, const axis_numbers& shape) {
  for (std::size_t a = index.size(); a-- > 0; index[a] = 0) {
    if (++index[a] < shape[a]) {
      return true;
    }
  }
  return false;
}

/// What all readers have.
struct reader_base {
  template <class Shape>
  void take_shape(const Shape& extents) {
    shape.resize(0);
    for (const auto extent : extents) {
      shape.push_back(detail::range_length(extent));
    }
    index = axis_numbers(shape.size(), 0);
  }

  void take_shape(const placement& place) {
    take_shape(std::span(place.shape, static_cast<std::size_t>(place.rank)));
  }

  /// Sets `index` from the indices before `end`, as broadcasting does.
  const axis_numbers& own_index(const isize* end) {
    const isize* given = end - shape.size();
    for (std::size_t a = 0; a < shape.size(); ++a) {
      index[a] = shape[a] == 1 ? 0 : given[a];
    }
    return index;
  }

  /// The number of elements. It saturates.
  isize size() const {
    isize product = 1;
    for (const isize extent : shape) {
      product = __builtin_mul_overflow(product, extent, &product) ? isize_max : product;
    }
    return product;
  }

  /// Grows to the shape that this one and `other` broadcast to.
  STREW_NOINLINE void broadcast_with(const char* op, const axis_numbers& other) {
    const bool is_longer = shape.size() >= other.size();
    axis_numbers common = is_longer ? shape : other;
    const axis_numbers& shorter = is_longer ? other : shape;
    isize* extent = common.end() - shorter.size();
    for (const isize given : shorter) {
      if (given != *extent && given != 1 && *extent != 1) {
        fail(error_kind::invalid_argument, op,
             "one part of an expression {} and another {} do not broadcast together",
             {as_span(shape), as_span(other)});
      }
      *extent = given == 1 ? *extent : given;
      ++extent;
    }
    shape = common;
  }

  /// An expression keeps its shape when a part is resized.
  template <class Shape>
  void require_shape(const char* op, const Shape& remembered) const {
    reader_base old;
    old.take_shape(remembered);
    if (!has_failed() && old.shape != shape) {
      fail(error_kind::invalid_argument, op,
           "an expression was made for the shape {}, but a part of it was resized to {}",
           {as_span(old.shape), as_span(shape)});
    }
  }

  static void prepare() {}

  /// Whether xtensor's own evaluation is known to give the same values.
  static constexpr bool is_plain = false;

  axis_numbers shape;
  axis_numbers index; // scratch space
};

/// The elements of a part that xtensor evaluates, at its own shape.
template <class T>
class stored_elements {
public:
  template <class E>
  void store(const E& e, isize size) {
    values_.emplace(static_cast<std::size_t>(size));
    if (size > 0) {
      std::copy_n(e.template cbegin<xt::layout_type::row_major>(), size, values_->begin());
    }
  }

  bool is_stored() const { return values_.has_value(); }

  const T& at(const axis_numbers& index, const axis_numbers& shape) const {
    isize place = 0;
    for (std::size_t a = 0; a < shape.size(); ++a) {
      place = place * shape[a] + index[a];
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    return (*values_)[static_cast<std::size_t>(place)];
  }

private:
  std::optional<xt::uvector<T>> values_;
};

template <class E>
class element_reader;

template <class E>
using parent_reader = element_reader<parent_of<E>>;

/// Checks the parent of a view that xtensor will read by itself.
template <class Parent>
void check_parent(const char* op, const Parent& parent) {
  const element_reader<Parent> reader(op, parent);
  if constexpr (in_memory<Parent> && !stored_container<Parent>) {
    if (reader.size() != 0) {
      check_position(detail::placement_of(parent), detail::reported_placement(parent));
    }
  }
}

template <class E>
inline constexpr bool is_generator = false;
template <class F, class R, class S>
inline constexpr bool is_generator<xt::xgenerator<F, R, S>> = true;

/// A part that only xtensor can read. A generator is asked for just the elements that are needed.
template <class E>
class element_reader : public reader_base {
public:
  element_reader(const char* op, const E& e) : e_(e) {
    if constexpr (requires { typename parent_of<E>::expression_tag; }) {
      detail::check_parent(op, e.expression());
    }
    take_shape(e.shape());
    if constexpr (is_strided_view<E>) {
      if (size() != 0) {
        check_reach(reach_of(detail::reported_placement(e)), {0, integer(e.storage().size()) - 1});
      }
    }
  }

  void prepare() {
    if constexpr (!is_generator<E>) {
      values_.store(e_, size());
    }
  }

  decltype(auto) at(const isize* end) {
    if constexpr (promotes_truth<E>) {
      return detail::element_value<E>(element(end));
    } else {
      return element(end);
    }
  }

private:
  using T = typename E::value_type;
  static constexpr bool gives_references = std::is_same_v<typename E::const_reference, const T&>;

  std::conditional_t<gives_references, const T&, T> element(const isize* end) {
    own_index(end);
    if (values_.is_stored()) {
      return values_.at(index, shape);
    }
    own_.assign(index.begin(), index.end());
    return e_.element(own_.cbegin(), own_.cend());
  }

  const E& e_;
  stored_elements<T> values_;
  xt::svector<std::size_t> own_;
};

template <class E>
  requires in_memory<E>
class element_reader<E> : public reader_base {
public:
  static constexpr bool is_plain = stored_container<E>;

  element_reader(const char* /*op*/, const E& e) : base_(detail::base_of(e)) {
    const placement place = detail::placement_of(e);
    take_shape(place);
    offset_ = place.offset;
    strides_.assign(place.strides, place.strides + place.rank);
  }

  const auto& at(const isize* end) const {
    isize position = offset_;
    const isize* given = end - strides_.size();
    for (const isize stride : strides_) {
      position += *given++ * stride;
    }
    return base_[position];
  }

private:
  const typename E::value_type* base_;
  isize offset_;
  axis_numbers strides_;
};

template <class CT>
class element_reader<xt::xscalar<CT>> : public reader_base {
public:
  static constexpr bool is_plain = true;

  element_reader(const char* /*op*/, const xt::xscalar<CT>& e) : e_(e) {}

  const auto& at(const isize* /*end*/) const { return e_.expression(); }

private:
  const xt::xscalar<CT>& e_;
};

template <class F, class... CT>
class element_reader<xt::xfunction<F, CT...>> : public reader_base {
  using E = xt::xfunction<F, CT...>;
  using readers = std::tuple<element_reader<std::remove_cvref_t<CT>>...>;

public:
  static constexpr bool is_plain =
      (element_reader<std::remove_cvref_t<CT>>::is_plain && ...) && !promotes_truth<E>;

  element_reader(const char* op, const E& e)
      : e_(e), parts_(std::apply([&](const auto&... part) { return readers{{op, part}...}; },
                                 e.arguments())) {
    std::apply([&](const auto&... part) { (broadcast_with(op, part.shape), ...); }, parts_);
    index = axis_numbers(shape.size(), 0);
  }

  void prepare() {
    std::apply([](auto&... part) { (part.prepare(), ...); }, parts_);
  }

  typename E::value_type at(const isize* end) {
    return std::apply(
        [&](auto&... part) {
          return detail::element_value<E>(e_.functor()(detail::as_argument(part.at(end))...));
        },
        parts_);
  }

private:
  const E& e_;
  readers parts_;
};

template <class F, class CT, class Axes, class Options>
class element_reader<xt::xreducer<F, CT, Axes, Options>> : public reader_base {
  using E = xt::xreducer<F, CT, Axes, Options>;
  using terms_reader = parent_reader<E>;

public:
  element_reader(const char* op, const E& e) : e_(e), terms_(op, e.expression()) {
    if (terms_reader::is_plain && !has_failed()) {
      terms_.require_shape(op, e.expression().shape());
    }
    if (!has_failed()) {
      take_shape(rebuilt().shape());
    }
  }

  void prepare() {
    terms_.prepare();
    values_.store(rebuilt(), size());
  }

  const auto& at(const isize* end) { return values_.at(own_index(end), shape); }

private:
  /// The terms, for xtensor to reduce in its own order.
  struct term_function {
    using value_type = typename parent_of<E>::value_type;

    template <class It>
    value_type element(It first, It /*last*/) const {
      for (isize& own : reader->index) {
        own = static_cast<isize>(*first++);
      }
      return detail::as_argument(reader->at(reader->index.end()));
    }

    terms_reader* reader;
  };

  auto rebuilt() {
    if constexpr (terms_reader::is_plain) {
      return e_.build_reducer(e_.expression());
    } else {
      using extents = xt::svector<std::size_t>;
      return e_.build_reducer(
          xt::xgenerator<term_function, typename term_function::value_type, extents>(
              term_function{&terms_}, extents(terms_.shape.begin(), terms_.shape.end())));
    }
  }

  const E& e_;
  terms_reader terms_;
  stored_elements<typename E::value_type> values_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
