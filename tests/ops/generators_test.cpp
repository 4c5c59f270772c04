#include "support/common.hpp"

#include <iomanip>
#include <random>
#include <sstream>
#include <tuple>

namespace testing {
namespace {

TEST_CASE("a generator's text is the same under any locale and flags") {
  struct grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  strew::generator gen{UINT64_MAX, 4000000000U};
  gen.discard(1234567);
  std::stringstream text;
  text.imbue(std::locale(text.getloc(), new grouping));
  text << std::hex << std::setw(80) << gen << '\n' << strew::generator{0};
  CHECK(text.str() == "philox1:18446744073709551615:4000000000:1234567\nphilox1:0:0:0");
  strew::generator first;
  strew::generator second{5};
  CHECK(static_cast<bool>(text >> first >> second));
  CHECK((first == gen && second == strew::generator{0}));

  for (const char* bad : {"", "1 2 3", "philox2:1:2:3", "philox1:1:2", "philox1:1:2:-3",
                          "philox1:1:4294967296:3", "philox1:18446744073709551616:2:3"}) {
    std::istringstream in(bad);
    CHECK(!(in >> first));
    CHECK(first == gen);
  }
}

TEST_CASE("derive depends on the seed, the stream and the key alone") {
  strew::generator gen{1, 2};
  const strew::generator child = gen.derive(3);
  gen.discard(10);
  CHECK(gen.derive(3) == child);
  const std::set seeds{child.seed(), gen.derive(3 + (1LL << 32)).seed(), child.derive(3).seed(),
                       strew::generator{1, 3}.derive(3).seed(),
                       strew::generator{2, 2}.derive(3).seed()};
  CHECK(seeds.size() == 5);
}

TEST_CASE("the default generator's state can be saved and restored") {
  strew::seed(strew::generator{5, 6});
  std::ignore = strew::normal(0, 1, {7});
  strew::generator saved = strew::default_state();
  CHECK((saved.stream() == 6 && saved.position() == 7));
  const auto first = strew::normal(0, 1, {9});
  strew::seed(saved);
  CHECK(strew::normal(0, 1, {9}) == first);
  CHECK(strew::normal(0, 1, {9}, saved) == first);
}

TEST_CASE("bit_generator follows its generator") {
  static_assert(std::uniform_random_bit_generator<strew::bit_generator>);
  strew::generator gen{1};
  strew::bit_generator bits{gen};
  std::vector<std::uint64_t> words(300);
  std::ranges::generate(words, bits);
  CHECK(gen.position() == 300);
  gen = strew::generator{1};
  CHECK(bits() == words[0]);
  std::ignore = strew::bernoulli(0.5, {200}, gen);
  CHECK(bits() == words[201]);
  gen = strew::generator{2};
  gen.discard(202);
  CHECK(bits() != words[202]);
  gen = strew::generator{2, 1};
  gen.discard(203);
  strew::generator same = gen;
  CHECK(bits() == strew::bit_generator{same}());
}

TEST_CASE("torch_cuda_generator gives the values that PyTorch's users have published") {
  const auto is_near = [](const auto& found, const reals& expected) {
    return xt::allclose(found, make({3}, expected), 0, 6e-5);
  };
  strew::torch_cuda_generator gen{42};
  CHECK(is_near(strew::normal(0, 1, {3}, gen), {0.1940, 2.1614, -0.1721}));
  CHECK(!is_near(strew::normal(0, 1, {3}, gen), {0.1940, 2.1614, -0.1721}));
  CHECK(
      is_near(strew::uniform(0, 1, {3}, strew::torch_cuda_generator{0}), {0.3990, 0.5167, 0.0249}));
}

} // namespace
} // namespace testing
