// The expected values are what PyTorch 2.13 drew on the CPU after torch.manual_seed(42).

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <doctest/doctest.h>

#include <strew/strew.hpp>

namespace torch_replay {
namespace {

template <class T>
void check_close(const std::vector<T>& drawn, const std::vector<double>& recorded, double epsilon) {
  REQUIRE(drawn.size() == recorded.size());
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    CHECK(static_cast<double>(drawn[i]) == doctest::Approx(recorded[i]).epsilon(epsilon));
  }
}

TEST_CASE("torch_generator replays whole blocks of normal_") {
  std::vector<float> x(600);
  strew::normal_(x, strew::torch_generator{42});
  check_close<float>({x[15], x[16], x[255], x[256], x[583], x[584], x[599]},
                     {0.762445, 1.642317, 0.222454, -0.685482, 2.184829, 0.525799, -0.086795},
                     1e-5);
}

/// `next` is the `torch.rand(1)` that follows, which shows how many words the call took.
template <class T>
void check_normal(std::size_t count, double first, double last, float next, double epsilon) {
  CAPTURE(count);
  strew::torch_generator gen{42};
  std::vector<T> x(count);
  strew::normal_(x, gen);
  check_close<T>({x.front(), x.back()}, {first, last}, epsilon);
  CHECK(strew::uniform<float>(0, 1, {1}, gen)(0) == next);
}

TEST_CASE("torch_generator replays bernoulli_ with a scalar, float and double p") {
  strew::torch_generator gen{42};
  std::vector<int> x(16);
  strew::bernoulli_(x, 0.3, gen);
  CHECK(x == std::vector{1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0});
  strew::bernoulli_(x, std::vector(16, 0.3F), gen);
  CHECK(x == std::vector{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0});
  strew::bernoulli_(x, std::vector(16, 0.3), gen);
  CHECK(x == std::vector{1, 1, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0});
}

TEST_CASE("torch_generator replays log_normal_") {
  std::vector<double> x(4);
  strew::log_normal_(x, -1.2, 1.2, strew::torch_generator{42});
  check_close(x, {0.4511427030696999, 0.3515410765441372, 0.3990593349637082, 0.3970868063105788},
              1e-14);
}

TEST_CASE("torch_generator replays normal_ below, at and above 16 elements") {
  check_normal<float>(15, 0.336690366, -0.988959908, 0.886013687F, 1e-6);
  check_normal<float>(16, 1.92691529, 0.76244539, 0.885442913F, 1e-6);
  check_normal<float>(19, 1.92691529, 0.803409338, 0.808974981F, 1e-6);
  check_normal<double>(15, 0.33669035438385886, -0.9889598811465726, 0.886013687F, 1e-14);
  check_normal<double>(16, 0.2995562877502637, -1.4920727283504345, 0.886013687F, 1e-14);
  check_normal<double>(19, 0.2995562877502637, -1.526543923410825, 0.949721396F, 1e-14);
  check_normal<strew::bfloat16>(15, 0.3359375, -0.98828125, 0.886013687F, 1e-6);
  check_normal<strew::bfloat16>(16, 1.9296875, 0.76171875, 0.885442913F, 1e-6);
  check_normal<strew::bfloat16>(19, 1.9296875, 0.859375, 0.886013687F, 1e-6);
}

TEST_CASE("torch_generator keeps the spare normal across other calls") {
  strew::torch_generator gen{42};
  std::vector<float> three(3);
  std::vector<float> two(2);
  std::vector<float> one(1);
  strew::normal_(three, gen);
  strew::uniform_(two, -1, 3, gen);
  strew::normal_(one, gen);
  check_close(three, {0.336690366, 0.128809407, 0.234462366}, 1e-6);
  check_close(two, {2.76308584, -0.467256308}, 1e-6);
  check_close(one, {0.23033303}, 1e-6);
}

TEST_CASE("torch_generator turns a uniform value that rounds to high into low") {
  std::vector<strew::bfloat16> x(12);
  strew::uniform_(x, 64, 66, strew::torch_generator{42});
  check_close(x, {64, 64, 65, 64, 65, 65, 64.5, 65.5, 64, 64.5, 64, 65}, 1e-6);
}

TEST_CASE_TEMPLATE("per_row gives each of PyTorch's generators its own row", G,
                   strew::torch_generator, strew::torch_cuda_generator) {
  for (const int length : {3, 19, 5000}) {
    std::vector gens{G{42}, G{7}};
    std::vector alone = gens;
    std::vector<float> memory(2 * static_cast<std::size_t>(length + 1));
    const auto rows = strew::borrow(memory.data(), {2, length}, {length + 1, 1});
    for (int call = 0; call < 2; ++call) {
      strew::normal_(rows, strew::per_row(gens));
      for (const std::size_t row : {0U, 1U}) {
        CHECK(strew::as_xtensor(strew::select(rows, 0, row)) ==
              strew::normal(0, 1, {length}, alone[row]));
      }
    }
    CHECK((gens == alone));
  }
}

TEST_CASE("torch_generator replays multinomial, with replacement and without") {
  const std::vector weights{0.1F, 0.0F, 2.0F, 0.7F, 1.2F};
  strew::torch_generator gen{42};
  CHECK(strew::multinomial(weights, 12, true, gen) ==
        xt::xarray<std::int64_t>{2, 2, 2, 2, 3, 2, 4, 4, 2, 2, 2, 2});
  CHECK(strew::multinomial(weights, 3, false, gen) == xt::xarray<std::int64_t>{4, 2, 3});
}

TEST_CASE("per_row replays multinomial too") {
  std::vector gens{strew::torch_generator{1}, strew::torch_generator{2}};
  const auto weights = strew::uniform(0, 1, {2, 50}, strew::generator{0});
  const auto drawn = strew::multinomial(weights, 9, false, strew::per_row(gens));
  CHECK(xt::view(drawn, 1) ==
        strew::multinomial(xt::view(weights, 1), 9, false, strew::torch_generator{2}));
}

TEST_CASE("a replay that could not match is refused") {
  xt::xarray<float> x = xt::ones<float>({4, 6});
  strew::torch_generator gen{42};
  const doctest::Contains advice("use a dense tensor and strew::copy_");
  CHECK_THROWS_WITH_AS(strew::normal_(xt::transpose(x), gen), advice, std::invalid_argument);
  CHECK_THROWS_WITH(strew::bernoulli_(strew::slice(x, {.axis = 1, .stop = 3}),
                                      x(0, 0) * xt::ones<float>({3}), gen),
                    advice);
  CHECK_THROWS_WITH(strew::uniform_(strew::select(x, 1, 0), 0, 1, strew::torch_cuda_generator{1}),
                    advice);
  CHECK_THROWS_WITH(strew::multinomial(xt::transpose(x), 1, true, gen), advice);
  CHECK((gen == strew::torch_generator{42} && xt::all(xt::equal(x, 1))));
  strew::normal_(strew::slice(x, {.start = 1, .stop = 2, .step = 3}), gen);
  CHECK(x(1, 0) == strew::normal(0, 1, {6}, strew::torch_generator{42})(0));
}

TEST_CASE("32 bits of a torch_generator's seed count") {
  CHECK(strew::torch_generator{42} == strew::torch_generator{42 + (std::int64_t{1} << 32)});
  CHECK(strew::torch_generator{42} != strew::torch_generator{42 + (std::int64_t{1} << 31)});
}

TEST_CASE("torch_generator's words are those of std::mt19937") {
  std::mt19937 reference(7);
  std::vector<float> expected(2000);
  for (float& unit : expected) {
    unit = static_cast<float>(reference() % (1U << 24)) * 0x1p-24F;
  }
  std::vector<float> drawn(expected.size());
  strew::uniform_(drawn, 0, 1, strew::torch_generator{7});
  CHECK(drawn == expected);
}

} // namespace
} // namespace torch_replay
