#pragma once

// An expression as an input. strew's loops feed its leaves to xtensor's own functors, so the values
// are xtensor's. A leaf without strided memory is first stored, at its own shape.
//
// Where the loop offers that, and nothing can fail, the values are produced a buffer at a time
// during the write. Otherwise all of them are stored first.

#include "strew/arguments/inputs.hpp"
#include "strew/cpu/loops/expression_loop.hpp"
#include "strew/interop/xtensor.hpp"
#include "strew/platform/cpu_features.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Reads all of `e` into `memory`, in row-major order.
template <class E>
[[nodiscard]] STREW_NOINLINE bool store_elements(const char* op, const E& e, host_buffer& memory) {
  using T = element_type_of<E>;
  element_reader<E> reader(op, e);
  if (!memory.allocate(op, reader.size(), size_of<T>)) {
    return false;
  }
  if (reader.size() != 0) {
    reader.prepare();
    std::byte* next = memory.data();
    if constexpr (is_generator<E> && !promotes_truth<E>) {
      if (reader.shape.size() == 1) { // such as arange, which a compiler can then inline
        for (std::size_t i = 0, size = e.size(); i < size; ++i) {
          const std::array index{i};
          store_element<T>(next + i * sizeof(T), e.element(index.begin(), index.end()));
        }
        return true;
      }
    }
    axis_numbers index(reader.shape.size(), 0);
    do {
      store_element<T>(std::exchange(next, next + sizeof(T)), reader.at(index.end()));
    } while (advance(index, reader.shape));
  }
  return true;
}

/// `e` as an operand, checked. It has no data if it must be stored first.
template <class E>
host_tensor leaf_operand(const char* op, const E& e, block_kernel copy) {
  constexpr isize item_size = size_of<element_type_of<E>>;
  if constexpr (xt::is_xscalar<E>::value) {
    return {{detail::bytes_of(&e.expression()), item_size, layout()}, copy};
  } else if constexpr (in_memory<E>) {
    return detail::memory_input<cpu>(op, e, copy);
  } else {
    if constexpr (has_known_place<E>) {
      if (detail::placement_of(e).is_strided) {
        return detail::memory_input<cpu>(op, e, copy);
      }
    }
    const element_reader<E> reader(op, e);
    const bool is_sound = !has_failed() && check_rank(op, std::ssize(reader.shape));
    return {{nullptr, item_size, is_sound ? dense_layout(op, reader.shape, item_size) : line_of(0)},
            copy};
  }
}

/// Grows `shape` to take in one more part of an expression.
STREW_NOINLINE inline void add_part(const char* op, layout& shape, const layout& part) {
  if (!has_failed()) {
    static_cast<void>(
        common_shape(op, "one part of an expression", layout(shape), "another", part, 1, shape));
  }
}

template <class T>
concept fits_a_run = std::is_trivially_copyable_v<T> && sizeof(T) <= leaf_runs::max_item_size;

/// A part of an expression. `value<First>` is its element `i`, if its first leaf is number `First`.
template <class E>
struct expression_leaf {
  using T = element_type_of<E>;

  static constexpr bool fits_runs = fits_a_run<T>;
  static constexpr bool may_lack_memory = !in_memory<E> && !xt::is_xscalar<E>::value;
  static constexpr bool is_pure = true;
  static constexpr bool is_fusable = true;
  static constexpr int leaves = 1;

  /// Fills in the leaves, and grows `shape` by theirs.
  static void collect(const char* op, const E& e, host_tensor* leaf, layout& shape) {
    *leaf = detail::leaf_operand(op, e, copy_kernel<cpu, T>());
    add_part(op, shape, leaf->axes);
  }

  /// Gives each leaf that has no data some in its buffer.
  static bool store(const char* op, const E& e, host_tensor* leaf, host_buffer* memory) {
    if constexpr (may_lack_memory) {
      if (leaf->data == nullptr) {
        const bool is_stored = detail::store_elements(op, e, *memory);
        leaf->data = memory->data();
        return is_stored;
      }
    }
    return true;
  }

  template <int First>
  STREW_INLINE static decltype(auto) value(const E& /*e*/, const std::byte* const* data, isize i) {
    if constexpr (promotes_truth<E>) {
      return int{load_element<bool>(data[First] + i)};
    } else {
      return detail::as_argument(reinterpret_cast<const T*>(data[First])[i]);
    }
  }
};

template <class E>
struct expression_node : expression_leaf<E> {};

template <class CT, class Shape>
struct expression_node<xt::xbroadcast<CT, Shape>> : expression_node<std::remove_cvref_t<CT>> {
  using E = xt::xbroadcast<CT, Shape>;
  using parent = expression_node<std::remove_cvref_t<CT>>;

  static void collect(const char* op, const E& e, host_tensor* leaf, layout& shape) {
    layout given;
    parent::collect(op, e.expression(), leaf, given);
    const layout own = dense_layout(op, e.shape(), 1);
    static_cast<void>(check_broadcast(op, "a part of the expression", given, own));
    add_part(op, shape, own);
  }

  static bool store(const char* op, const E& e, host_tensor* leaf, host_buffer* memory) {
    return parent::store(op, e.expression(), leaf, memory);
  }

  template <int First>
  STREW_INLINE static decltype(auto) value(const E& e, const std::byte* const* data, isize i) {
    return parent::template value<First>(e.expression(), data, i);
  }
};

template <class F, class... CT>
struct expression_node<xt::xfunction<F, CT...>> {
  using E = xt::xfunction<F, CT...>;
  template <class Part>
  using node = expression_node<std::remove_cvref_t<Part>>;

  static constexpr bool fits_runs = (node<CT>::fits_runs && ...);
  static constexpr bool may_lack_memory = (node<CT>::may_lack_memory || ...);
  static constexpr bool is_pure =
      functors::pure<F, typename E::value_type> && (node<CT>::is_pure && ...);
  static constexpr bool is_fusable =
      never_fails<F, typename E::value_type, typename std::remove_cvref_t<CT>::value_type...> &&
      (node<CT>::is_fusable && ...);
  static constexpr int leaves = (node<CT>::leaves + ...);

  static void collect(const char* op, const E& e, host_tensor* leaf, layout& shape) {
    std::apply(
        [&](const auto&... parts) {
          ((node<CT>::collect(op, parts, leaf, shape), leaf += node<CT>::leaves), ...);
        },
        e.arguments());
  }

  static bool store(const char* op, const E& e, host_tensor* leaf, host_buffer* memory) {
    return std::apply(
        [&](const auto&... parts) {
          return (node<CT>::store(op, parts, std::exchange(leaf, leaf + node<CT>::leaves),
                                  std::exchange(memory, memory + node<CT>::leaves)) &&
                  ...);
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
    ((total += k++ < part ? node<CT>::leaves : 0), ...);
    return total;
  }

  template <int First, std::size_t... Part>
  STREW_INLINE static typename E::value_type call(const E& e, const std::byte* const* data, isize i,
                                                  std::index_sequence<Part...> /*all*/) {
    return detail::element_value<E>(
        e.functor()(node<CT>::template value<First + leaves_before(Part)>(
            std::get<Part>(e.arguments()), data, i)...));
  }
};

/// Stores a value of an expression.
template <class T>
struct storing {
  static constexpr isize size = size_of<T>;

  STREW_INLINE void operator()(std::byte* out, const T& value) const {
    *reinterpret_cast<T*>(out) = value;
  }
};

/// Stores `filler` where a mask's value is true. Without a branch, so that it vectorises.
template <class Word>
struct filling {
  static constexpr isize size = size_of<Word>;

  STREW_INLINE void operator()(std::byte* out, const auto& value) const {
    const auto own = load_element<Word>(out);
    const auto chosen = static_cast<Word>(Word{0} - Word{value != 0});
    store_element(out, static_cast<Word>(own ^ ((own ^ filler) & chosen)));
  }

  Word filler;
};

template <class Root, class E, class Use>
STREW_INLINE void compute_runs(const E& e, Use use, std::byte* out, const leaf_runs& given,
                               isize count) {
  constexpr isize run = leaf_runs::length;
  const std::byte* data[Root::leaves];
  std::copy_n(given.data, Root::leaves, data);
  for (; count >= run; count -= run, out += run * Use::size) {
    if constexpr (Root::is_pure) { // NOLINT(bugprone-branch-clone)
      STREW_INDEPENDENT_TURNS
      STREW_UNROLL_VECTORS
      for (isize i = 0; i < run; ++i) {
        use(out + i * Use::size, Root::template value<0>(e, data, i));
      }
    } else {
      for (isize i = 0; i < run; ++i) {
        use(out + i * Use::size, Root::template value<0>(e, data, i));
      }
    }
    STREW_UNROLL(16)
    for (int k = 0; k < Root::leaves; ++k) {
      data[k] += unvectorised(given.steps[k]);
    }
  }
  for (isize i = 0; i < count; ++i) {
    use(out + i * Use::size, Root::template value<0>(e, data, i));
  }
}

template <class Root, class E, class Use>
STREW_NOINLINE void compute_runs_anywhere(const E& e, Use use, std::byte* out,
                                          const leaf_runs& leaves, isize count) {
  detail::compute_runs<Root>(e, use, out, leaves, count);
}

template <class Root, class E, class Use>
STREW_NOINLINE STREW_UNFUSED_AVX2 void compute_runs_on_avx2(const E& e, Use use, std::byte* out,
                                                            const leaf_runs& leaves, isize count) {
  detail::compute_runs<Root>(e, use, out, leaves, count);
}

template <xtensor_like X>
class expression_input<X> : public host_input {
  using T = element_type_of<X>;
  using tree = expression_node<X>;
  /// If not, the whole expression is stored as one leaf.
  static constexpr bool has_runs = !std::is_base_of_v<expression_leaf<X>, tree> &&
                                   tree::fits_runs && tree::leaves <= leaf_runs::max_leaves &&
                                   alignof(T) <= alignof(std::max_align_t);

public:
  expression_input(const char* op, const X& expression, block_kernel kernel,
                   const conversion_on<cpu>* converted)
      : host_input{{{nullptr, size_of<T>, layout()}, kernel, converted}, evaluate_once}, op_(op),
        expression_(expression) {
    if constexpr (has_runs) {
      tree::collect(op, expression, leaves_, axes);
      axes = !has_failed() && check_limits(op, axes, size_of<T>) ? dense(axes) : line_of(0);
      if constexpr (tree::is_pure) {
        follow_largest_leaf();
        takes_any_order = true;
      }
    } else {
      static_cast<host_tensor&>(*this) = detail::leaf_operand(op, expression, kernel);
      conversion = converted;
      evaluate = data == nullptr ? evaluate : nullptr;
    }
  }

  /// For the mask of a write of one value of this size.
  template <std::size_t Size>
    requires(has_runs && tree::is_fusable && 8 % Size == 0)
  void allow_filling() {
    fill = [](const host_input& self, isize first, isize count, std::byte* dst,
              const std::byte* value) {
      using word = unsigned_of_size<Size>;
      run(self, filling<word>{load_element<word>(value)}, first, count, dst);
    };
  }

private:
  static constexpr std::size_t leaf_count = has_runs ? tree::leaves : 1;

  void follow_largest_leaf() {
    for (const operand& leaf : leaves_) {
      if (axes.size() != 0 && distinct_size(leaf.axes) == axes.size()) {
        axes = dense_like(broadcast(leaf.axes, axes));
        return;
      }
    }
  }

  static bool evaluate_once(host_input& self, const fusion_offer* offer) {
    auto& held = static_cast<expression_input&>(self);
    held.is_private = true;
    if constexpr (has_runs) {
      return held.evaluate_runs(offer);
    } else {
      const bool is_done = detail::store_elements(held.op_, held.expression_, held.memory_);
      held.data = held.memory_.data();
      return is_done;
    }
  }

  bool evaluate_runs(const fusion_offer* offer) {
    const isize size = axes.size();
    const bool fuses = tree::is_fusable && size != 0 && offer != nullptr && offer->stands &&
                       cpu::engine(may_fuse())(std::span(leaves_), *offer);
    if (!fuses && !memory_.allocate(op_, size, item_size)) {
      return false;
    }
    data = memory_.data();
    if (size == 0 || (tree::may_lack_memory && !tree::store(op_, expression_, leaves_, stored_))) {
      return size == 0;
    }
    cpu::engine(orders_leaves())(axes, std::span(leaves_));
    uses_avx2_ = cpu::uses_avx2();
    if (fuses) {
      produce = compute;
    } else {
      compute(*this, 0, size, data);
    }
    return true;
  }

  static void compute(const host_input& self, isize first, isize count, std::byte* out) {
    run(self, storing<T>(), first, count, out);
  }

  template <class Use>
  static void run(const host_input& self, Use use, isize first, isize count, std::byte* out) {
    const auto& held = static_cast<const expression_input&>(self);
    const auto function =
        held.uses_avx2_ ? compute_runs_on_avx2<tree, X, Use> : compute_runs_anywhere<tree, X, Use>;
    cpu::engine(computes_leaves())(
        std::span(held.leaves_),
        [&](std::byte* values, const leaf_runs& leaves, isize length) {
          function(held.expression_, use, values, leaves, length);
        },
        Use::size, first, count, out);
  }

  const char* op_;
  const X& expression_;
  bool uses_avx2_ = false;
  host_tensor leaves_[leaf_count];
  host_buffer stored_[leaf_count];
  host_buffer memory_;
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
