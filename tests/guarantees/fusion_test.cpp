// An expression that is evaluated during the write must give what one that is stored first does.

#include "support/allocations.hpp"
#include "support/regions.hpp"

namespace testing {
namespace {

/// `combine` of the two, broadcast together.
template <class R>
naive::tensor<R> elementwise(const strew::tensor_view<float>& left,
                             const strew::tensor_view<float>& right, auto combine) {
  const naive::tensor<float> a = read(left);
  const naive::tensor<float> b = read(right);
  naive::tensor<R> result{naive::common_shape(a.shape, b.shape)};
  naive::for_each_index(result.shape, [&](const ints& index) {
    result[index] = static_cast<R>(combine(a[index], b[index]));
  });
  return result;
}

/// Leaves may lie in `x`, or be it. They are read at the end, as carving one may change another.
struct leaves {
  leaves(trial& t, const strew::tensor_view<float>& x, const ints& shape) {
    t.uses_scratch = t.has_expressions = true;
    t.stop_spoiling();
    left = shape == shape_of(x) && t.one_in(2) ? x : t.tensor<float>(shape);
    right = t.tensor<float>(t.broadcastable(shape));
  }

  strew::tensor_view<float> left;
  strew::tensor_view<float> right;
};

ints long_shape(trial& t) {
  return t.one_in(4) ? ints{t.between(1, 5), t.between(200, 3000)} : t.shape(1);
}

TEST_CASE("a mask and a value that are expressions match the reference") {
  for_all(
      [](trial& t) {
        using T = float;
        const ints shape = long_shape(t);
        const auto x = t.x<T>(shape);
        const leaves given(t, x, shape);
        const auto a = strew::as_xtensor(given.left);
        const auto b = strew::as_xtensor(given.right);
        const auto mask = a < b;
        const auto value = a * 0.3 - b; // doubles, which convert
        const auto reference = [&] {
          naive::tensor<T> result = read(x);
          const auto on = elementwise<std::uint8_t>(given.left, given.right, std::less());
          const auto values = elementwise<T>(given.left, given.right, [](float l, float r) {
            const volatile double product = l * 0.3;
            return product - r;
          });
          naive::for_each_index(shape, [&](const ints& index) {
            result[index] = on[index] != 0 ? values[index] : result[index];
          });
          return result;
        };
        t.check<T>(x, reference, STREW_TEST_FORMS(masked_fill, mask, value));
      },
      2);
}

TEST_CASE("a slice or a list of rows takes an expression as the reference does") {
  for_all(
      [](trial& t) {
        using T = float;
        const ints shape = long_shape(t);
        const auto x = t.x<T>(shape);
        const leaves given(t, x, shape);
        const auto value = strew::as_xtensor(given.left) * strew::as_xtensor(given.right);
        const auto products = [&] {
          return elementwise<T>(given.left, given.right, std::multiplies());
        };
        if (t.one_in(2)) {
          t.check<T>(x, products, STREW_TEST_FORMS(slice_scatter, value, strew::slice_spec{}));
          return;
        }
        const std::int64_t axis = t.between(0, std::ssize(shape) - 1);
        const std::int64_t length = length_of(shape, axis);
        t.stop_aliasing();
        const auto index = t.indices<std::int64_t>({length}, length);
        t.check<T>(
            x,
            [&] {
              return naive::scatter_reduce<T>(read(x), listed(shape, index, axis), products(),
                                              {strew::reduction::add});
            },
            STREW_TEST_FORMS(index_add, index, axis, value));
      },
      2);
}

TEST_CASE("an expression needs no temporary, unless it could fail or read what is written") {
  xt::xarray<int> x = xt::ones<int>({4, 5000});
  const xt::xarray<int> y = 3 * x;
  const auto allocations_for = [&](const auto& value) {
    return count_allocations([&] { strew::slice_scatter_(x, value, {.axis = 0}); });
  };
  CHECK(allocations_for(x * y) == 0);
  CHECK(allocations_for(x / y) == 1);
  CHECK(allocations_for(x + xt::view(x, 0)) == 1);
  CHECK(x == 2 * xt::ones<int>({4, 5000}));
  CHECK(count_allocations([&] { strew::masked_fill_(x, x < y, 7); }) == 0);
  CHECK(count_allocations([&] { strew::index_add_(x, {3, 3, 0, 1}, 0, y * y); }) == 0);
  CHECK(reals{1.0 * x(0, 4999), 1.0 * x(2, 0), 1.0 * x(3, 2500)} == reals{16, 7, 25});
}

} // namespace
} // namespace testing
