#include <array>

#include <strew/base.hpp>

/// Fills one pixel, a type that strew::compiled has no kernel for.
bool fill_pixel(int index) {
  using pixel = std::array<std::uint8_t, 3>;
  std::array<pixel, 2> image{};
  strew::index_fill_(image, {index}, 0, pixel{1, 2, 3});
  return image[1][2] == 3;
}

float first_default_sample() {
  std::array<float, 1> x{};
  return strew::normal_(x)(0);
}
