#include "support/common.hpp"

namespace testing {
namespace {

using strew::detail::block;

std::vector<block> blocks_of(const auto& dst, const auto& src, strew::detail::order visit) {
  const auto to = strew::detail::erase(dst);
  const auto from = strew::detail::erase(src);
  const strew::detail::plan loops(visit, to, from);
  std::vector<block> blocks;
  loops.walk(to.data, from.data, 0, loops.size(),
             [&](const block& part) { blocks.push_back(part); });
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

} // namespace
} // namespace testing
