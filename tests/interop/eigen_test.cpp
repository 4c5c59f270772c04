#include <strew/interop/eigen.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <doctest/doctest.h>
#include <strew/strew.hpp>
#include <unsupported/Eigen/CXX11/Tensor>

namespace {

using row_major = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using any_stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
using numbers = std::vector<float>;

template <class E>
E numbered(E e) {
  std::iota(e.data(), e.data() + e.size(), 0.0F);
  return e;
}

template <class T>
numbers vector_elements(const strew::tensor_view<T>& view) {
  REQUIRE(view.rank() == 1);
  numbers result;
  for (int i = 0; i < view.size(); ++i) {
    result.push_back(view(i));
  }
  return result;
}

template <class E>
bool borrows_as_vector(const E& e) {
  numbers expected;
  for (Eigen::Index i = 0; i < e.size(); ++i) {
    expected.push_back(e(i));
  }
  return vector_elements(strew::borrow(e)) == expected;
}

template <class E>
bool borrows_as_matrix(const E& e) {
  const auto view = strew::borrow(e);
  bool same = view.rank() == 2 && view.shape()[0] == e.rows() && view.shape()[1] == e.cols();
  for (Eigen::Index k = 0; same && k < e.size(); ++k) {
    same = view(k / e.cols(), k % e.cols()) == e(k / e.cols(), k % e.cols());
  }
  return same;
}

template <class E>
bool borrows_as_2_3_4(const E& e) {
  const auto view = strew::borrow(e);
  bool same = std::ranges::equal(view.shape(), std::array{2, 3, 4});
  for (int k = 0; same && k < 24; ++k) {
    same = &view(k / 12, k / 4 % 3, k % 4) == &e(k / 12, k / 4 % 3, k % 4);
  }
  return same;
}

template <class E>
constexpr bool writable(E&& e) {
  return !std::is_const_v<typename decltype(strew::borrow(std::forward<E>(e)))::element_type>;
}

template <class E>
constexpr bool is_view = strew::tensor_traits<E>::is_view;

} // namespace

TEST_CASE_TEMPLATE("eigen: matrices and their parts", M, Eigen::MatrixXf, row_major) {
  M m = numbered(M(4, 5));
  CHECK(borrows_as_matrix(m));
  CHECK(borrows_as_matrix(m.array()));
  CHECK(borrows_as_matrix(m.transpose()));
  CHECK(borrows_as_matrix(m.block(1, 2, 3, 2)));
  CHECK(borrows_as_matrix(m.block(1, 2, 1, 3)));
  CHECK(borrows_as_matrix(m.transpose().block(1, 2, 3, 2)));
  CHECK(borrows_as_matrix(Eigen::Ref<M>(m.block(1, 1, 2, 3))));
  CHECK(borrows_as_vector(m.row(2)));
  CHECK(borrows_as_vector(m.col(3)));
  CHECK(borrows_as_vector(m.row(1).segment(1, 3)));
  CHECK(borrows_as_vector(m.diagonal()));
  CHECK(borrows_as_vector(m.diagonal(-1)));
  CHECK(borrows_as_vector(m.transpose().diagonal(2)));
}

TEST_CASE("eigen: fixed sizes, arrays and empty matrices") {
  CHECK(borrows_as_matrix(numbered(Eigen::Array<float, 2, 3>())));
  CHECK(borrows_as_vector(numbered(Eigen::Vector3f())));
  CHECK(borrows_as_vector(numbered(Eigen::RowVectorXf(4))));
  Eigen::MatrixXf empty(0, 3);
  CHECK(borrows_as_matrix(empty));
  CHECK(borrows_as_vector(empty.diagonal()));
}

TEST_CASE("eigen: maps with strides") {
  numbers memory = numbered(numbers(40));
  Eigen::Map<Eigen::MatrixXf, 0, any_stride> map(memory.data(), 3, 3, any_stride(10, 2));
  CHECK(borrows_as_matrix(map));
  CHECK(vector_elements(strew::borrow(map.diagonal())) == numbers{0, 12, 24});
  CHECK(vector_elements(strew::borrow(map.diagonal(1).transpose().array())) == numbers{10, 22});
  const Eigen::Map<Eigen::VectorXf, 0, Eigen::InnerStride<>> backwards(&memory[9], 3,
                                                                       Eigen::InnerStride<>(-4));
  CHECK(vector_elements(strew::borrow(backwards)) == numbers{9, 5, 1});
}

TEST_CASE("eigen: tensors in both storage orders") {
  Eigen::Tensor<float, 3> by_column(2, 3, 4);
  Eigen::Tensor<float, 3, Eigen::RowMajor> by_row(2, 3, 4);
  CHECK(borrows_as_2_3_4(by_column));
  CHECK(borrows_as_2_3_4(by_row));
  CHECK(borrows_as_2_3_4(Eigen::TensorFixedSize<float, Eigen::Sizes<2, 3, 4>>()));
  CHECK(borrows_as_2_3_4(Eigen::TensorFixedSize<float, Eigen::Sizes<2, 3, 4>, Eigen::RowMajor>()));
  CHECK(borrows_as_2_3_4(Eigen::TensorMap<decltype(by_column)>(by_row.data(), 2, 3, 4)));
  CHECK(borrows_as_2_3_4(Eigen::TensorMap<const decltype(by_row)>(by_row.data(), 2, 3, 4)));
  Eigen::Tensor<float, 0> scalar;
  CHECK(&strew::borrow(scalar)() == &scalar());
}

TEST_CASE("eigen: what is read-only gives a const view") {
  Eigen::MatrixXf m(2, 2);
  const Eigen::MatrixXf& constant = m;
  CHECK(writable(m));
  CHECK(writable(m.row(0).head(1)));
  CHECK(writable(m.transpose().diagonal()));
  CHECK(writable(Eigen::TensorMap<Eigen::Tensor<float, 1>>(m.data(), 4)));
  CHECK_FALSE(writable(constant));
  CHECK_FALSE(writable(constant.block(0, 0, 1, 1)));
  CHECK_FALSE(writable(constant.diagonal()));
  CHECK_FALSE(writable(Eigen::Map<const Eigen::MatrixXf>(m.data(), 2, 2)));
  CHECK_FALSE(writable(Eigen::TensorMap<const Eigen::Tensor<float, 1>>(m.data(), 4)));
  CHECK_FALSE(writable(Eigen::TensorMap<Eigen::Tensor<const float, 1>>(m.data(), 4)));
}

static_assert(is_view<Eigen::Ref<Eigen::MatrixXf>> && !is_view<Eigen::Ref<const Eigen::MatrixXf>>);
static_assert(!is_view<Eigen::MatrixXf> && !is_view<Eigen::Array3f>);
static_assert(!is_view<Eigen::Tensor<float, 1>>);
static_assert(!is_view<Eigen::TensorFixedSize<float, Eigen::Sizes<2>>>);

TEST_CASE("eigen: an op writes to a temporary block in row-major order") {
  Eigen::Matrix3f m = Eigen::Matrix3f::Zero();
  const Eigen::Array<bool, 2, 2> mask{{true, true}, {false, true}};
  const Eigen::Matrix2f value{{1, 2}, {3, 4}};
  strew::masked_scatter_(m.bottomRightCorner(2, 2), mask, value);
  CHECK((m == Eigen::Matrix3f{{0, 0, 0}, {0, 1, 2}, {0, 0, 3}}));
}

TEST_CASE_TEMPLATE("eigen: 16-bit floats are sampled and summed", T, Eigen::half, Eigen::bfloat16) {
  numbers wide(100);
  std::vector<T> narrow(100);
  strew::normal_(wide, 1.0, 3.0, strew::generator{7});
  strew::normal_(narrow, 1.0, 3.0, strew::generator{7});
  for (std::size_t i = 0; i < wide.size(); ++i) {
    CHECK(static_cast<float>(narrow[i]) == static_cast<float>(T(wide[i])));
  }

  // Summed in 16 bits, the total would stop growing at 2048 or before.
  std::vector<T> total{T(0.0F)};
  strew::index_add_(total, std::vector<int>(4096, 0), 0, std::vector<T>(4096, T(1.0F)));
  CHECK(static_cast<float>(total[0]) == 4096);
}
