#include "support/regions.hpp"

namespace testing {
namespace {

using real_view = strew::tensor_view<double>;
using forward_op = std::function<xt::xarray<double>(const real_view& x, const real_view& value)>;

/// Whole numbers, so that every sum is exact.
real_view whole_numbers(trial& t, const ints& shape) {
  return t.tensor_of<double>(shape,
                             [&](double& item) { item = static_cast<double>(t.between(-9, 9)); });
}

/// Checks gradients by finite differences of the loss sum(grad * op(x, value)), at up to 12
/// elements of each input. The ops are linear, so a step of 1 is exact. If the op is refused, so
/// must its gradient be.
void check_gradients(trial& t, const ints& x_shape, const ints& value_shape, const forward_op& op,
                     const std::function<strew::gradients<double>(const real_view&)>& backward) {
  const real_view x = whole_numbers(t, x_shape);
  auto value = make<double>(value_shape);
  auto dense_x = make<double>(x_shape, values(x));
  ints shape;
  if (is_refused([&] { shape = shape_of(op(x, strew::borrow(value))); })) {
    REQUIRE(is_refused([&] { backward(x); }));
    return;
  }
  const real_view grad = whole_numbers(t, shape);
  const reals weights = values(grad);
  const auto loss = [&] {
    return std::inner_product(weights.begin(), weights.end(),
                              op(strew::borrow(dense_x), strew::borrow(value)).data(), 0.0);
  };
  const strew::gradients<double> found = backward(grad);
  const double before = loss();
  for (const auto& [input, slope] :
       {std::pair(&dense_x, &found.x), std::pair(&value, &found.value)}) {
    REQUIRE(shape_of(*slope) == shape_of(*input));
    const auto size = static_cast<std::int64_t>(input->size());
    for (std::int64_t probe = 0; probe < std::min<std::int64_t>(size, 12); ++probe) {
      const std::int64_t i = size <= 12 ? probe : t.between(0, size - 1);
      input->data()[i] += 1;
      REQUIRE(slope->data()[i] == loss() - before);
      input->data()[i] -= 1;
    }
  }
}

TEST_CASE("masked_scatter_grad matches finite differences") {
  for_all([](trial& t) {
    t.stop_aliasing();
    const ints shape = t.shape();
    const ints x_shape = t.broadcastable(shape);
    const auto mask = t.mask(t.broadcastable(shape));
    const ints v_shape{t.spoil() ? 0 : naive::count(shape), t.between(1, 2)};
    check_gradients(
        t, x_shape, v_shape,
        [&](const auto& x, const auto& v) { return strew::masked_scatter(x, mask, v); },
        [&](const auto& grad) { return strew::masked_scatter_grad(grad, x_shape, mask, v_shape); });
  });
}

TEST_CASE("slice_scatter_grad matches finite differences") {
  for_all([](trial& t) {
    const ints shape = t.shape();
    const random_slices s(t, shape);
    const ints v_shape = value_shape(t, [&] { return naive::slices(shape, s.ranges); });
    check_gradients(
        t, shape, v_shape,
        [&](const auto& x, const auto& v) {
          return strew::slice_scatter(x, v, s.axes, s.starts, s.ends, s.steps);
        },
        [&](const auto& grad) {
          return strew::slice_scatter_grad(grad, v_shape, s.axes, s.starts, s.ends, s.steps);
        });
  });
}

TEST_CASE("diagonal_scatter_grad matches finite differences") {
  for_all([](trial& t) {
    const ints shape = t.shape(2);
    const random_diagonal d(t, shape);
    const ints y_shape =
        value_shape(t, [&] { return naive::diagonal(shape, d.offset, d.axis1, d.axis2); });
    check_gradients(
        t, shape, y_shape,
        [&](const auto& x, const auto& y) {
          return strew::diagonal_scatter(x, y, d.offset, d.axis1, d.axis2);
        },
        [&](const auto& grad) {
          return strew::diagonal_scatter_grad(grad, y_shape, d.offset, d.axis1, d.axis2);
        });
  });
}

TEST_CASE("index_fill_grad matches finite differences") {
  for_all([](trial& t) {
    t.stop_aliasing();
    const ints shape = t.shape();
    const random_listing list(t, shape);
    t.with_indices(list.count, list.length, [&](const auto& index) {
      check_gradients(
          t, shape, {},
          [&](const auto& x, const auto& v) { return strew::index_fill(x, index, list.axis, v); },
          [&](const auto& grad) {
            const auto found = strew::index_fill_grad(grad, index, list.axis);
            return strew::gradients<double>{found.x, make<double>({}, {found.value})};
          });
    });
  });
}

TEST_CASE("index_fill_grad counts duplicates once") {
  const auto found = strew::index_fill_grad(make({4}, {1, 2, 4, 8}), {3, -1}, 0);
  CHECK(values(found.x) == reals{1, 2, 4, 0});
  CHECK(found.value == 8);
}

TEST_CASE("a gradient of the wrong shape is refused") {
  CHECK_THROWS_WITH_AS(strew::masked_scatter_grad(make({3}), {2}, bytes{1, 0}, {1}),
                       "masked_scatter_grad: grad has shape (3), but the result has shape (2)",
                       std::invalid_argument);
}

TEST_CASE("16-bit gradients are summed in float") {
  CHECK(values(strew::slice_scatter_grad(make<bfloat16>({600}, reals(600, 1)), {}, {.axis = 0})
                   .value) == reals{600});
}

TEST_CASE("the order of a gradient's sum depends on neither layout nor backend") {
  for_all([](trial& t) {
    const ints shape = t.shape();
    // Terms of very different sizes make any other order round differently.
    const auto grad = t.tensor_of<double>(shape, [&](double& item) {
      item = std::ldexp(static_cast<double>(t.between(-999, 999)) / 7,
                        static_cast<int>(t.between(0, 30)));
    });
    ints v_shape = shape;
    for (std::int64_t& extent : v_shape) {
      extent = t.one_in(2) ? 1 : extent;
    }
    const reals strided = values(strew::slice_scatter_grad(grad, v_shape, {}, {}, {}, {}).value);
    const scalar_backend_scope scalar;
    REQUIRE(
        values(strew::slice_scatter_grad(make<double>(shape, values(grad)), v_shape, {}, {}, {}, {})
                   .value) == strided);
  });
}

} // namespace
} // namespace testing
