#include <array>
#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <vector>

#include <doctest/doctest.h>
#include <strew/strew.hpp>

#if __has_include(<xtensor/containers/xfixed.hpp>)
#include <xtensor/containers/xfixed.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/misc/xcomplex.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xdynamic_view.hpp>
#include <xtensor/views/xindex_view.hpp>
#else
#include <xtensor/xcomplex.hpp>
#include <xtensor/xdynamic_view.hpp>
#include <xtensor/xfixed.hpp>
#include <xtensor/xindex_view.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xtensor.hpp>
#endif

#include "listing.hpp"

// The expected listings are what NumPy gives for the same indexing.

namespace {

using xt::all;
using xt::newaxis;
using xt::range;

template <class E>
listing holds(const E& e) {
  return contents(strew::borrow(e));
}

/// Makes element (i, j) of a (3, 4) tensor hold 4 i + j.
template <class E>
E by_rows(E e) {
  for (std::size_t k = 0; k < 12; ++k) {
    e(k / 4, k % 4) = static_cast<float>(k);
  }
  return e;
}

struct matrix {
  xt::xarray<float> x = by_rows(xt::xarray<float>::from_shape({3, 4}));
};

/// Reports byte strides as xtensor-python does: divided as unsigned numbers.
template <class T>
auto like_numpy(T* first, const std::vector<std::size_t>& shape,
                std::vector<std::ptrdiff_t> strides) {
  for (std::ptrdiff_t& stride : strides) {
    stride = static_cast<std::ptrdiff_t>(static_cast<std::size_t>(stride) / sizeof(T));
  }
  return xt::adapt(+first, xt::compute_size(shape), xt::no_ownership(), shape, strides);
}

struct python_object {
  std::ptrdiff_t byte_stride;
  int flags;
};

const std::ptrdiff_t* PyArray_STRIDES(const python_object* array) { return &array->byte_stride; }
int PyArray_FLAGS(const python_object* array) { return array->flags; }

class python_vector;

} // namespace

template <>
struct xt::xcontainer_inner_types<python_vector>
    : xt::xcontainer_inner_types<xt::xtensor<float, 1, xt::layout_type::dynamic>> {};
template <>
struct xt::xiterable_inner_types<python_vector> : xt::xcontainer_iterable_types<python_vector> {};

namespace {

/// Has the members of xtensor-python's containers, which keep NumPy's own strides to themselves.
class python_vector : public xt::xcontainer<python_vector>, public xt::xexpression<python_vector> {
public:
  explicit python_vector(std::ptrdiff_t byte_stride, bool is_writeable = true)
      : object_{byte_stride, is_writeable ? 0x0501 : 0x0101}, strides_{byte_stride / 4} {}

  const void* ptr() const { return &object_; }
  const auto& shape_impl() const { return shape_; }
  const auto& strides_impl() const { return strides_; }
  const auto& storage_impl() const { return storage_; }
  auto& storage_impl() { return storage_; }

protected:
  const python_object* python_array() const { return &object_; }

private:
  python_object object_;
  std::array<std::size_t, 1> shape_{2};
  std::array<std::ptrdiff_t, 1> strides_;
  storage_type storage_{0, 1, 2};
};

} // namespace

TEST_CASE_FIXTURE(matrix, "xtensor: an op writes where new axes leave a view") {
  strew::slice_scatter_(xt::view(x, newaxis(), newaxis(), range(2, 3)), -1, {.axis = 0});
  CHECK(holds(x) == listing{{3, 4}, {0, 1, 2, 3, 4, 5, 6, 7, -1, -1, -1, -1}});
}

TEST_CASE_TEMPLATE("xtensor: slices of each kind of container", E, xt::xarray<float>,
                   xt::xtensor<float, 2, xt::layout_type::column_major>,
                   xt::xtensor_fixed<float, xt::xshape<3, 4>>) {
  const E x = by_rows(E::from_shape(std::array<std::size_t, 2>{3, 4}));
  CHECK(holds(x) == listing{{3, 4}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}});
  CHECK(holds(xt::view(x, -1)) == listing{{4}, {8, 9, 10, 11}});
  CHECK(holds(xt::col(x, -3)) == listing{{3}, {1, 5, 9}});
  CHECK(holds(xt::view(x, newaxis(), newaxis(), range(2, 0, -1))) ==
        listing{{1, 1, 2, 4}, {8, 9, 10, 11, 4, 5, 6, 7}});
  CHECK(holds(xt::view(x, newaxis(), -1, newaxis(), range(1, 4, 2))) ==
        listing{{1, 1, 2}, {9, 11}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: every range of rows agrees with a loop") {
  for (int start = 0; start < 3; ++start) {
    for (int stop = 0; stop <= 3; ++stop) {
      for (const int step : {-3, -2, -1, 1, 2, 3}) {
        listing expected{{0}, {}};
        for (int row = start; step > 0 ? row < stop : row > stop; row += step) {
          ++expected.shape[0];
          expected.elements.push_back(x(row, 1));
        }
        CAPTURE(start);
        CAPTURE(stop);
        CAPTURE(step);
        CHECK(holds(xt::strided_view(x, {range(start, stop, step), 1})) == expected);
        expected.shape.insert(expected.shape.begin(), {1, 1});
        CHECK(holds(xt::view(x, newaxis(), newaxis(), range(start, stop, step), 1)) == expected);
      }
    }
  }
}

TEST_CASE_FIXTURE(matrix, "xtensor: strided views") {
  CHECK(holds(xt::strided_view(x, {newaxis(), xt::ellipsis(), newaxis(), 2})) ==
        listing{{1, 3, 1}, {2, 6, 10}});
  CHECK(holds(xt::split(x, 2, 1)[1]) == listing{{3, 2}, {2, 3, 6, 7, 10, 11}});
  auto corner = xt::view(x, range(1, 3), range(2, 4));
  CHECK(holds(xt::transpose(corner)) == listing{{2, 2}, {6, 10, 7, 11}});
  CHECK(holds(xt::flip(corner, 0)) == listing{{2, 2}, {10, 11, 6, 7}});
  CHECK(holds(xt::expand_dims(corner, 1)) == listing{{2, 1, 2}, {6, 7, 10, 11}});
  CHECK(holds(xt::flatten(xt::view(x, 1))) == listing{{4}, {4, 5, 6, 7}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: views of views") {
  auto last_row = xt::view(x, newaxis(), newaxis(), range(2, 3));
  CHECK(holds(xt::view(last_row, 0, 0, all(), range(1, 3))) == listing{{1, 2}, {9, 10}});
  CHECK(holds(xt::view(xt::transpose(x), newaxis(), newaxis(), 3)) ==
        listing{{1, 1, 3}, {3, 7, 11}});
  CHECK(holds(xt::view(xt::flip(x, 1), 1, 0)) == listing{{}, {7}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: squeeze keeps the place of its parent") {
  CHECK(holds(xt::squeeze(xt::view(x, range(1, 2)))) == listing{{4}, {4, 5, 6, 7}});
  CHECK(holds(xt::squeeze(xt::view(x, newaxis(), newaxis(), range(2, 3)))) ==
        listing{{4}, {8, 9, 10, 11}});
  CHECK(holds(xt::squeeze(xt::strided_view(x, {range(2, 0, -1), range(3, 4)}), 1)) ==
        listing{{2}, {11, 7}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: a view that cannot be placed is refused") {
  using doctest::Contains;
  CHECK_THROWS_WITH_AS(holds(xt::view(x, 3)), Contains("outside axis 0 of length 3"),
                       std::out_of_range);
  CHECK_THROWS_WITH_AS(holds(xt::view(x, 1, -5)), Contains("outside axis 1 of length 4"),
                       std::out_of_range);
  CHECK_THROWS_WITH_AS(holds(xt::view(x, newaxis(), 0, 0, 0)), Contains("too many slices"),
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(holds(xt::strided_view(x, {-1})), Contains("reaches elements -4 to -1"),
                       std::out_of_range);
  CHECK_THROWS_WITH_AS(holds(xt::transpose(xt::view(x, newaxis(), newaxis(), range(2, 3)))),
                       Contains("whose position it gets wrong"), std::invalid_argument);
  auto repeated = like_numpy(x.data(), {2, 2}, {0, 4});
  CHECK_THROWS_WITH_AS(holds(xt::squeeze(repeated)), Contains("fewer strides than axes"),
                       std::invalid_argument);
}

TEST_CASE_FIXTURE(matrix, "xtensor: a view is a destination if its elements happen to be strided") {
  using shape = std::vector<std::size_t>;
  strew::index_fill_(xt::reshape_view(xt::view(x, range(0, 2)), shape{4, 2}), {1}, 1, -1);
  strew::slice_scatter_(xt::view(x, xt::keep(2), xt::drop(0, 2)), -2, {.axis = 0});
  CHECK(holds(x) == listing{{3, 4}, {0, -1, 2, -1, 4, -1, 6, -1, 8, -2, 10, -2}});

  std::vector<std::complex<float>> memory(2);
  auto z = xt::adapt(memory, shape{2});
  strew::index_fill_(xt::imag(z), {1}, 0, 5);
  CHECK(memory == std::vector<std::complex<float>>{{0, 0}, {0, 5}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: views that may be strided") {
  using shape = std::vector<std::size_t>;
  auto left = xt::view(x, all(), range(0, 2));
  CHECK(holds(xt::view(x, newaxis(), xt::keep(2, 1, 0), 1)) == listing{{1, 3}, {9, 5, 1}});
  CHECK(holds(xt::reshape_view<xt::layout_type::column_major>(xt::view(x, 1), shape{2, 2})) ==
        listing{{2, 2}, {4, 6, 5, 7}});
  CHECK(holds(xt::reshape_view(left, shape{3, 1, 2})) == listing{{3, 1, 2}, {0, 1, 4, 5, 8, 9}});
  CHECK(holds(xt::view(xt::reshape_view(x, shape{6, 2}), range(0, 6, 2), 1)) ==
        listing{{3}, {1, 5, 9}});
  CHECK(holds(xt::transpose(xt::reshape_view(xt::view(x, 1), shape{2, 2}))) ==
        listing{{2, 2}, {4, 6, 5, 7}});
  CHECK(holds(xt::flatten(xt::view(x, all(), range(0, 4, 2)))) ==
        listing{{6}, {0, 2, 4, 6, 8, 10}});
  CHECK(holds(xt::dynamic_view(x, {xt::keep(0, 2), range(1, 3)})) ==
        listing{{2, 2}, {1, 2, 9, 10}});
  CHECK(holds(xt::index_view(x, std::vector<xt::xindex>{{0, 0}, {1, 1}, {2, 2}})) ==
        listing{{3}, {0, 5, 10}});

  const auto is_refused_but_read = [](const auto& e) {
    CHECK_THROWS_WITH_AS(holds(e), doctest::Contains("do not lie at fixed strides"),
                         std::invalid_argument);
    CHECK(strew::slice_scatter(e, 0, {.stop = 0}) == e);
  };
  is_refused_but_read(xt::view(x, all(), xt::keep(0, 1, 3)));
  is_refused_but_read(xt::reshape_view(left, shape{2, 3}));
  is_refused_but_read(xt::flatten(left));
  is_refused_but_read(xt::filter(x, x > 1 && xt::not_equal(x, 10)));
}

/// The value of each kind of xtensor expression must be the one that xtensor itself assigns.
template <class E>
void check_evaluation(const E& e) {
  using T = typename E::value_type;
  const xt::xarray<T> expected = e;
  const xt::xarray<T> found = strew::slice_scatter(e, T{}, {.stop = 0});
  CHECK(found == expected);
}

TEST_CASE("xtensor: an expression has xtensor's values") {
  for (const std::size_t width : {0U, 3U, 64U, 333U, 5000U}) {
    const xt::xarray<float> a = strew::normal(0, 1, {5, width}, strew::generator{1});
    const xt::xarray<double> column = strew::normal<double>(0, 1, {5, 1}, strew::generator{2});
    const xt::xarray<float, xt::layout_type::column_major> by_columns = a + 1;
    const xt::xarray<int> row = xt::arange(static_cast<int>(width));
    check_evaluation(a < column);
    check_evaluation(by_columns * a + row);
    check_evaluation(xt::where(a > 0 && row % 2, xt::exp(a), -by_columns));
    check_evaluation(xt::transpose(a) / xt::reshape_view(column, std::vector<std::size_t>{5}));
    check_evaluation(xt::broadcast(column, a.shape()) + xt::view(a, xt::keep(0, 1, 4, 2, 3)));
    check_evaluation(xt::cast<int>(a * 100) + xt::arange(static_cast<int>(width)));
  }
}

TEST_CASE_FIXTURE(matrix,
                  "xtensor: a function with state is called once for each element, in order") {
  int calls = 0;
  auto counted = xt::make_lambda_xfunction(
      [&](float /*item*/) { return static_cast<float>(calls++); }, xt::transpose(x));
  CHECK(holds(strew::slice_scatter(counted, 0, {.stop = 0})) ==
        listing{{4, 3}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}});
}

/// The values of any input.
template <class E>
listing read(const E& e) {
  return holds(strew::slice_scatter(e, 0, {.stop = 0}));
}

TEST_CASE_FIXTURE(matrix, "xtensor: a function that captures nothing is called in order too") {
  static int ticket = 0;
  CHECK(read(xt::make_lambda_xfunction([](float /*item*/) { return static_cast<float>(ticket++); },
                                       xt::transpose(xt::view(x, range(0, 3), range(0, 2))))) ==
        listing{{2, 3}, {0, 1, 2, 3, 4, 5}});
}

TEST_CASE_FIXTURE(matrix, "xtensor: a view is followed wherever it stands") {
  auto last_row = xt::squeeze(xt::view(x, range(2, 3)));
  CHECK(read(xt::view(last_row, xt::keep(0, 1, 3))) == listing{{3}, {8, 9, 11}});
  CHECK(read(xt::view(last_row + 1, range(1, 3))) == listing{{2}, {10, 11}});
  CHECK(read(last_row * xt::arange<float>(4)) == listing{{4}, {0, 9, 20, 33}});
  CHECK(read(xt::sum(last_row, {0}, xt::keep_dims)) == listing{{1}, {38}});
  CHECK(holds(xt::index_view(last_row, std::vector<std::size_t>{3, 1})) == listing{{2}, {11, 9}});
  CHECK(read(xt::dynamic_view(x, {1, xt::keep(0, 1, 3)})) == listing{{3}, {4, 5, 7}});
  CHECK(read(xt::repeat(xt::view(x, 1, range(0, 2)), 2, 0)) == listing{{4}, {4, 4, 5, 5}});
  CHECK(read(xt::view(xt::arange<float>(0x1p40F), range(1, 3))) == listing{{2}, {1, 2}});
  auto misplaced = xt::view(x, newaxis(), newaxis(), range(2, 3));
  CHECK_THROWS_AS(read(xt::repeat(misplaced, 2, 0)), std::invalid_argument);
}

TEST_CASE_FIXTURE(matrix, "xtensor: a view is checked wherever it stands") {
  const auto is_refused = [](const auto& e) {
    CHECK_THROWS_AS(read(e), std::out_of_range);
    const strew::error_scope errors;
    CHECK(strew::slice_scatter(e, 0, {.stop = 0}).size() == 0);
    CHECK(errors.kind() == strew::error_kind::out_of_range);
  };
  auto outside = xt::view(x, 0, xt::keep(0, 2000000000));
  is_refused(outside);
  is_refused(outside + xt::arange<float>(2));
  is_refused(xt::amax(outside, {0}, xt::keep_dims));
  is_refused(xt::view(x, 0, xt::keep(0, 4, 1)));
  is_refused(xt::view(x + 1, 3));
  is_refused(xt::strided_view(x + 1, {-1}));
  is_refused(xt::reshape_view(x + 1, std::vector<std::size_t>{13}));
  is_refused(xt::index_view(x, std::vector<xt::xindex>{{0, 0}, {0, 4}}));
  is_refused(xt::dynamic_view(x, {2, xt::keep(0, 4, 1)}));
  is_refused(xt::dynamic_view(x + 1, {2, xt::keep(0, 4, 1)}));
  CHECK_THROWS_AS(strew::normal_(xt::index_view(x, std::vector<xt::xindex>{{2, 3}, {2, 4}})),
                  std::out_of_range);
}

TEST_CASE("xtensor: a reducer that keeps its axes is broadcast") {
  xt::xarray<float> x{{1, 4}, {8, 2}};
  strew::masked_fill_(x, x < xt::amax(x, {1}, xt::keep_dims), 0);
  CHECK(holds(x) == listing{{2, 2}, {0, 4, 8, 0}});

  const xt::xarray<float> wide = strew::normal(0, 1, {4, 2000}, strew::generator{1});
  CHECK(strew::count_nonzero(wide < xt::amax(wide, {1}, xt::keep_dims)) == 4 * 1999);
}

TEST_CASE("xtensor: parts that do not broadcast are an error like any other") {
  xt::xarray<float> a{1, 2, 3};
  xt::xarray<float> b{1, 2};
  const auto is_refused = [](const auto& mask) {
    const strew::error_scope errors;
    std::ignore = strew::count_nonzero(mask);
    CHECK(errors.kind() == strew::error_kind::invalid_argument);
  };
  is_refused(a > b);
  is_refused(a > xt::arange<float>(2));
  CHECK_THROWS_WITH(
      strew::masked_fill_(a, a > b, 0),
      "masked_fill_: one part of an expression (3) and another (2) do not broadcast together");

  b = a;
  const auto sum = a + b;
  const auto repeated = xt::broadcast(b, {2, 3});
  const auto part = xt::view(sum, range(0, 2));
  const auto part_of_repeated = xt::view(repeated, 1);
  CHECK(sum.size() == 3);
  b.resize({2});
  is_refused(sum);
  is_refused(repeated);
  is_refused(part);
  is_refused(part_of_repeated);
}

TEST_CASE("xtensor: a resized part is noticed where the shapes still broadcast") {
  xt::xarray<int> part{1, 2, 3};
  const auto doubled = part + part;
  const auto total = xt::sum(doubled, {0});
  const auto repeated = xt::broadcast(part, {1, 3});
  const auto listed = xt::view(repeated, xt::keep(0, 0, 0));
  std::vector<int> x(1);
  strew::index_copy_(x, {0}, 0, total);
  CHECK(x[0] == 12);
  part.resize({2});
  CHECK_THROWS_WITH_AS(strew::index_copy_(x, {0}, 0, total), doctest::Contains("was resized"),
                       std::invalid_argument);
  part.resize({2, 3});
  CHECK_THROWS_WITH_AS(strew::index_select(listed, {0}), doctest::Contains("was resized"),
                       std::invalid_argument);
}

TEST_CASE("xtensor: within a mask, ~ of bools is not") {
  const xt::xarray<bool> a{true, false, false};
  const xt::xarray<bool> b{false, false, true};
  const auto selected = [](const auto& mask) {
    return holds(strew::masked_select(xt::xarray<float>{1, 2, 3}, mask)).elements;
  };
  using floats = std::vector<float>;
  const auto inverse = ~a;
  CHECK(selected(~a) == floats{2, 3});
  CHECK(selected(~(a | b) ^ a) == floats{1, 2});
  CHECK(selected(~a && !b) == floats{2});
  CHECK(selected(xt::view(~a, range(2, xt::placeholders::_, -1))) == floats{1, 2});

  CHECK(selected(xt::flatten(inverse)) == floats{2, 3});
  CHECK(selected(xt::concatenate(
            xt::xtuple(~xt::view(a, range(0, 2)), ~xt::view(b, range(2, 3))))) == floats{2});
  CHECK(selected(xt::equal(xt::sum(~a), 2)) == floats{1, 2, 3});
  CHECK(strew::count_nonzero(xt::triu(~xt::broadcast(a, {3, 3}))) == 5);
  CHECK(strew::count_nonzero(~xt::xarray<int>{0, 1, -1}) == 2);
  CHECK(strew::slice_scatter(~a, 0, {.stop = 0}) == xt::xarray<bool>{false, true, true});
  CHECK(strew::slice_scatter(~xt::cast<int>(a), 0, {.stop = 0}) == xt::xarray<int>{-2, -1, -1});
}

TEST_CASE_FIXTURE(matrix, "xtensor: an expression may have any number of leaves, of any type") {
  auto row = xt::squeeze(xt::view(x, range(1, 2)));
  const auto four = row + row + row + row;
  CHECK(read(four + four + four + four + row) == listing{{4}, {68, 85, 102, 119}});
  const xt::xarray<std::string> words{"a", "b", "a"};
  CHECK(strew::count_nonzero(xt::equal(words, xt::xarray<std::string>{"a"})) == 2);
}

TEST_CASE("xtensor: only the view itself must be within the limit on rank") {
  auto x = xt::xarray<float>::from_shape(std::vector<std::size_t>(17, 1));
  CHECK(strew::borrow(xt::view(x, 0)).rank() == 16);
  CHECK_THROWS_AS(strew::borrow(xt::view(x, newaxis(), 0)), std::length_error);
}

TEST_CASE_FIXTURE(matrix, "xtensor-python: negative strides") {
  auto backwards = like_numpy(&x(2, 3), {3, 2}, {-16, -8});
  CHECK(holds(backwards) == listing{{3, 2}, {11, 9, 7, 5, 3, 1}});
  CHECK(holds(xt::view(backwards, range(2, 0, -1), 1)) == listing{{2}, {1, 5}});
  CHECK(holds(xt::strided_view(backwards, {range(1, 3), 1})) == listing{{2}, {5, 1}});

  std::vector<std::array<float, 3>> points(3);
  CHECK(&strew::borrow(like_numpy(&points[2], {2}, {-24}))(1) == points.data());
}

TEST_CASE("xtensor-python: a byte stride must be a multiple of the element size") {
  CHECK(holds(python_vector(8)) == listing{{2}, {0, 2}});
  CHECK_THROWS_WITH_AS(holds(python_vector(5)), doctest::Contains("axis 0 steps by 5 bytes"),
                       std::invalid_argument);
}

TEST_CASE("xtensor-python: a read-only array is an input, and no destination") {
  python_vector frozen(4, false);
  python_vector open(4);
  const doctest::Contains cause("writeable flag is false");
  CHECK_THROWS_WITH_AS(strew::fill_(frozen, 9), cause, std::invalid_argument);
  CHECK_THROWS_WITH(strew::normal_(xt::view(frozen, range(0, 1))), cause);
  CHECK_THROWS_WITH(strew::fill_(strew::unsqueeze(frozen, 0), 9), cause);
  CHECK_THROWS_WITH(strew::index_select(strew::into(frozen), open, {1, 1}), cause);
  CHECK_THROWS_WITH(strew::index_select(strew::into(strew::borrow(frozen)), open, {1, 1}), cause);
  strew::copy_(open, strew::slice(frozen, {.step = -1}));
  CHECK(holds(open) == listing{{2}, {1, 0}});
  CHECK(holds(frozen) == listing{{2}, {0, 1}});
}
