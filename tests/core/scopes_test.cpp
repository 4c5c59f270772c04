#include <memory>

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("error scopes may end in any order") {
  auto x = make({1});
  auto older = std::make_unique<strew::error_scope>();
  auto middle = std::make_unique<strew::error_scope>();
  auto newer = std::make_unique<strew::error_scope>();
  middle.reset();
  strew::index_fill_(x, {1}, 0, 1);
  CHECK((newer->failed() && !older->failed()));
  older.reset();
  newer.reset();
  CHECK_THROWS_AS(strew::index_fill_(x, {1}, 0, 1), std::out_of_range);
}

TEST_CASE("executor scopes may end in any order") {
  struct counting_pool {
    static std::size_t concurrency() { return 2; }
    void run(std::size_t count, strew::task_ref task) {
      for (++runs; count > 0;) {
        task(--count);
      }
    }
    int runs = 0;
  };
  counting_pool first;
  counting_pool second;
  std::vector<float> x(1 << 16);
  auto older = std::make_unique<strew::executor_scope>(first);
  auto newer = std::make_unique<strew::executor_scope>(second);
  older.reset();
  strew::normal_(x);
  newer.reset();
  strew::normal_(x);
  CHECK((first.runs == 0 && second.runs == 1));
}

} // namespace
} // namespace testing
