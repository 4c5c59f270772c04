#include "support/common.hpp"

namespace testing {
namespace {

using philox_words = std::array<std::uint32_t, 4>;

template <class Source>
philox_words philox_block(philox_words counter, std::uint32_t key0, std::uint32_t key1) {
  const Source source(std::uint64_t{key1} << 32 | key0, counter[2]);
  const auto use = static_cast<strew::detail::domain>(counter[3]);
  const std::uint64_t number = std::uint64_t{counter[1]} << 32 | counter[0];
  std::array<std::uint32_t, 64> group{};
  source.fill(use, number / 16, 1, group.data());
  const std::size_t lane = number % 16;
  CHECK(source.extra(use, number) == (std::uint64_t{group[lane + 16]} << 32 | group[lane]));
  return {group[lane], group[lane + 16], group[lane + 32], group[lane + 48]};
}

TEST_CASE("Philox4x32-10 gives Random123's known answers") {
  const auto philox = strew::detail::uses_simd()
                          ? philox_block<strew::detail::simd::philox_source>
                          : philox_block<strew::detail::one_lane::philox_source>;
  CHECK(philox({0, 0, 0, 0}, 0, 0) == philox_words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(philox({~0U, ~0U, ~0U, ~0U}, ~0U, ~0U) ==
        philox_words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0) ==
        philox_words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

} // namespace
} // namespace testing
