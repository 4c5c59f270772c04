#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("STREW_BACKEND forces a backend that the CPU runs, and no other") {
  using strew::detail::backend;
  using strew::detail::choose_backend;
  CHECK((choose_backend("scalar") == backend::one_lane));
  CHECK((choose_backend(nullptr) != backend::one_lane) == strew::detail::cpu_runs_simd());
  CHECK((choose_backend("avx512") == backend::wide) == strew::detail::cpu_runs_wide());
  CHECK((choose_backend("avx9") == backend::refused));
  CHECK((choose_backend("avx2") == backend::refused || choose_backend("neon") == backend::refused));
  if (const char* forced = std::getenv("STREW_BACKEND")) {
    CHECK(std::string(strew::active_backend()) == forced);
  }
}

#ifndef STREW_COMPILED // whose library has a choice of its own
TEST_CASE("a backend that cannot be had makes every op fail") {
  const scalar_backend_scope restored;
  strew::detail::chosen_backend() = strew::detail::backend::refused;
  CHECK_THROWS_WITH_AS(strew::normal(0, 1, {1}), doctest::Contains("use scalar"),
                       std::invalid_argument);
}
#endif

} // namespace
} // namespace testing
