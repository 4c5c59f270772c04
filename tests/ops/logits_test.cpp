#include "support/common.hpp"

namespace testing {
namespace {

using strew::sampling_options;

/// The tokens that these options leave.
ints staying(const reals& logits, const sampling_options& options) {
  const auto found = strew::nonzero(strew::softmax(logits, options));
  return {found.begin(), found.end()};
}

TEST_CASE("the cuts apply in order, and equal logits share a fate") {
  const reals logits{std::log(0.1), std::log(0.4), std::log(0.2),
                     -HUGE_VAL,     std::log(0.2), std::log(0.1)};
  CHECK(staying(logits, {}) == ints{0, 1, 2, 4, 5});
  CHECK(staying(logits, {.top_k = 2}) == ints{1, 2, 4});
  CHECK(staying(logits, {.top_k = -1}) == staying(logits, {.top_k = SIZE_MAX}));
  CHECK(staying(logits, {.top_p = 0.45}) == ints{1, 2, 4});
  CHECK(staying(logits, {.top_k = 2, .top_p = 0.45}) == ints{1});
  CHECK(staying(logits, {.top_p = 0.45, .min_p = 0.3}) == ints{1, 2, 4});
  CHECK(staying(logits, {.temperature = 0.5, .min_p = 0.3}) == ints{1});
  const reals tied{1, 3, 3, -0.0};
  CHECK(staying(tied, {.temperature = 0}) == ints{1});
  for (const sampling_options& options :
       {sampling_options{.top_k = 1}, {.top_p = 0}, {.min_p = 1}, {.temperature = 1e-320}}) {
    CHECK(values(strew::softmax(tied, options)) == reals{0, 0.5, 0.5, 0});
  }
}

TEST_CASE("options take any usual number type, and a row's serve all of its lines") {
  const float temperature = 0.5F;
  const std::size_t k = 1;
  const auto logits = make({2, 2, 3}, {0, 9, 1, 5, 0, 0, 0, 0, 3, 0, 3, 0});
  strew::generator gen{1};
  CHECK(values(strew::categorical(logits, {.temperature = temperature, .top_k = k}, gen)) ==
        reals{1, 0, 2, 1});
  CHECK(gen.position() == 4);
  const std::array<sampling_options, 2> each{{{.temperature = 0}, {.temperature = 1e300}}};
  const float third = 1.0F / 3;
  CHECK(values(strew::softmax(logits, each)) ==
        reals{0, 1, 0, 1, 0, 0, third, third, third, third, third, third});
  CHECK(strew::categorical(reals{-HUGE_VAL, 0}).dimension() == 0);
  CHECK(strew::categorical(xt::view(logits, 0, 0) * 100)() == 1);
  static_assert(std::is_same_v<decltype(strew::softmax(make<half>({1})))::value_type, half>);
}

TEST_CASE("bad logits and options are named with their row, and nothing changes") {
  const auto refusal_of = [](const reals& items, const auto& options) {
    std::vector<std::int8_t> tokens(2, 7);
    strew::generator gen{1};
    std::string message = message_of<std::invalid_argument>([&] {
      strew::categorical(strew::into(tokens), make({2, std::ssize(items) / 2}, items), options,
                         gen);
    });
    CHECK((values(tokens) == reals{7, 7} && gen == strew::generator{1}));
    return message;
  };
  const sampling_options plain;
  const reals good{0, 1, 2, 3};
  CHECK(refusal_of({0, 1, 2, NAN}, plain) ==
        "categorical: row 1 holds NaN, but a logit must be finite or -inf");
  CHECK(refusal_of({HUGE_VAL, 1, 2, 3}, plain).starts_with("categorical: row 0 holds inf"));
  CHECK(refusal_of({0, 1, -HUGE_VAL, -HUGE_VAL}, plain) ==
        "categorical: row 1 has no logit above -inf");
  CHECK(refusal_of({}, plain) == "categorical: row 0 has no logit above -inf");
  CHECK(refusal_of(good, sampling_options{.temperature = -1}) ==
        "categorical: temperature must be finite and at least 0, but is -1");
  CHECK(refusal_of(good, std::vector<sampling_options>{{}, {.top_p = 1.5}}) ==
        "categorical: top_p must be in [0, 1], but is 1.5 for row 1");
  CHECK(refusal_of(good, std::vector<sampling_options>(3))
            .starts_with("categorical: options (3) must have one entry for each index of axis 0"));
  CHECK(refusal_of(good, strew::broadcast_to(strew::borrow(&plain, {}), {2, 1}))
            .starts_with("categorical: options (2, 1) must have one entry"));
  CHECK_THROWS_AS(std::ignore = strew::softmax(good, std::vector<sampling_options>(4)),
                  std::invalid_argument);
  CHECK(refusal_of(reals(258), plain)
            .ends_with("holds indices up to 127, but an axis has length 129"));
  const float one = 1;
  CHECK(message_of<std::length_error>([&] {
          return strew::categorical(strew::borrow(&one, {(1 << 24) + 1}, {0}));
        }) == "categorical: a row has 16777217 logits, but the limit is 2^24");
}

TEST_CASE("a long row takes its token from where the default generator then stands") {
  const auto logits = strew::normal<float>(0, 1, {3, 5000}, strew::generator{1});
  strew::seed(5);
  const auto tokens = strew::categorical(logits);
  CHECK(tokens == strew::categorical(logits, strew::generator{5}));
  CHECK(strew::default_state().position() == 3);
}

/// Stands for another thread, which uses the default generator once the logits have been checked.
struct interrupting_executor {
  static std::size_t concurrency() { return 2; }

  void run(std::size_t count, strew::task_ref task) {
    for (std::size_t i = 0; i < count; ++i) {
      task(i);
    }
    if (++runs == 1) {
      strew::seed(next);
    }
  }

  strew::generator next;
  int runs = 0;
};

TEST_CASE("a token that was drawn early is dropped if the default generator moves on") {
  const auto logits = strew::normal<float>(0, 1, {8, 100000}, strew::generator{1});
  strew::generator later{5};
  later.discard(1);
  for (const strew::generator& next : {strew::generator{6}, strew::generator{5, 1}, later}) {
    const auto expected = strew::categorical(logits, strew::generator{next});
    strew::seed(5);
    const strew::executor_scope scope{interrupting_executor{next}};
    CHECK(strew::categorical(logits) == expected);
  }
}

TEST_CASE("a cut that is met exactly keeps no more") {
  const reals halves{-std::log(2.0), 0, -std::log(2.0)};
  const auto tokens = strew::categorical(strew::broadcast_to(halves, {100, 3}), {.top_p = 0.5},
                                         strew::generator{1});
  CHECK(values(tokens) == reals(100, 1));

  std::vector<float> levels(20000);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = static_cast<float>(i % 4);
  }
  for (const int top_k : {5000, 10000, 15000}) {
    CHECK(strew::count_nonzero(strew::softmax(levels, {.top_k = top_k})) == top_k);
  }
}

} // namespace
} // namespace testing
