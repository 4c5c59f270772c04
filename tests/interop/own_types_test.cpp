#include <bit>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>
#include <strew/strew.hpp>

namespace {

/// Stored bottom row first, with one element of padding after each row.
struct bitmap {
  int height;
  int width;
  std::vector<int> pixels;
};

struct column {
  bitmap* of;
  int index;
};

struct brain_float {
  std::uint16_t bits;
};

std::vector<float> normal_floats() {
  std::vector<float> values(100);
  strew::normal_(values, 1.0, 3.0, strew::generator{7});
  return values;
}

} // namespace

template <>
struct strew::tensor_traits<bitmap> {
  static auto borrow(auto& x) {
    const int pitch = x.width + 1;
    return strew::borrow(x.pixels.data() + (x.height - 1) * pitch, {x.height, x.width},
                         {-pitch, 1});
  }
};

template <>
struct strew::tensor_traits<column> {
  static constexpr bool is_view = true;
  static auto borrow(const column& x) {
    return strew::borrow(&strew::borrow(*x.of)(0, x.index), {x.of->height}, {-x.of->width - 1});
  }
};

template <>
struct strew::element_traits<brain_float> {
  static constexpr auto format = strew::float16_format::bfloat16;
};

TEST_CASE("own types: a container is a destination and an input") {
  bitmap target{2, 2, {0, 0, -1, 0, 0, -1}};
  const bitmap source{2, 2, {3, 4, -1, 1, 2, -1}};
  const std::vector<std::uint8_t> mask{1, 0};
  const auto copy = strew::masked_scatter(source, mask, std::vector{8, 9});
  CHECK(std::vector(copy.begin(), copy.end()) == std::vector{8, 2, 9, 4});
  strew::masked_scatter_(target, mask, source);
  CHECK(target.pixels == std::vector{2, 0, -1, 1, 0, -1});
}

TEST_CASE("own types: a temporary view is a destination") {
  bitmap target{2, 2, {0, 0, -1, 0, 0, -1}};
  strew::masked_scatter_(column{&target, 1}, std::vector<std::uint8_t>{1, 1}, std::vector{5, 6});
  CHECK(target.pixels == std::vector{0, 6, -1, 0, 5, -1});
}

TEST_CASE("own types: a declared bfloat16 is sampled") {
  const std::vector<float> wide = normal_floats();
  std::vector<brain_float> narrow(wide.size());
  strew::normal_(narrow, 1.0, 3.0, strew::generator{7});
  for (std::size_t i = 0; i < wide.size(); ++i) {
    // None of these samples is a tie, so rounding half up is rounding to nearest.
    CHECK(narrow[i].bits == (std::bit_cast<std::uint32_t>(wide[i]) + 0x8000U) >> 16);
  }
}

#ifdef __FLT16_MAX__
TEST_CASE("own types: _Float16 is sampled as the compiler rounds it") {
  const std::vector<float> wide = normal_floats();
  std::vector<_Float16> narrow(wide.size());
  strew::normal_(narrow, 1.0, 3.0, strew::generator{7});
  for (std::size_t i = 0; i < wide.size(); ++i) {
    CHECK(static_cast<float>(narrow[i]) == static_cast<float>(static_cast<_Float16>(wide[i])));
  }
}
#endif
