#include <strew/interop/mdspan.hpp>

#include <array>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>
#include <strew/strew.hpp>

#if __cplusplus > 202002L
#include <mdspan>
namespace md = std;
#else
#include <experimental/mdspan>
namespace md = std::experimental;
#endif

namespace {

using shape_2d = md::dextents<int, 2>;
using integers = std::vector<int>;

struct numbered {
  numbered() { std::iota(memory.begin(), memory.end(), 0); }
  integers memory = integers(24);
};

integers elements(const strew::tensor_view<const int>& view) {
  REQUIRE(view.rank() == 2);
  integers result;
  for (int i = 0; i < view.shape()[0]; ++i) {
    for (int j = 0; j < view.shape()[1]; ++j) {
      result.push_back(view(i, j));
    }
  }
  return result;
}

/// Row-major, starting 5 elements after the pointer.
struct layout_shifted {
  template <class Extents>
  struct mapping : md::layout_right::mapping<Extents> {
    using base = md::layout_right::mapping<Extents>;
    using base::base;
    using layout_type = layout_shifted;
    int operator()(int i, int j) const { return base::operator()(i, j) + 5; }
    int required_span_size() const { return base::required_span_size() + 5; }
  };
};

struct every_second {
  using element_type = int;
  using reference = int&;
  using data_handle_type = int*;
  using offset_policy = every_second;
  static int& access(int* data, std::size_t i) { return data[2 * i]; }
  static int* offset(int* data, std::size_t i) { return data + 2 * i; }
};

} // namespace

TEST_CASE_FIXTURE(numbered, "mdspan: the standard layouts") {
  const md::mdspan<int, shape_2d> right(memory.data(), 2, 3);
  CHECK(elements(strew::borrow(right)) == integers{0, 1, 2, 3, 4, 5});
  const md::mdspan<int, md::extents<std::size_t, 2, 3>, md::layout_left> left(memory.data());
  CHECK(elements(strew::borrow(left)) == integers{0, 2, 4, 1, 3, 5});
  const md::layout_stride::mapping<shape_2d> gaps(shape_2d(2, 3), std::array{2, 7});
  const md::mdspan<const int, shape_2d, md::layout_stride> strided(memory.data() + 1, gaps);
  CHECK(elements(strew::borrow(strided)) == integers{1, 8, 15, 3, 10, 17});

  static_assert(std::same_as<decltype(strew::borrow(right)), strew::tensor_view<int>>);
  static_assert(std::same_as<decltype(strew::borrow(strided)), strew::tensor_view<const int>>);
}

TEST_CASE_FIXTURE(numbered, "mdspan: a layout that does not start at 0") {
  const md::mdspan<int, shape_2d, layout_shifted> shifted(memory.data(), 2, 2);
  CHECK(elements(strew::borrow(shifted)) == integers{5, 6, 7, 8});
}

TEST_CASE_FIXTURE(numbered, "mdspan: rank 0 and no elements") {
  const auto scalar = strew::borrow(md::mdspan<int, md::extents<int>>(&memory[7]));
  CHECK(scalar.rank() == 0);
  CHECK(scalar() == 7);
  const auto empty = strew::borrow(md::mdspan<int, shape_2d>(nullptr, 0, 3));
  CHECK(empty.size() == 0);
  CHECK(empty.shape()[1] == 3);
}

TEST_CASE_FIXTURE(numbered, "mdspan: an accessor that looks elsewhere is refused") {
  const md::mdspan<int, shape_2d, md::layout_right, every_second> sparse(memory.data(), 2, 3);
  CHECK_THROWS_WITH_AS(strew::borrow(sparse),
                       "borrow: the mdspan's accessor does not read element 5 at its pointer + 5",
                       std::invalid_argument);
}

TEST_CASE_FIXTURE(numbered, "mdspan: an op writes to a temporary in row-major order") {
  integers target(4, -1);
  const std::array<bool, 4> flags{true, true, false, true};
  strew::masked_scatter_(md::mdspan<int, shape_2d, md::layout_left>(target.data(), 2, 2),
                         md::mdspan<const bool, shape_2d>(flags.data(), 2, 2),
                         md::mdspan<const int, shape_2d, md::layout_left>(memory.data(), 2, 2));
  CHECK(target == integers{0, -1, 2, 1});
}
