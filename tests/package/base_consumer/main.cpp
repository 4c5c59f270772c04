// Writes one matrix as a pointer, an Eigen map, an mdspan and a DLPack tensor.

#include <array>
#include <experimental/mdspan>

#include <strew/base.hpp>
#include <strew/interop/dlpack.hpp>
#include <strew/interop/eigen.hpp>
#include <strew/interop/mdspan.hpp>

int main() {
  std::array<float, 4> x{};
  std::array<float, 4> flipped{};
  std::array<std::int64_t, 2> shape{2, 2};
  const DLTensor exported{x.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape.data(), nullptr, 0};
  const std::experimental::mdspan<float, std::experimental::dextents<int, 2>> span(x.data(), 2, 2);

  strew::bernoulli_(strew::borrow(x.data(), {2, 2}), 1, strew::generator{1});
  strew::diagonal_scatter_(Eigen::Map<Eigen::Matrix2f>(x.data()), 2, 1);
  strew::index_add_(span, {1}, 1, 3);
  strew::index_select(strew::into(strew::borrow(flipped.data(), shape)),
                      strew::borrow<const float>(exported), std::array{1, 0});
  return flipped == std::array<float, 4>{2, 4, 1, 4} ? 0 : 1;
}
