#include <tuple>

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("a result of indices must hold the greatest that the shapes allow") {
  std::vector<float> weights(256);
  weights.back() = 1;
  std::array<std::uint8_t, 1> drawn{};
  strew::generator gen{1};
  strew::multinomial(strew::into(drawn), weights, 1, true, gen);
  CHECK(drawn[0] == 255);
  strew::torch_generator replayed{1};
  drawn[0] = 0;
  strew::multinomial(strew::into(drawn), weights, 1, true, replayed);
  CHECK(drawn[0] == 255);
  weights.push_back(0);
  CHECK(message_of<std::invalid_argument>(
            [&] { strew::multinomial(strew::into(drawn), weights, 1, true, gen); }) ==
        "multinomial: the element type of out holds indices up to 255, but an axis has length 257");
  CHECK(gen.position() == 1);
  CHECK_THROWS_AS(strew::nonzero(strew::into(strew::unsqueeze(drawn, 0)), weights),
                  std::invalid_argument);
}

TEST_CASE("argtopk takes the earlier of equals, and a NaN as the greatest") {
  const std::vector<half> x{half(0.0F), half(NAN), half(-0.0F), half(INFINITY), half(-1.0F)};
  CHECK(values(strew::argtopk(x, 5)) == reals{1, 3, 0, 2, 4});
  CHECK(values(strew::argtopk(x, 5, 0, strew::smallest)) == reals{4, 0, 2, 3, 1});
  CHECK(values(strew::argtopk(std::array{false, true, true}, 2)) == reals{1, 2});
  CHECK(values(strew::argtopk(std::vector<std::uint64_t>{1, UINT64_MAX}, 1)) == reals{1});
  CHECK(values(strew::argtopk(-make<int>({2, 2}, {4, 1, 3, 2}), 1, 0)) == reals{1, 0});
  CHECK(message_of<std::invalid_argument>([&] { std::ignore = strew::argtopk(x, -1); }) ==
        "argtopk: k is -1, but axis -1 has length 5");
}

TEST_CASE("per_row names a wrong count or rank") {
  std::vector<strew::generator> gens(2);
  const std::vector before = gens;
  const auto rows = strew::per_row(gens);
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = strew::normal(0, 1, {3, 2}, rows);
        }) == "normal: per_row has 2 generators, but the shape (3, 2) has 3 rows");
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = strew::multinomial(std::vector{1.0, 1.0}, 2, true, rows);
        }) == "multinomial: per_row needs weights of rank 2 or more, but the shape is (2)");
  CHECK_THROWS_AS(strew::randint(0, 9, {}, rows), std::invalid_argument);
  CHECK_THROWS_AS(strew::multinomial(make({2, 1}, {1, 0}), 1, true, rows), std::invalid_argument);
  CHECK((gens == before));
}

} // namespace
} // namespace testing
