#pragma once

// An expression as an input. If all its leaves have memory, strew's loops feed them to xtensor's
// own functors, so the values are xtensor's. Any other expression is evaluated by xtensor.

#include "strew/arguments/inputs.hpp"
#include "strew/interop/xtensor.hpp"
#include "strew/platform/cpu_features.hpp"

#include <optional>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class T>
concept fits_a_run = std::is_trivially_copyable_v<T> && sizeof(T) <= leaf_runs::max_item_size;

/// A part of an expression. `value<First>` is its element `i`, if its first leaf is number `First`.
template <class E>
struct expression_node {
  using T = std::remove_cv_t<typename E::value_type>;

  static constexpr bool is_readable =
      fits_a_run<T> && (has_known_place<E> || xt::is_xscalar<E>::value);
  static constexpr bool may_lack_memory = !in_memory<E> && !xt::is_xscalar<E>::value;
  static constexpr bool has_state = false;
  static constexpr int leaves = 1;

  static void collect(const E& e, operand* leaf) {
    if constexpr (xt::is_xscalar<E>::value) {
      *leaf = {detail::bytes_of(&e.expression()), size_of<T>, copy_kernel<cpu, T>(), layout()};
    } else {
      *leaf = detail::memory_input("borrow", e, copy_kernel<cpu, T>());
    }
  }

  template <int First>
  STREW_INLINE static const T& value(const E& /*e*/, const std::byte* const* data, isize i) {
    return reinterpret_cast<const T*>(data[First])[i];
  }
};

template <class CT>
using node_of = expression_node<std::remove_cvref_t<CT>>;

template <class CT, class Shape>
struct expression_node<xt::xbroadcast<CT, Shape>> : node_of<CT> {
  static void collect(const xt::xbroadcast<CT, Shape>& e, operand* leaf) {
    node_of<CT>::collect(e.expression(), leaf);
  }

  template <int First>
  STREW_INLINE static decltype(auto) value(const xt::xbroadcast<CT, Shape>& e,
                                           const std::byte* const* data, isize i) {
    return node_of<CT>::template value<First>(e.expression(), data, i);
  }
};

template <class F, class... CT>
struct expression_node<xt::xfunction<F, CT...>> {
  using E = xt::xfunction<F, CT...>;

  static constexpr bool is_readable = (node_of<CT>::is_readable && ...);
  static constexpr bool may_lack_memory = (node_of<CT>::may_lack_memory || ...);
  static constexpr bool has_state = sizeof(F) > 1 || (node_of<CT>::has_state || ...);
  static constexpr int leaves = (node_of<CT>::leaves + ...);

  static void collect(const E& e, operand* leaf) {
    std::apply(
        [&](const auto&... parts) {
          ((node_of<CT>::collect(parts, leaf), leaf += node_of<CT>::leaves), ...);
        },
        e.arguments());
  }

  template <int First>
  STREW_INLINE static typename E::value_type value(const E& e, const std::byte* const* data,
                                                   isize i) {
    return call<First>(e, data, i, std::index_sequence_for<CT...>());
  }

private:
  static constexpr int leaves_before(std::size_t part) {
    std::size_t k = 0;
    int total = 0;
    ((total += k++ < part ? node_of<CT>::leaves : 0), ...);
    return total;
  }

  template <int First, std::size_t... Part>
  STREW_INLINE static typename E::value_type call(const E& e, const std::byte* const* data, isize i,
                                                  std::index_sequence<Part...> /*all*/) {
    return e.functor()(node_of<CT>::template value<First + leaves_before(Part)>(
        std::get<Part>(e.arguments()), data, i)...);
  }
};

template <class E, class T>
STREW_INLINE void compute_runs(const E& e, T* __restrict out, leaf_runs leaves, isize count) {
  for (; count >= leaf_runs::length; count -= leaf_runs::length, out += leaf_runs::length) {
    for (isize i = 0; i < leaf_runs::length; ++i) {
      out[i] = expression_node<E>::template value<0>(e, leaves.data, i);
    }
    STREW_UNROLL(16)
    for (int k = 0; k < expression_node<E>::leaves; ++k) {
      leaves.data[k] += leaves.steps[k];
    }
  }
  for (isize i = 0; i < count; ++i) {
    out[i] = expression_node<E>::template value<0>(e, leaves.data, i);
  }
}

template <class E, class T>
STREW_NOINLINE void compute_runs_anywhere(const E& e, T* __restrict out, const leaf_runs& leaves,
                                          isize count) {
  detail::compute_runs(e, out, leaves, count);
}

template <class E, class T>
STREW_NOINLINE STREW_UNFUSED_AVX2 void compute_runs_on_avx2(const E& e, T* __restrict out,
                                                            const leaf_runs& leaves, isize count) {
  detail::compute_runs(e, out, leaves, count);
}

template <xtensor_like X>
class expression_input<X> : public input {
  using T = std::remove_cv_t<typename X::value_type>;
  using root = expression_node<X>;

  static constexpr bool is_readable = root::is_readable && root::leaves <= leaf_runs::max_leaves &&
                                      alignof(T) <= alignof(std::max_align_t);

public:
  expression_input(const char* op, const X& expression, any_kernel kernel,
                   const conversion* converted)
      : input{{nullptr, size_of<T>, kernel, line_of(0), converted}, evaluate_once}, op_(op),
        expression_(expression) {
    if (check_rank(op, static_cast<isize>(expression.dimension()))) {
      axes = dense_layout(op, expression.shape(), size_of<T>);
    }
    if constexpr (is_readable) {
      has_leaves_ = !has_failed() && find_leaves();
      if (has_leaves_ && has_memory<X>) { // a view that turned out to have strides
        static_cast<operand&>(*this) = leaves_[0];
        converts = converted;
        evaluate = nullptr;
      } else if (has_leaves_ && !root::has_state) { // a function with state may rely on the order
        follow_largest_leaf();
      }
    }
  }

private:
  bool find_leaves() {
    std::optional<error_scope> trial;
    if constexpr (root::may_lack_memory) {
      trial.emplace();
    }
    root::collect(expression_, leaves_);
    for (const operand& leaf : leaves_) { // an expression keeps its shape when a leaf is resized
      static_cast<void>(check_broadcast(op_, "a part of the expression", leaf.axes, axes));
    }
    return !has_failed();
  }

  void follow_largest_leaf() {
    for (const operand& leaf : leaves_) {
      if (distinct_size(leaf.axes) == axes.size()) {
        axes = dense_like(broadcast(leaf.axes, axes));
        return;
      }
    }
  }

  static bool evaluate_once(input& self) {
    auto& held = static_cast<expression_input&>(self);
    if constexpr (is_readable) {
      if (held.has_leaves_) {
        return held.compute();
      }
    }
    if constexpr (!is_readable || root::may_lack_memory) {
      held.data = detail::bytes_of(held.values_.emplace(held.expression_).data());
    }
    return true;
  }

  bool compute() {
    if (!memory_.allocate(op_, axes.size(), item_size)) {
      return false;
    }
    data = memory_.data();
    const auto function =
        cpu::uses_avx2() ? compute_runs_on_avx2<X, T> : compute_runs_anywhere<X, T>;
    cpu::engine::compute(*this, leaves_, [&](std::byte* out, const leaf_runs& leaves, isize count) {
      function(expression_, reinterpret_cast<T*>(out), leaves, count);
    });
    return true;
  }

  const char* op_;
  const X& expression_;
  bool has_leaves_ = false;
  operand leaves_[is_readable ? root::leaves : 1];
  host_buffer memory_;
  std::optional<std::conditional_t<!is_readable || root::may_lack_memory,
                                   xt::xarray<T, xt::layout_type::row_major>, bool>>
      values_;
};

template <class T>
concept casts_as_strew_does =
    std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, bfloat16>;

template <casts_as_strew_does T, class CT>
  requires in_memory<std::remove_cvref_t<CT>> && casts_as_strew_does<element_of<CT>>
struct plain_cast<xt::xfunction<typename xt::detail::cast<T>::functor, CT>, T> {
  static const auto& source(const xt::xfunction<typename xt::detail::cast<T>::functor, CT>& e) {
    return std::get<0>(e.arguments());
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
