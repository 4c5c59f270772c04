#include <strew/interop/eigen.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>
#include <strew/strew.hpp>
#include <unsupported/Eigen/CXX11/Tensor>

#include "listing.hpp"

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

// Element (i, j) holds 6 i + j in both storage orders.
TEST_CASE_TEMPLATE("eigen: indexed views, and views of them", M, Eigen::MatrixXf, row_major) {
  using Eigen::seq;
  M m(6, 6);
  m << numbered(row_major(6, 6));
  const auto holds = [](const auto& e) { return contents(strew::borrow(e)); };
  CHECK(holds(m(1, seq(0, 4, 2))) == listing{{3}, {6, 8, 10}});
  CHECK(holds(m(seq(5, 0, -2), 1)) == listing{{3}, {31, 19, 7}});
  CHECK(holds(m.col(2)(seq(1, 5, 3))) == listing{{2}, {8, 26}});
  CHECK(holds(m(seq(1, 2), Eigen::seqN(1, 2, Eigen::fix<3>))) == listing{{2, 2}, {7, 10, 13, 16}});
  const auto grid = [&](int last_row) { return m(seq(0, last_row, 2), seq(1, 5, 2)); };
  CHECK(holds(grid(2)) == listing{{2, 3}, {1, 3, 5, 13, 15, 17}});
  CHECK(holds(grid(0)) == listing{{1, 3}, {1, 3, 5}});
  CHECK(holds(grid(-2)) == listing{{0, 3}, {}});
  CHECK(holds(grid(2).transpose()) == listing{{3, 2}, {1, 13, 3, 15, 5, 17}});
  CHECK(holds(grid(4).diagonal()) == listing{{3}, {1, 15, 29}});
  CHECK(holds(grid(4).diagonal(-1).array()) == listing{{2}, {13, 27}});
  CHECK(holds(grid(4)(seq(2, 0, -2), 1)) == listing{{2}, {27, 3}});
#if EIGEN_VERSION_AT_LEAST(3, 4, 90) // before that, Eigen cannot make these blocks
  CHECK(holds(grid(4).row(1)) == listing{{3}, {13, 15, 17}});
  CHECK(holds(grid(4).diagonal().tail(2)) == listing{{2}, {15, 29}});
  CHECK(holds(m(1, seq(0, 4, 2)).tail(2)) == listing{{2}, {8, 10}});
#endif
}

TEST_CASE("eigen: ops write through indexed views") {
  using Eigen::seq;
  Eigen::MatrixXf m = Eigen::MatrixXf::Zero(6, 6);
  Eigen::MatrixXf expected = m;
  strew::slice_scatter_(m(1, seq(0, 4, 2)), 1, {.axis = 0});
  strew::slice_scatter_(m(seq(0, 4, 2), seq(0, 4, 2)).diagonal(), 2, {.axis = 0});
  expected(1, 0) = expected(1, 2) = expected(1, 4) = 1;
  expected(0, 0) = expected(2, 2) = expected(4, 4) = 2;
  CHECK((m == expected));
  CHECK_FALSE(writable(std::as_const(m)(1, seq(0, 4, 2))));
}

TEST_CASE("eigen: views of a diagonal, and reshaped views") {
  numbers memory = numbered(numbers(40));
  const auto holds = [](const auto& e) { return contents(strew::borrow(e)); };
  Eigen::Map<Eigen::MatrixXf, 0, any_stride> map(memory.data(), 3, 3, any_stride(10, 2));
  CHECK(holds(map.diagonal().tail(2)) == listing{{2}, {12, 24}});
  Eigen::Map<Eigen::VectorXf, 0, Eigen::InnerStride<3>> thirds(memory.data(), 4);
  CHECK(holds(thirds.reshaped(2, 2)) == listing{{2, 2}, {0, 6, 3, 9}});
  CHECK(holds(thirds.reshaped(2, 2).col(1)) == listing{{2}, {6, 9}});
  CHECK(holds(thirds.reshaped(Eigen::fix<1>, 4)) == listing{{4}, {0, 3, 6, 9}});
  Eigen::Map<row_major> rows(memory.data(), 2, 3);
  CHECK(holds(rows.reshaped<Eigen::RowMajor>(3, 2)) == listing{{3, 2}, {0, 1, 2, 3, 4, 5}});
  CHECK(holds(rows.reshaped<Eigen::RowMajor>()) == listing{{6}, {0, 1, 2, 3, 4, 5}});
}

TEST_CASE("eigen: a block keeps its elements when its matrix is swapped") {
  Eigen::MatrixXf m = numbered(Eigen::MatrixXf(2, 2));
  Eigen::MatrixXf other = Eigen::MatrixXf::Zero(2, 2);
  auto column = m.col(1);
  m.swap(other);
  CHECK(contents(strew::borrow(column)) == listing{{2}, {2, 3}});
}

TEST_CASE("eigen: the parts of complex numbers") {
  std::vector<std::complex<float>> memory{{0, 1}, {2, 3}, {4, 5}, {6, 7}, {8, 9}, {10, 11}};
  const auto holds = [](const auto& e) { return contents(strew::borrow(e)); };
  Eigen::Map<Eigen::MatrixXcf> z(memory.data(), 2, 3);
  CHECK(holds(z.real()) == listing{{2, 3}, {0, 4, 8, 2, 6, 10}});
  CHECK(holds(z.imag().row(1)) == listing{{3}, {3, 7, 11}});
  CHECK(holds(z.imag().diagonal()) == listing{{2}, {1, 7}});
  Eigen::Map<Eigen::MatrixXcf, 0, any_stride> backwards(&memory[5], 2, 2, any_stride(-3, -1));
  CHECK(holds(backwards.imag()) == listing{{2, 2}, {11, 5, 9, 3}});
  CHECK(writable(z.imag()));
#if EIGEN_VERSION_AT_LEAST(5, 0, 0)
  CHECK(holds(z.col(1).realView()) == listing{{4}, {4, 5, 6, 7}});
  CHECK_THROWS_WITH_AS(holds(z.row(1).realView()), doctest::Contains("no fixed strides"),
                       std::invalid_argument);
#endif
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

TEST_CASE("eigen: an expression is an input, evaluated before the first write") {
  Eigen::Matrix2f m{{1, -2}, {-3, 4}};
  strew::masked_fill_(m, m.array() < 0, 0);
  CHECK((m == Eigen::Matrix2f{{1, 0}, {0, 4}}));

  row_major wide = numbered(row_major(2, 3));
  strew::slice_scatter_(wide, m * wide + wide.rowwise().reverse(), {.axis = 0});
  CHECK((wide == row_major{{2, 2, 2}, {17, 20, 23}}));
  const Eigen::Vector2i index{0, 1};
  strew::index_copy_(wide.row(0), index.array() + 1, 0, Eigen::Vector2d::LinSpaced(7, 8));
  CHECK((wide.row(0) == Eigen::RowVector3f{2, 7, 8}));

  Eigen::Tensor<float, 2> t(2, 3);
  t.setValues({{0, 1, 2}, {3, 4, 5}});
  strew::masked_scatter_(t, t > 2.5F, t.chip(0, 0) * 10.0F);
  CHECK(contents(strew::borrow(t)) == listing{{2, 3}, {0, 1, 2, 0, 10, 20}});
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

TEST_CASE("Eigen: a column vector is not repeated across rows") {
  Eigen::Matrix2f m = Eigen::Matrix2f::Zero();
  const Eigen::Vector2f v(1, 2);
  const Eigen::Array<bool, 2, 1> first(true, false);
  const doctest::Contains advice("pass its .transpose() for that, or strew::unsqueeze");
  CHECK_THROWS_WITH_AS(strew::masked_fill_(m, first, 1), advice, std::invalid_argument);
  CHECK_THROWS_WITH(strew::masked_select(m, v.array() > 1), advice);
  CHECK_THROWS_WITH(strew::masked_select(v, m.array() > 1), advice);
  CHECK_THROWS_WITH(strew::masked_fill_(m, m.array() < 1, v), advice);
  CHECK_THROWS_WITH(strew::masked_scatter_grad(m, {2, 2}, first, {2}), advice);
  CHECK_THROWS_WITH(strew::copy_(m, m.col(0) + v), advice);
  CHECK_THROWS_WITH(strew::index_add_(m, {0, 1}, 1, v), advice);
  CHECK_THROWS_WITH(strew::index_get(m, strew::at(Eigen::Vector2i(0, 1), Eigen::Matrix2i::Zero())),
                    advice);
  CHECK_THROWS_WITH(strew::normal_(m, v, 1), advice);
  CHECK_THROWS_WITH(strew::normal(v, m), advice);
  CHECK(m.isZero());
  CHECK(contents(strew::copy_(m, v.transpose())).elements == std::vector<float>{1, 2, 1, 2});
  CHECK(contents(strew::copy_(m, strew::unsqueeze(v, -1))).elements ==
        std::vector<float>{1, 1, 2, 2});
}

TEST_CASE("Eigen: a column vector fills one column, or one row") {
  const Eigen::Matrix2f m = Eigen::Matrix2f::Zero();
  const Eigen::Vector2f v(1, 2);
  const auto items = [](const xt::xarray<float>& x) { return contents(strew::borrow(x)).elements; };
  CHECK(items(strew::slice_scatter(m, v, {.axis = 1, .start = 1})) ==
        std::vector<float>{0, 1, 0, 2});
  CHECK(items(strew::slice_scatter(m, v, {.start = 1})) == std::vector<float>{0, 0, 1, 2});
  CHECK(items(strew::index_copy(m, {0}, 1, v * 2)) == std::vector<float>{2, 0, 4, 0});
  CHECK(items(strew::index_copy(m, {0}, 0, v)) == std::vector<float>{1, 2, 0, 0});
  const Eigen::MatrixXf tall = v;
  CHECK(items(strew::masked_fill(tall, v.array() > 1, 9)) == std::vector<float>{1, 9});
  CHECK(items(strew::masked_select(v, tall.array() > 1)) == std::vector<float>{2});
  CHECK(items(strew::normal(v, tall * 0)) == std::vector<float>{1, 2});
}
