#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("index_add rounds a 16-bit sum once") {
  const std::vector<std::int32_t> zeros(600, 0);
  const auto ones = make<bfloat16>({600, 2}, reals(1200, 1));
  CHECK(values(strew::index_add(make<bfloat16>({1, 2}), zeros, 0, ones)) == reals{600, 600});
  CHECK(values(strew::index_add(make<half>({1}, {2048}), zeros, 0, 1)) == reals{2648});
}

TEST_CASE("index_add wraps integers, ors bools and adds complex numbers") {
  CHECK(values(strew::index_add(std::vector{INT32_MAX}, {0}, 0, 1)) == reals{INT32_MIN});
  CHECK(values(strew::index_add(make<bool>({2}), {0, 0}, 0, true)) == reals{1, 0});
  const std::complex<float> z{1, 2};
  CHECK(strew::index_add(std::vector{z}, {0, 0}, 0, z)(0) == std::complex<float>{3, 6});
}

template <class T, class Sum>
void check_index_add(trial& t) {
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  const random_listing list(t, shape);
  const auto value = t.tensor<T>(listed_value_shape(t, shape, list));
  if (!std::is_integral_v<T>) {
    t.stop_aliasing(); // an index read as a float may be a NaN, whose payload a sum need not keep
  }
  t.with_indices(list.count, list.length, [&](const auto& index) {
    t.uses_scratch = sizeof(T) == 2;
    t.check<T>(
        x,
        [&] {
          return naive::scatter_add<Sum>(read(x), listed(shape, index, list.axis), read(value));
        },
        STREW_TEST_FORMS(index_add, index, list.axis, value));
  });
}

TEST_CASE("index_add matches the reference") {
  for_all([](trial& t) {
    switch (t.between(0, 3)) {
    case 0: return check_index_add<std::uint8_t, std::uint8_t>(t);
    case 1: return check_index_add<bfloat16, float>(t);
    case 2: return check_index_add<float, float>(t);
    default: return check_index_add<double, double>(t);
    }
  });
}

} // namespace
} // namespace testing
