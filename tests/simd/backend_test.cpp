#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("STREW_BACKEND forces a backend that the CPU runs, and no other") {
  using strew::detail::choose_simd;
  CHECK(!choose_simd("scalar"));
  CHECK(choose_simd(nullptr) == strew::detail::cpu_runs_simd());
  CHECK_THROWS_AS(choose_simd("avx9"), std::invalid_argument);
  CHECK_THROWS_AS(
      choose_simd(strew::detail::simd::backend_name == std::string("neon") ? "avx2" : "neon"),
      std::invalid_argument);
  if (const char* forced = std::getenv("STREW_BACKEND")) {
    CHECK(std::string(strew::active_backend()) == forced);
  }
}

} // namespace
} // namespace testing
