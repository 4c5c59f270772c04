#include <thread>

#include "../../examples/thread_pool.hpp"
#include "support/common.hpp"

#ifdef _OPENMP
#include <strew/parallel/openmp.hpp>
#endif
#ifdef STREW_TEST_TBB
#include <oneapi/tbb/global_control.h>
#include <strew/parallel/tbb.hpp>
#endif

namespace testing {
namespace {

/// Large enough calls of each kind of loop, with duplicate indices.
std::vector<float> run_large_ops() {
  strew::generator gen{1};
  auto x = strew::normal<float>(0, 1, {1024, 1024}, gen);
  const auto value = strew::log_normal<float>(0, 1, {1024, 1024}, gen);
  const auto mask = strew::bernoulli(0.5, {1024, 1024}, gen);
  std::vector<int> index(1024);
  std::ranges::generate(index, [next = 0]() mutable { return next++ * 7 % 500; });
  strew::masked_scatter_(x, mask, value);
  strew::index_add_(x, index, 0, value);
  strew::index_copy_(x, index, 1, strew::index_select(value, index, 0));
  strew::slice_scatter_(x, strew::slice(xt::transpose(value), {.step = 2}),
                        {.start = 1, .step = 2});
  return {x.data(), x.data() + x.size()};
}

/// Forwards to another executor, and counts the regions that reach it.
template <class E>
struct counting_executor {
  std::size_t concurrency() const { return std::max<std::size_t>(inner.concurrency(), 2); }
  void run(std::size_t count, strew::task_ref task) {
    ++regions;
    inner.run(count, task);
  }
  E inner;
  int regions = 0;
};

template <class E>
void check_executor(counting_executor<E>&& pool) {
  const std::vector<float> expected = run_large_ops();
  const strew::executor_scope scope{pool};
  CHECK(run_large_ops() == expected);
  CHECK(pool.regions >= 8);
}

TEST_CASE("a user's pool gives the bits of one thread") {
  check_executor<thread_pool>({thread_pool(3)});
}

#ifdef _OPENMP
TEST_CASE("OpenMP gives the bits of one thread") {
  check_executor<strew::openmp_executor>({strew::openmp_executor{3}});
  CHECK_THROWS_AS(strew::openmp_executor{0}, std::invalid_argument);
}
#endif

#ifdef STREW_TEST_TBB
TEST_CASE("oneTBB gives the bits of one thread") { check_executor<strew::tbb_executor>({}); }

TEST_CASE("a oneTBB thread that waits for an op takes up none of its caller's other tasks") {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 8);
  std::atomic<int> interruptions = 0;
  tbb::task_arena(8).execute([&] {
    tbb::parallel_for(0, 400, [&](int seed) {
      thread_local std::vector<float> buffer(1 << 17);
      thread_local bool in_use = false;
      interruptions += std::exchange(in_use, true) ? 1 : 0;
      const strew::executor_scope scope{strew::tbb_executor{}};
      strew::normal_(buffer, strew::generator{seed});
      in_use = false;
    });
  });
  CHECK(interruptions == 0);
}
#endif

TEST_CASE("a scope applies to large ops of its own thread, while it lives") {
  std::vector<float> x(1 << 20);
  counting_executor<thread_pool> outer{thread_pool(2)};
  const strew::executor_scope scope{outer};
  strew::normal_(std::span(x).first(100));
  std::thread([&] { strew::normal_(x); }).join();
  {
    struct serial {
      static std::size_t concurrency() { return 1; }
      static void run(std::size_t /*count*/, strew::task_ref /*task*/) { std::abort(); }
    };
    const strew::executor_scope inner{serial{}};
    strew::normal_(x);
  }
  CHECK(outer.regions == 0);
  strew::normal_(x);
  CHECK(outer.regions == 1);
}

TEST_CASE("two threads may write views that interleave") {
  std::vector<float> x(1 << 14);
  const auto mask = strew::bernoulli(0.5, {1 << 13}, strew::generator{1});
  const auto work = [&](int parity) {
    const auto mine = strew::slice(x, {.start = parity, .step = 2});
    for (int round = 0; round < 50; ++round) {
      strew::uniform_(mine, parity, parity);
      strew::masked_fill_(mine, mask, parity + 2);
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  std::vector<float> expected;
  for (const bool selected : mask) {
    expected.insert(expected.end(), {selected ? 2.0F : 0.0F, selected ? 3.0F : 1.0F});
  }
  CHECK(x == expected);
}

} // namespace
} // namespace testing
