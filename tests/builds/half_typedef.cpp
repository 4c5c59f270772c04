// A program that holds its halves in uint16_t. The trait is global, so it has a program of its own.

#include <vector>

#include <strew/base.hpp>

template <>
struct strew::element_traits<std::uint16_t> {
  static constexpr auto format = strew::float16_format::binary16;
};

int main() {
  std::vector<std::uint16_t> x(4);
  strew::bernoulli_(x, 1);
  strew::index_fill_(x, {0}, 0, -INFINITY);
  strew::index_fill_(x, std::vector<std::uint16_t>{1}, 0, -2);
  strew::index_add_(x, {2, 2}, 0, 0.25);
  return x == std::vector<std::uint16_t>{0xFC00, 0xC000, 0x3E00, 0x3C00} ? 0 : 1;
}
