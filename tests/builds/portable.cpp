// What each toolchain must get right, beside the golden hashes.

#include "support/common.hpp"

/// The README's `main`.
void readme_program();

namespace testing {
namespace {

TEST_CASE("the README's program runs") { CHECK_NOTHROW(readme_program()); }

TEST_CASE("the expected backend is in use") {
  CHECK(std::string(strew::active_backend()) == std::getenv("STREW_TEST_BACKEND"));
}

TEST_CASE("a sum of doubles rounds once") {
  // Just above a tie, which rounding to x87's 64 bits first would turn into one.
  std::array x{1.0};
  strew::index_add_(x, {0}, 0, 0x1p-53 + 0x1p-80);
  CHECK(x[0] == 1 + 0x1p-52);
}

TEST_CASE("a size past the address space is refused") {
  const std::int64_t side = std::int64_t{1} << 4 * sizeof(void*);
  CHECK_THROWS_AS(strew::uniform<float>(0, 1, {side, side + 1}), std::length_error);
  std::array<float, 2> x{};
  CHECK_THROWS_AS(strew::borrow(x.data(), {2}, {PTRDIFF_MAX / 2}), std::length_error);
}

} // namespace
} // namespace testing
