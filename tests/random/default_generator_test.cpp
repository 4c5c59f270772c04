#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include <strew/random/default_generator.hpp>

#include "support/common.hpp"

namespace testing {
namespace {

reals default_draws(std::int64_t count) { return values(strew::uniform<double>(0, 1, {count})); }

TEST_CASE("after seed(n), ops draw what generator{n} would, and a refused call takes nothing") {
  strew::seed(9);
  strew::generator gen{9};
  CHECK(default_draws(5) == values(strew::uniform<double>(0, 1, {5}, gen)));
  CHECK_THROWS(strew::bernoulli(2, {3}));
  CHECK(values(strew::log_normal(0, 1, {7})) == values(strew::log_normal(0, 1, {7}, gen)));
}

TEST_CASE("threads share out the default stream with no gap or repeat") {
  strew::seed(3);
  std::array<reals, 2> drawn;
  const auto work = [](reals& mine) {
    while (mine.size() < 2000) {
      mine.push_back(default_draws(1)[0]);
    }
  };
  std::thread other(work, std::ref(drawn[0]));
  work(drawn[1]);
  other.join();
  drawn[0].insert(drawn[0].end(), drawn[1].begin(), drawn[1].end());
  reals expected = values(strew::uniform<double>(0, 1, {4000}, strew::generator{3}));
  std::ranges::sort(drawn[0]);
  std::ranges::sort(expected);
  CHECK(drawn[0] == expected);
}

reals draws_of_forked_child() {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  constexpr ssize_t size = 64 * sizeof(double);
  const pid_t child = fork();
  if (child == 0) {
    _exit(write(ends[1], default_draws(64).data(), size) == size ? 0 : 1);
  }
  close(ends[1]);
  reals drawn(64);
  CHECK(::read(ends[0], drawn.data(), size) == size);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return drawn;
}

TEST_CASE("forked children draw numbers of their own, which repeat after a seed") {
  const auto run = [] {
    return std::vector{draws_of_forked_child(), draws_of_forked_child(), default_draws(64)};
  };
  const auto are_distinct = [](const std::vector<reals>& all) {
    return all[0] != all[1] && all[0] != all[2] && all[1] != all[2];
  };
  strew::detail::process_stream = {}; // as at start-up
  CHECK(are_distinct(run()));
  CHECK(are_distinct(run()));
  strew::seed(5);
  const std::vector<reals> seeded = run();
  CHECK(are_distinct(seeded));
  CHECK(seeded[2] == values(strew::uniform<double>(0, 1, {64}, strew::generator{5})));
  strew::seed(5);
  CHECK(run() == seeded);
  strew::seed(strew::default_state());
  CHECK(run()[0] != seeded[0]);
}

TEST_CASE("each generator without a seed is a new one, and they repeat after a seed") {
  strew::seed(5);
  std::vector<strew::generator> gens(3);
  const std::vector first = gens;
  const auto rows = strew::uniform<double>(0, 1, {3, 1}, strew::per_row(gens));
  CHECK((rows(0, 0) != rows(1, 0) && rows(0, 0) != rows(2, 0) && rows(1, 0) != rows(2, 0)));
  CHECK(strew::default_state() == strew::generator{5});
  CHECK(first[0] != strew::generator{5}.derive(0));
  strew::seed(5);
  default_draws(1);
  CHECK((std::vector<strew::generator>(3) == first));
  strew::seed(strew::default_state()); // as when a run goes on from a checkpoint
  CHECK(strew::generator() != first[0]);
}

} // namespace
} // namespace testing
