#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "../../examples/thread_pool.hpp"
#include "support/common.hpp"

namespace testing {
namespace {

struct restored_float_mode {
  restored_float_mode() { std::fegetenv(&before); }
  ~restored_float_mode() { std::fesetenv(&before); }
  std::fenv_t before{};
};

TEST_CASE("workers take the caller's floating-point mode for a call, and no longer") {
  thread_pool pool(2); // started in the default mode
  const auto sums = [](float first, float second) {
    std::vector<float> x(1 << 21, first);
    strew::index_add_(strew::unsqueeze(x, 0), {0}, 0, second);
    return std::ranges::count(x, first, [](float sum) { return sum; });
  };
  const strew::executor_scope scope{pool};
  {
    const restored_float_mode mode;
    std::fesetround(FE_UPWARD);
    CHECK(sums(1, 1e-20F) == 0);
  }
#ifdef __x86_64__
  {
    const restored_float_mode mode;
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    CHECK(sums(0, 1e-39F) == 1 << 21);
  }
#endif
  std::array<int, 2> modes{};
  pool.run(2, [&](std::size_t task) { modes.at(task) = std::fegetround(); });
  CHECK(modes == std::array{FE_TONEAREST, FE_TONEAREST});
  CHECK(sums(0, 1e-39F) == 0);
}

#ifdef __x86_64__
TEST_CASE_FIXTURE(restored_float_mode,
                  "max tells subnormal numbers apart where the CPU would not") {
  std::vector<std::uint32_t> bits{1, 3, 0x80000001, 2, 2, 0};
  const auto all = strew::borrow(reinterpret_cast<float*>(bits.data()), {2, 3});
  _mm_setcsr(_mm_getcsr() | 0x40);
  strew::index_reduce_(strew::select(all, 0, 0), {0, 1, 2}, 0, strew::select(all, 0, 1),
                       {strew::reduction::max});
  CHECK(bits == std::vector<std::uint32_t>{2, 3, 0, 2, 2, 0});
}

TEST_CASE_FIXTURE(restored_float_mode,
                  "a token stays in its row where subnormal logits count as 0") {
  std::vector<float> logits(3000);
  strew::uniform_(logits, -1e-40, 1e-40, strew::generator{1});
  _mm_setcsr(_mm_getcsr() | 0x40);
  for (const strew::sampling_options& options :
       {strew::sampling_options{0}, {1e-42, 9}, {1, 999, 0.3}}) {
    CHECK(strew::categorical(logits, options)() < 3000);
  }
}
#endif

#ifdef __GLIBC__
TEST_CASE_FIXTURE(restored_float_mode, "strew's own arithmetic raises no trap") {
  const double nan = std::strtod("nan", nullptr);
  const double huge = std::strtod("1e300", nullptr);
  constexpr int traps = FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW | FE_DIVBYZERO;
  std::feclearexcept(FE_ALL_EXCEPT);
  if (feenableexcept(traps) == -1) {
    return; // many Arm CPUs cannot trap
  }
  std::vector<bfloat16> narrow(100, nan);
  strew::index_fill_(narrow, {0}, 0, nan);
  strew::index_add_(narrow, {0}, 0, 1);
  CHECK(std::bit_cast<std::uint16_t>(narrow[0]) == 0x7FC0);

  std::vector<float> x(100);
  CHECK(strew::log_normal_(x, -1e30, 1)(99) == 0);
  CHECK(strew::log_normal_(x, 1e30, 1)(99) == INFINITY);
  CHECK(std::bit_cast<std::uint16_t>(strew::log_normal<half>(20, 1, {100})(99)) == 0x7C00);
  strew::normal_(x, 3e38, 3e38);
  strew::uniform_(x, -huge, huge);
  strew::uniform_(x, 0, 1e-42);
  strew::bernoulli_(x, 1e-320);
  strew::beta_(x, 1e-38, 3e38);
  strew::dirichlet_(x, 1e-38);
  strew::softmax_(strew::normal_(x, 0, 1e37), {.temperature = 1e-320});
  CHECK_THROWS_AS(strew::softmax_(x, {.top_p = nan}), std::invalid_argument);
  strew::log_normal_(x, 1e30, 1, strew::torch_generator{1});
  strew::index_fill_(x, {0}, 0, 1 / huge);
  CHECK_THROWS_AS(strew::index_fill_(x, {0}, 0, huge), std::invalid_argument);
  CHECK_THROWS_AS(strew::index_fill(make<int>({1}), {0}, 0, nan), std::invalid_argument);
  CHECK_THROWS_AS(strew::normal_(x, reals(100, huge), 1), std::invalid_argument);
  CHECK_THROWS_AS(strew::uniform_(x, nan, 1), std::invalid_argument);
  CHECK_THROWS_AS(strew::uniform_(x, huge, huge), std::invalid_argument);
  CHECK(fegetexcept() == traps);
}
#endif

} // namespace
} // namespace testing
