#if defined(__SIZEOF_INT128__) && !defined(__MINGW32__) // where the C library's is the reference

#include <random>

#include <strew/platform/software_fma.hpp>

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE_TEMPLATE("the software fma gives the C library's bits", Real, float, double) {
  using word = strew::detail::bits_of<Real>;
  using limits = std::numeric_limits<Real>;
  std::mt19937_64 random(1);
  const std::array special{Real{0},       Real{1},       limits::denorm_min(),
                           limits::min(), limits::max(), limits::infinity()};
  const auto next = [&]() -> Real {
    const Real sign = random() % 2 == 0 ? 1 : -1;
    switch (random() % 8) {
    case 0: return sign * special.at(random() % special.size());
    case 1:
    case 2: return std::bit_cast<Real>(static_cast<word>(random()));
    default: // few digits make ties, and near exponents make carries
      return sign * std::ldexp(static_cast<Real>(random() >> random() % 64),
                               static_cast<int>(random() % 60) - 60);
    }
  };
  for (int trial = 0; trial < 300000; ++trial) {
    const Real a = next();
    const Real b = next();
    const Real c = trial % 4 == 0 ? -a * b : next();
    const Real expected = std::fma(a, b, c);
    const Real found = strew::detail::software_fma(a, b, c);
    if (std::isnan(expected) ? !std::isnan(found)
                             : std::bit_cast<word>(found) != std::bit_cast<word>(expected)) {
      FAIL("seed 1, trial ", trial, ": ", a, " * ", b, " + ", c);
    }
  }
  CHECK(strew::detail::software_fma<Real>(1 + limits::epsilon(), 1 - limits::epsilon(), -1) ==
        -limits::epsilon() * limits::epsilon());
}

} // namespace
} // namespace testing

#endif
