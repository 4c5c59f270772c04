#include "support/regions.hpp"

namespace testing {
namespace {

using numbers = naive::tensor<double>;
using real_view = strew::tensor_view<double>;

struct both_gradients {
  numbers x;
  numbers value;
};

both_gradients read_both(const auto& found) {
  return {read_result(found.x), read_result(found.value)};
}

/// Each element of a scatter's result is one element of `x` or of the value. So `forward`, on
/// inputs that hold their own numbers, shows where each element of the gradient must be added. The
/// terms are whole numbers, whose sums are exact in any order.
void check_gradients(trial& t, const ints& x_shape, const ints& value_shape,
                     callback<numbers(const numbers&, const numbers&)> forward,
                     callback<both_gradients(const real_view&)> backward) {
  const auto whole_numbers = [&](const ints& shape) {
    return t.tensor_of<double>(shape,
                               [&](double& item) { item = static_cast<double>(t.between(-9, 9)); });
  };
  both_gradients expected{{x_shape}, {value_shape}};
  both_gradients labels = expected;
  std::iota(labels.x.items.begin(), labels.x.items.end(), 0);
  std::iota(labels.value.items.rbegin(), labels.value.items.rend(),
            -std::ssize(labels.value.items));
  numbers sources;
  if (is_refused([&] { sources = forward(labels.x, labels.value); })) {
    const real_view grad = whole_numbers(x_shape);
    REQUIRE(is_refused([&] { backward(grad); }));
    return;
  }
  const real_view grad = whole_numbers(sources.shape);
  const numbers terms = read(grad);
  for (std::size_t i = 0; i < terms.items.size(); ++i) {
    const double label = sources.items[i];
    (label < 0 ? expected.value : expected.x)
        .items.at(static_cast<std::size_t>(label < 0 ? -label - 1 : label)) += terms.items[i];
  }
  const both_gradients found = backward(grad);
  REQUIRE(found.x.shape == x_shape);
  REQUIRE(found.x.items == expected.x.items);
  REQUIRE(found.value.shape == value_shape);
  REQUIRE(found.value.items == expected.value.items);
}

TEST_CASE("masked_scatter_grad matches the reference") {
  for_all([](trial& t) {
    t.stop_aliasing();
    const ints shape = t.shape();
    const ints x_shape = t.broadcastable(shape);
    const auto mask = t.mask(t.broadcastable(shape));
    const ints v_shape{t.spoil() ? 0 : naive::count(shape), t.between(1, 2)};
    check_gradients(
        t, x_shape, v_shape,
        [&](const auto& x, const auto& v) {
          return naive::masked_scatter(x, read(mask), v, false);
        },
        [&](const auto& grad) {
          return read_both(
              strew::masked_scatter_grad(placed(grad), x_shape, placed(mask), v_shape));
        });
  });
}

TEST_CASE("slice_scatter_grad matches the reference") {
  for_all([](trial& t) {
    const ints shape = t.shape();
    const random_slices s(t, shape);
    const ints v_shape = value_shape(t, [&] { return naive::slices(shape, s.ranges); });
    check_gradients(
        t, shape, v_shape,
        [&](const auto& x, const auto& v) {
          return naive::scatter(x, naive::slices(shape, s.ranges, v_shape), v);
        },
        [&](const auto& grad) {
          return read_both(
              strew::slice_scatter_grad(placed(grad), v_shape, s.axes, s.starts, s.ends, s.steps));
        });
  });
}

TEST_CASE("diagonal_scatter_grad matches the reference") {
  for_all([](trial& t) {
    const ints shape = t.shape(2);
    const random_diagonal d(t, shape);
    const auto region = [&] { return naive::diagonal(shape, d.offset, d.axis1, d.axis2); };
    const ints y_shape = value_shape(t, region);
    check_gradients(
        t, shape, y_shape,
        [&](const auto& x, const auto& y) { return naive::scatter(x, region(), y); },
        [&](const auto& grad) {
          return read_both(
              strew::diagonal_scatter_grad(placed(grad), y_shape, d.offset, d.axis1, d.axis2));
        });
  });
}

TEST_CASE("index_fill_grad matches the reference") {
  for_all([](trial& t) {
    t.stop_aliasing();
    const ints shape = t.shape();
    const random_listing list(t, shape);
    t.negative = strew::negative::wrap;
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      check_gradients(
          t, shape, {},
          [&](const auto& x, const auto& v) {
            return naive::scatter(x, listed(shape, index, list.axis), v);
          },
          [&](const auto& grad) {
            const auto found = strew::index_fill_grad(placed(grad), placed(index), list.axis);
            return both_gradients{read_result(found.x), {{}, {found.value}}};
          });
    });
  });
}

TEST_CASE("the order of a gradient's sum depends on neither layout nor backend") {
  for_all([](trial& t) {
    t.stop_aliasing();
    const ints shape = t.shape();
    // Terms of very different sizes make any other order round differently.
    const auto grad = t.tensor_of<double>(shape, [&](double& item) {
      item = std::ldexp(static_cast<double>(t.between(-999, 999)) / 7,
                        static_cast<int>(t.between(0, 30)));
    });
    const numbers terms = read(grad);
    auto next = terms.items.begin();
    const auto other_layout =
        t.tensor_of<double>(shape, [&](double& item) { item = *next++; }, false);
    ints v_shape = shape;
    for (std::int64_t& extent : v_shape) {
      extent = t.one_in(2) ? 1 : extent;
    }
    const auto sums = [&](const real_view& given) {
      return read_result(strew::slice_scatter_grad(placed(given), v_shape, {}, {}, {}, {}).value)
          .items;
    };
    const reals first = sums(grad);
    const scalar_backend_scope scalar;
    REQUIRE(sums(other_layout) == first);
  });
}

} // namespace
} // namespace testing
