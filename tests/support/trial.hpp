#pragma once

// The property harness. A trial carves an op's arguments out of guarded memory, with random layouts
// and sometimes out of each other. It then runs a random form, on a random number of
// threads or in a random kind of stream, and compares all of that memory with what the naive
// reference predicts. A call that fails is made both in an error_scope and without one, and must
// give the same message.

#include <functional>
#include <random>

#include "support/common.hpp"

namespace testing {

enum class form { in_place, fresh, into };

/// Hundreds of these compile much faster than as many std::functions.
template <class Signature>
using callback = strew::detail::function_ref<Signature>;

/// An op's forms. The trial's `how` must not choose one that the op lacks.
template <class T>
struct forms {
  static constexpr auto lacking = [](const auto&... /*arguments*/) -> fresh_result<T> {
    std::abort();
  };

  using view = const device_view<T>&;
  callback<void(view)> in_place;
  callback<fresh_result<T>(view)> fresh = lacking;
  callback<void(const strew::detail::into_target<device_view<T>>&, view)> into = lacking;
};

/// The kind of an error and its message; both are empty if there was none.
struct outcome {
  std::string kind;
  std::string message;
};

outcome catch_outcome(callback<void()> action);

/// Whether strew or the reference refuses what `action` asks of it.
bool is_refused(callback<void()> action);

class trial {
public:
  explicit trial(std::uint64_t seed);

  std::int64_t between(std::int64_t low, std::int64_t high);
  bool one_in(std::int64_t n) { return between(1, n) == 1; }

  template <class T, std::size_t Count>
  T one_of(const std::array<T, Count>& choices) {
    return choices.at(static_cast<std::size_t>(between(0, Count - 1)));
  }

  /// Whether to spoil the next argument. True at most once, so that one error is the right one.
  bool spoil();
  /// For a property whose bad arguments are rare, or need others to meet.
  void allow_spoiling() { may_spoil_ = true; }
  /// For a call that already has an error.
  void stop_spoiling() { may_spoil_ = false; }

  /// Mostly small, sometimes long enough to cross vectors and buffers.
  ints shape(std::int64_t least_rank = 0);
  /// A shape that broadcasts to `target`, unless it is spoiled.
  ints broadcastable(ints target, bool surplus_axes = false);
  /// An axis or index below `length`, unless it is spoiled.
  std::int64_t index_below(std::int64_t length);
  /// A slice bound, step or offset around `length`, or at the limits of int64_t.
  std::int64_t around(std::int64_t length);

  /// A tensor of random elements. Only inputs may overlap themselves.
  template <class T>
  [[gnu::noinline]] strew::tensor_view<T> tensor(const ints& extents, bool is_input = true) {
    return tensor_of<T>(extents, [&](T& item) { randomize(item); }, is_input);
  }

  template <class T>
  strew::tensor_view<T> tensor_of(const ints& extents, const std::function<void(T&)>& set,
                                  bool is_input = true) {
    const strew::tensor_view<T> view = carve<T>(extents, is_input);
    naive::for_each_index(extents, [&](const ints& index) { set(*address(view, index)); });
    return view;
  }

  /// The op's first argument.
  template <class T>
  strew::tensor_view<T> x(const ints& extents) {
    return tensor<T>(extents, how != form::in_place);
  }

  strew::tensor_view<std::uint8_t> mask(const ints& extents);

  /// Calls `use` with a tensor of indices of a random type. Carve it last, so that nothing
  /// overwrites them.
  void with_indices(const ints& extents, std::int64_t length, const auto& use) {
    if (one_in(2)) {
      use(indices<std::int32_t>(extents, length));
    } else {
      use(indices<std::int64_t>(extents, length));
    }
  }

  template <class I>
  strew::tensor_view<I> indices(const ints& extents, std::int64_t length) {
    const std::int64_t count = naive::count(extents);
    const std::int64_t wrong = count > 0 && spoil() ? between(0, count - 1) : -1;
    const std::int64_t wrong_index =
        has_options_ && negative == strew::negative::refuse && one_in(2) ? -1 : length;
    std::int64_t least = negative == strew::negative::skip ? -length - 3 : -length;
    least = negative == strew::negative::refuse || one_in(2)
                ? 0
                : least; // int64_t is then read in place
    // An empty axis takes nothing but padding.
    const bool is_padding = length == 0 && negative == strew::negative::skip && !one_in(8);
    least = is_padding ? -3 : least;
    const std::int64_t greatest = one_in(4) ? std::min<std::int64_t>(length - 1, 2) : length - 1;
    std::int64_t next = 0;
    return tensor_of<I>(extents, [&](I& index) {
      index = static_cast<I>(
          next++ == wrong || (length == 0 && !is_padding) ? wrong_index : between(least, greatest));
    });
  }

  /// Random options for an indexed write, which later indices respect.
  strew::scatter_options options(bool reduces);

  /// Keeps later tensors out of the earlier ones' memory.
  void stop_aliasing() { aliasing_ = false; }

  /// Runs the chosen form. `reference` returns the result, or throws the error that is due.
  template <class T>
  [[gnu::noinline]] void check(const strew::tensor_view<T>& first,
                               callback<naive::tensor<T>()> reference, forms<T> op) {
    naive::tensor<T> expected{shape_if_refused_.value_or(shape_of(first))};
    std::string error = catch_outcome([&] { expected = reference(); }).kind;
    const strew::tensor_view<T> out = how == form::into ? carve<T>(expected.shape, false) : first;
    if (how == form::in_place && expected.shape != shape_of(first)) {
      error = "invalid_argument";
    }
    const auto predict = [&] {
      naive::for_each_index(expected.shape, [&](const ints& index) {
        std::memcpy(predicted(address(out, index)), &expected[index], sizeof(T));
      });
    };
    fresh_result<T> made;
    bool empty_after_error = true;
    const bool done = run(error, how == form::fresh ? std::function<void()>([] {}) : predict, [&] {
      if (how == form::in_place) {
        op.in_place(placed(first));
      } else if (how == form::into) {
        op.into(strew::into(placed(out)), placed(first));
      } else {
        made = op.fresh(placed(first));
        empty_after_error =
            !strew::detail::has_failed() || (made.shape().size() == 1 && made.size() == 0);
      }
    });
    REQUIRE(empty_after_error);
    if (done && how == form::fresh) {
      const naive::tensor<T> found = read_result(made);
      REQUIRE(found.shape == expected.shape);
      REQUIRE((found.items.empty() || std::memcmp(found.items.data(), expected.items.data(),
                                                  found.items.size() * sizeof(T)) == 0));
    }
  }

  /// Gives `out` this region's shape, if it has one, in a call that the reference refuses.
  void set_shape_if_refused(callback<naive::region()> region) {
    catch_outcome([&] { shape_if_refused_ = region().shape; });
  }

  form how;
  /// What later indices respect. `options` chooses another.
  strew::negative negative = strew::negative::refuse;
  /// What the op does if its options do not say.
  strew::negative negative_by_op = strew::negative::refuse;

  /// Set for an op that may allocate although nothing aliases.
  bool uses_scratch = false;
  /// Set for a call with expressions, each of which may hold memory of its own.
  bool has_expressions = false;
  /// Cleared for a call that a GPU cannot defer, or cannot capture in a graph.
  bool may_defer = true;
  bool may_capture = true;
  /// Whether the last `check` was made in a deferred scope.
  bool deferred = false;
  /// Whether the last `check` ended without an exception.
  bool succeeded = false;

private:
  /// Some paths need all tensors to be dense, which is otherwise rare.
  enum class style { any, dense_rows, pixels };

  struct window {
    std::byte* begin;
    std::vector<std::byte> predicted;
  };

  template <class T>
  void randomize(T& item) {
    if constexpr (strew::detail::floating_type<T>) {
      item = static_cast<T>(static_cast<float>(between(-9999, 9999)) / 777);
    } else {
      const std::array<std::uint64_t, 2> bits{random_(), random_()};
      std::memcpy(static_cast<void*>(&item), &bits, sizeof item);
    }
  }

  template <class T>
  strew::tensor_view<T> carve(const ints& extents, bool is_input) {
    const ints steps = strides(extents, is_input);
    return strew::borrow(reinterpret_cast<T*>(place(extents, steps, sizeof(T), alignof(T))),
                         extents, steps);
  }

  ints rows_shape(std::int64_t least_rank);
  ints pixels_shape(std::int64_t least_rank);
  ints strides(const ints& extents, bool may_overlap);
  std::byte* place(const ints& extents, const ints& steps, std::int64_t item_size,
                   std::int64_t alignment);
  void* predicted(const void* element);
  bool run(const std::string& error, const std::function<void()>& predict,
           const std::function<void()>& op);

  std::mt19937_64 random_;
  std::optional<ints> shape_if_refused_;
  style style_;
  bool aliasing_;
  bool aliased_ = false;
  bool has_options_ = false;
  bool at_end_;
  bool may_spoil_;
  std::vector<std::int64_t> used_; // bytes of each zone
  std::vector<window> windows_;
};

/// Runs trials from fixed seeds, and names the seed of one that fails. STREW_TEST_TRIALS sets how
/// many each property gets, and STREW_TEST_SEED the first seed. A slow property gets one in
/// `rarity`. For the CPU, they run on a stack of 64 KiB.
void for_all(const std::function<void(trial&)>& property, std::uint64_t rarity = 1);

/// The same, with a random element size. `property` is called with a value of that size.
void for_all_sizes(const auto& property) {
  for_all([&](trial& t) {
    switch (t.between(0, 5)) {
    case 0: return property(t, std::uint8_t{});
    case 1: return property(t, std::uint16_t{});
    case 2: return property(t, pixel{});
    case 3: return property(t, std::uint32_t{});
    case 4: return property(t, std::uint64_t{});
    default: return property(t, quad{});
    }
  });
}

} // namespace testing

// The `forms` of an op, given its arguments after x.
// clang-format off
#define STREW_TEST_FORMS(op, ...) {STREW_TEST_FORM(op##_, __VA_ARGS__), STREW_TEST_TWO_FORMS(op, __VA_ARGS__)}
#define STREW_TEST_OUT_OF_PLACE(op, ...) {forms<T>::lacking, STREW_TEST_TWO_FORMS(op, __VA_ARGS__)}
#define STREW_TEST_TWO_FORMS(op, ...) STREW_TEST_FORM(op, __VA_ARGS__), STREW_TEST_FORM(op, __VA_ARGS__)
#define STREW_TEST_FORM(op, ...) \
  [&](const auto&... first) { \
    return [&](const auto&... rest) { return strew::op(first..., placed(rest)...); }(__VA_ARGS__); }
// clang-format on
