#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("borrow views memory without a copy") {
  std::array data{0, 1, 2, 3, 4, 5};
  const std::size_t rows = 2;
  const strew::tensor_view<const int> view = strew::borrow(data.data(), {rows, 3});
  CHECK(view.data() == data.data());
  CHECK(view.rank() == 2);
  CHECK(view.size() == 6);
  CHECK(ints(view.strides().begin(), view.strides().end()) == ints{3, 1});
  CHECK(view(1, 2) == 5);
  CHECK(values(strew::borrow(&data[5], std::vector<std::uint8_t>{3, 2}, {-1, -3})) ==
        reals{5, 2, 4, 1, 3, 0});
  CHECK(strew::borrow(&data[4], {})() == 4);
  CHECK(strew::borrow(static_cast<int*>(nullptr), {0, 3}).size() == 0);
}

TEST_CASE("the shape and strides of a temporary view outlive it") {
  auto x = make({2, 3, 4});
  const auto shape = strew::select(x, 0, 1).shape();
  ints strides;
  for (const auto stride : strew::select(x, 1, 1).strides()) {
    strides.push_back(stride);
  }
  CHECK(ints(shape.begin(), shape.end()) == ints{3, 4});
  CHECK(strides == ints{12, 1});
  // They are still spans.
  const auto last = []<class T>(std::span<T> numbers) { return numbers.back(); };
  CHECK(last(strew::borrow(x).shape()) == 4);
  CHECK(strew::borrow(x).shape().subspan(1)[0] == 3);
  CHECK(*std::ranges::max_element(strew::borrow(x).strides()) == 12);
}

TEST_CASE("borrow refuses what cannot be a tensor") {
  int item = 0;
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  CHECK_THROWS_WITH_AS(strew::borrow(&item, {2, -3}), "borrow: shape (2, -3) has a negative extent",
                       std::invalid_argument);
  CHECK_THROWS_AS(strew::borrow(&item, ints(17, 1)), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {huge, huge}), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {0, huge, huge}), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {SIZE_MAX}), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {2}, {INT64_MIN}), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {2}, {INT64_MAX / 2}), std::length_error);
  CHECK_THROWS_AS(strew::borrow(&item, {2}, {1, 1}), std::invalid_argument);
  CHECK_THROWS_AS(strew::borrow(static_cast<int*>(nullptr), {1}), std::invalid_argument);
}

TEST_CASE("borrow_bytes takes strides in bytes, and refuses what no elements could have") {
  std::array<std::int32_t, 8> data{0, 1, 2, 3, 4, 5, 6, 7};
  void* memory = data.data();
  CHECK(values(strew::borrow_bytes<const std::int32_t>(&data[4], {2, 1, 2}, {-16, 3, 8})) ==
        reals{4, 6, 0, 2});
  CHECK_THROWS_WITH(strew::borrow_bytes<std::int32_t>(memory, {2, 2}, {8, 6}),
                    "borrow: axis 1 steps by 6 bytes, which is no multiple of the element size of "
                    "4; use a contiguous copy");
  CHECK_THROWS_WITH(strew::borrow_bytes<std::int32_t>(static_cast<char*>(memory) + 1, {2}, {4}),
                    "borrow: the pointer is not aligned to 4 bytes");
  CHECK_THROWS_AS(strew::borrow_bytes<std::int32_t>(memory, {INT64_MAX / 2}, {0}),
                  std::length_error);
  CHECK(strew::borrow_bytes<std::int32_t>(nullptr, {0, 2}, {0, 3}).size() == 0);
}

TEST_CASE("the stride of an axis of length 1 is never used") {
  std::array data{0, 0};
  const auto view = strew::borrow(data.data(), {1, 2, 1}, {INT64_MIN, 1, INT64_MAX});
  strew::masked_fill_(view, make<bool>({2, 1}, {1, 0}), 1);
  strew::index_add_(view, {0}, 0, 1);
  strew::diagonal_scatter_(view, 9, 1, 0, 2);
  strew::slice_scatter_(view, 9, {.start = 1});
  CHECK(values(data) == reals{2, 1});
}

} // namespace
} // namespace testing
