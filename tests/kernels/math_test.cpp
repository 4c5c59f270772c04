#include <numbers>

#include "support/common.hpp"

#define STREW_KERNEL_FILE "kernels/apply_math.inl"
#include <strew/cpu/simd/for_each_backend.inl>

namespace testing {
namespace {

enum math_function { log_function, exp_function, sin_function, cos_function };

/// The worst error in ULP over every `stride`-th value from `first` to `last`, which have one sign.
/// The reference is the C library in the next wider type.
template <class Real>
double worst_error(math_function function, Real first, Real last, std::uint64_t stride) {
  using word = strew::detail::bits_of<Real>;
  using wide = std::conditional_t<sizeof(Real) == 4, double, long double>;
  const auto end = std::bit_cast<word>(last);
  double worst = 0;
  for (std::uint64_t bits = std::bit_cast<word>(first); bits < end + stride;) {
    std::array<Real, 256> inputs{};
    for (Real& input : inputs) {
      input = std::bit_cast<Real>(static_cast<word>(std::min<std::uint64_t>(bits, end)));
      bits += stride;
    }
    std::array<Real, 256> outputs = inputs;
    STREW_KERNEL(apply_math<Real>)(function, outputs.data(), 256);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const wide x = inputs[i];
      wide exact = 0;
      switch (function) {
      case log_function: exact = std::log(x); break;
      case exp_function: exact = std::exp(x); break;
      case sin_function: exact = std::sin(x * std::numbers::pi_v<wide> / 4); break;
      case cos_function: exact = std::cos(x * std::numbers::pi_v<wide> / 4);
      }
      const int exponent = exact == 0 ? -1000 : std::ilogb(exact);
      const wide error = std::ldexp(std::abs(outputs[i] - exact),
                                    std::numeric_limits<Real>::digits - 1 - exponent);
      worst = std::isnan(error) ? HUGE_VAL : std::max(worst, static_cast<double>(error));
    }
  }
  return worst;
}

template <class Real>
void check_bounds(std::uint64_t stride) {
  using constants = strew::detail::math_constants<Real>;
  const Real tiny = std::numeric_limits<Real>::epsilon() / 2;
  // Below `tiny`, exp is 1 and its neighbour; a wider stride keeps most samples above that.
  const std::uint64_t wider = stride == 1 ? 1 : stride * 32 + 1;
  CHECK(worst_error<Real>(log_function, 0x1p-64F, 1, stride) <= 1.5);
  for (const Real end : {constants::exp_max, constants::exp_min}) {
    CHECK(worst_error<Real>(exp_function, std::copysign(Real{0}, end), std::copysign(tiny, end),
                            wider) <= 1.5);
    CHECK(worst_error<Real>(exp_function, std::copysign(tiny, end), end, stride) <= 1.5);
  }
  CHECK(worst_error<Real>(sin_function, tiny, 1, stride) <= 2);
  CHECK(worst_error<Real>(cos_function, tiny, 1, stride) <= 1.5);
}

TEST_CASE("log, exp and sincos keep their ULP bounds on a sample") {
  check_bounds<float>(2003);
  check_bounds<double>((std::uint64_t{1} << 41) / 7 * 5);
}

TEST_CASE("log, exp and sincos keep their ULP bounds on every float that can reach them" *
          doctest::test_suite("exhaustive") * doctest::skip()) {
  check_bounds<float>(1);
  check_bounds<double>((std::uint64_t{1} << 34) / 7 * 5);
}

TEST_CASE_TEMPLATE("exp is 0 or inf just where the true value is not a normal number", Real, float,
                   double) {
  using constants = strew::detail::math_constants<Real>;
  using limits = std::numeric_limits<Real>;
  const Real below = std::nextafter(constants::exp_min, -limits::infinity());
  const Real above = std::nextafter(constants::exp_max, limits::infinity());
  CHECK(std::exp(static_cast<long double>(below)) < limits::min());
  CHECK(std::exp(static_cast<long double>(above)) > limits::max());
  std::array<Real, 16> x{below,
                         above,
                         -limits::infinity(),
                         limits::infinity(),
                         limits::lowest(),
                         limits::max(),
                         constants::exp_min,
                         constants::exp_max};
  STREW_KERNEL(apply_math<Real>)(exp_function, x.data(), 16);
  CHECK(reals(x.begin(), x.begin() + 6) == reals{0, HUGE_VAL, 0, HUGE_VAL, 0, HUGE_VAL});
  CHECK((std::isnormal(x[6]) && std::isnormal(x[7])));
}

} // namespace
} // namespace testing
