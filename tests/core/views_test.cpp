#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("view functions address the elements that NumPy's do") {
  auto x = make({2, 3}, {0, 1, 2, 3, 4, 5});
  CHECK(values(strew::slice(x, {.axis = -1, .start = 2, .step = -2})) == reals{2, 0, 5, 3});
  CHECK(values(strew::select(x, 1, -1)) == reals{2, 5});
  CHECK(values(strew::diagonal(x, 1)) == reals{1, 5});
  CHECK(values(strew::diagonal(x, 1, 1, 0)) == reals{3});
  CHECK(values(strew::permute(x, {-1, 0})) == reals{0, 3, 1, 4, 2, 5});
  CHECK(shape_of(strew::unsqueeze(x, -1)) == ints{2, 3, 1});
  CHECK(shape_of(strew::unsqueeze(x, 1)) == ints{2, 1, 3});
  CHECK(values(strew::unsqueeze(x, 0)) == values(x));
  CHECK(values(strew::broadcast_to(strew::select(x, 1, 0), {2, 2})) == reals{0, 3, 0, 3});
  CHECK(&strew::diagonal(x)(1) == &x(1, 1));
}

/// Whether some strides give `shape` the elements at these addresses.
bool has_strides(const ints& shape, const reals& places) {
  bool fits = true;
  naive::for_each_index(shape, [&](const ints& index) {
    double place = places[0];
    for (std::size_t a = 0; a < shape.size(); ++a) {
      ints unit(shape.size());
      unit[a] = 1;
      place += static_cast<double>(index[a]) * (places[naive::place(shape, unit)] - places[0]);
    }
    fits = fits && place == places[naive::place(shape, index)];
  });
  return fits;
}

TEST_CASE("reshape keeps the row-major order, and refuses just what would need a copy") {
  reals memory(400);
  std::iota(memory.begin(), memory.end(), 0);
  for (const ints& strides : {ints{12, 9, 4, 1},
                              {24, 0, 8, 2},
                              {13, 1, 4, 1},
                              {15, 1, 5, 1},
                              {1, 1, 2, 6},
                              {-12, 1, -4, -1},
                              {0, 0, 0, 1}}) {
    const auto x = strew::borrow(&memory[200], {2, 1, 3, 4}, strides);
    for (const ints& shape :
         {ints{24}, {6, 4}, {2, 12}, {4, 6}, {3, 8}, {2, 3, 1, 2, 2}, {1, 2, 6, 2, 1}, {3, 2, 4}}) {
      if (has_strides(shape, values(x))) {
        CHECK(shape_of(strew::reshape(x, shape)) == shape);
        CHECK(values(strew::reshape(x, shape)) == values(x));
      } else {
        CHECK_THROWS_WITH_AS(strew::reshape(x, shape), doctest::Contains("copy it first"),
                             std::invalid_argument);
      }
    }
  }
}

TEST_CASE("reshape works out one extent") {
  auto x = make({2, 3});
  CHECK(shape_of(strew::reshape(x, {-1, 1, 2})) == ints{3, 1, 2});
  CHECK(shape_of(strew::reshape(strew::slice(x, {.stop = 0}), {5, -1})) == ints{5, 0});
  CHECK_THROWS_WITH_AS(strew::reshape(x, {-1, 4}),
                       "reshape: shape (-1, 4) does not hold the 6 elements of shape (2, 3)",
                       std::invalid_argument);
  for (const ints& shape : {ints{-1, -1}, {0, -1}, {-2, -3}, {}}) {
    CHECK_THROWS_AS(strew::reshape(x, shape), std::invalid_argument);
  }
}

TEST_CASE("view functions refuse bad axes") {
  auto x = make({2, 3});
  CHECK_THROWS_WITH_AS(strew::slice(x, {.axis = 2}), "slice: axis 2 is out of range for rank 2",
                       std::out_of_range);
  CHECK_THROWS_AS(strew::select(x, 0, 2), std::out_of_range);
  CHECK_THROWS_AS(strew::diagonal(x, 0, 1, -1), std::invalid_argument);
  CHECK_THROWS_AS(strew::permute(x, {0}), std::invalid_argument);
  CHECK_THROWS_AS(strew::permute(x, {1, 1}), std::invalid_argument);
  CHECK_THROWS_AS(strew::unsqueeze(x, 3), std::out_of_range);
  CHECK_THROWS_AS(strew::unsqueeze(strew::borrow(x.data(), ints(16, 1)), 0), std::length_error);
  CHECK_THROWS_AS(strew::broadcast_to(x, {3}), std::invalid_argument);
}

} // namespace
} // namespace testing
