#include <strew/cpu/loops/walk.hpp>

#include "support/common.hpp"

namespace testing {
namespace {

using strew::detail::block;

std::vector<block> blocks_of(const auto& dst, const auto& src, strew::detail::order visit) {
  const auto to = strew::borrow(dst);
  const auto from = strew::borrow(src);
  using access = strew::detail::view_access;
  strew::detail::plan<2> loops(visit, {{access::axes(to), 4}, {access::axes(from), 4}});
  if (visit == strew::detail::order::memory) {
    pair_fastest_axes(loops);
  }
  std::vector<block> blocks;
  for_each_step(loops, 2, [&](const std::int64_t* /*offsets*/) {
    blocks.push_back(
        {nullptr, nullptr, block_axis_of(loops.axes[1]), block_axis_of(loops.axes[0])});
  });
  return blocks;
}

TEST_CASE("a plan makes one forward line of tensors that are permuted and flipped alike") {
  auto x = make({2, 3, 4});
  const auto view = strew::slice(strew::permute(x, {2, 0, 1}), {.step = -1});
  const auto blocks = blocks_of(view, view, strew::detail::order::memory);
  REQUIRE(blocks.size() == 1);
  CHECK(blocks[0].cols.extent == 24);
  CHECK(blocks[0].cols.dst_step == 4);
  CHECK(blocks_of(view, view, strew::detail::order::logical).at(0).cols.extent == 6);
}

TEST_CASE("a plan puts the fast axes of both sides in each block") {
  auto dst = make({5, 3, 4});
  auto src = make({4, 3, 5});
  const auto blocks = blocks_of(dst, xt::transpose(src), strew::detail::order::memory);
  REQUIRE(blocks.size() == 3);
  CHECK(blocks[0].cols.dst_step == 4);
  CHECK(blocks[0].rows.src_step == 4);
}

TEST_CASE("a plan merges only the axes that act as one in all its tensors") {
  auto memory = make({4, 5, 6});
  const auto x = strew::borrow(memory);
  const auto row = strew::borrow(x.data(), {6});
  const auto column = strew::borrow(x.data(), {4, 1, 1});
  using access = strew::detail::view_access;
  const auto visit = strew::detail::order::logical;
  const strew::detail::plan<2> two(visit, {{access::axes(x), 4}, {access::axes(row), 4}});
  CHECK((two.rank == 2 && two.axes[1].extent == 20 && two.axes[1].steps[1] == 0));
  const strew::detail::plan<3> three(
      visit, {{access::axes(x), 4}, {access::axes(row), 4}, {access::axes(column), 1}});
  CHECK(three.rank == 3);
  CHECK(ints{three.offset(0, 67), three.offset(1, 67), three.offset(2, 67)} == ints{268, 4, 2});
}

} // namespace
} // namespace testing
