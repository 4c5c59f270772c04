#include <tuple>

#include "support/test_stream.hpp"

namespace testing {
namespace {

namespace cuda = strew::cuda;

template <class T>
auto on_device(shared_vector<T>& items) {
  return placed(strew::borrow(items));
}

using floats = shared_vector<float>;

TEST_CASE("a bad index writes nothing, and the next call works") {
  floats x(4);
  shared_vector<int> index{0, 9, -7};
  CHECK(message_of<std::out_of_range>([&] {
          strew::index_fill_(on_device(x), on_device(index), 0, 1);
        }) == "index_fill_: index 9 is out of range for axis 0 of length 4");
  strew::index_fill_(on_device(x), {1}, 0, 2);
  settle();
  CHECK(values(x) == reals{0, 2, 0, 0});
}

TEST_CASE("a deferred scope stops at the first bad call, until it is checked") {
  floats x(4);
  floats few(1);
  shared_vector<std::uint64_t> index{1, UINT64_MAX};
  shared_vector<std::uint8_t> mask{1, 0, 1, 1};
  const test_stream stream;
  const cuda::stream_scope scope{stream.handle(), cuda::deferred};
  strew::select_scatter_(on_device(x), 1, 0, 0);
  strew::index_fill_(on_device(x), on_device(index), 0, 2);
  strew::masked_scatter_(on_device(x), on_device(mask), on_device(few));
  strew::select_scatter_(on_device(x), 3, 0, 2);
  CHECK(message_of<std::out_of_range>([&] { scope.check(); }) ==
        "index_fill_: index 18446744073709551615 is out of range for axis 0 of length 4");
  CHECK(values(x) == reals{1, 0, 0, 0});
  strew::select_scatter_(on_device(x), 4, 0, 3);
  strew::masked_scatter_(on_device(x), on_device(mask), on_device(few));
  strew::error_scope errors;
  scope.check();
  CHECK(errors.message() == "masked_scatter_: mask (4) selects 3 elements, but value (1) has 1");
  errors.clear();
  CHECK(values(x) == reals{1, 0, 0, 4});
}

TEST_CASE("a deferred scope reports at once what the host can see, and refuses to wait") {
  floats x(4);
  shared_vector<std::uint8_t> mask(4);
  const test_stream stream;
  const cuda::stream_scope scope{stream.handle(), cuda::deferred};
  CHECK_THROWS_AS(strew::index_fill_(on_device(x), {4}, 0, 1), std::out_of_range);
  CHECK_THROWS_AS(strew::normal_(on_device(x), 0, -1), std::invalid_argument);
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = strew::masked_select(on_device(x), on_device(mask));
        }) == "masked_select: the size of its result depends on device data, and a deferred scope "
              "cannot wait for that");
  CHECK_THROWS_AS(strew::masked_select(strew::slice(on_device(x), {.stop = 0}),
                                       strew::slice(on_device(mask), {.stop = 0})),
                  std::invalid_argument);
  CHECK_NOTHROW(scope.check());
}

TEST_CASE("an inner scope starts clean, and a scope's end reports nothing") {
  floats x(2);
  shared_vector<int> bad{2};
  const test_stream stream;
  const cuda::stream_scope outer{stream.handle()};
  {
    const cuda::stream_scope failed{stream.handle(), cuda::deferred};
    strew::index_fill_(on_device(x), on_device(bad), 0, 1);
    const cuda::stream_scope inner{stream.handle(), cuda::deferred};
    strew::index_fill_(on_device(x), {0}, 0, 2);
  }
  strew::index_fill_(on_device(x), {1}, 0, 3);
  outer.check();
  CHECK(values(x) == reals{2, 3});
}

TEST_CASE("scopes may end in any order") {
  floats x(2);
  shared_vector<int> bad{2};
  const test_stream stream;
  auto older = std::make_unique<cuda::stream_scope>(stream.handle(), cuda::deferred);
  auto newer = std::make_unique<cuda::stream_scope>(stream.handle(), cuda::deferred);
  older.reset();
  CHECK_NOTHROW(strew::index_fill_(on_device(x), on_device(bad), 0, 1));
  CHECK_THROWS_AS(newer->check(), std::out_of_range);
  newer.reset();
  CHECK_THROWS_AS(strew::index_fill_(on_device(x), on_device(bad), 0, 1), std::out_of_range);
}

TEST_CASE("a cache step is one launch with a position from the host, and two with device indices") {
  floats cache_memory(8 * 16 * 32);
  floats key_memory(8 * 32, 1);
  shared_vector<std::int64_t> slot{5};
  const auto cache = cuda::borrow(cache_memory.data(), {8, 16, 32});
  const auto keys = cuda::borrow(key_memory.data(), {8, 1, 32});
  test_stream stream;
  const cuda::stream_scope waiting{stream.handle()};
  stream.capture([&] { strew::slice_scatter_(cache, keys, {.axis = 1, .start = 5, .stop = 6}); });
  CHECK(stream.captured_steps() == 1);
  stream.capture([&] { strew::index_copy_(cache, 5, 1, keys); });
  CHECK(stream.captured_steps() == 1);
  CHECK(message_of<std::invalid_argument>([&] {
          stream.capture([&] { strew::index_copy_(cache, on_device(slot), 1, keys); });
        }).ends_with("use a strew::cuda::deferred scope"));
  const cuda::stream_scope scope{stream.handle(), cuda::deferred};
  stream.capture([&] { strew::index_copy_(cache, on_device(slot), 1, keys); });
  CHECK(stream.captured_steps() == 2);
}

TEST_CASE("a graph keeps its host lists, and checks device data at each replay") {
  floats x(700);
  shared_vector<int> index{0};
  test_stream stream;
  std::optional<cuda::stream_scope> scope;
  stream.capture([&] {
    scope.emplace(stream.handle(), cuda::deferred);
    strew::index_add_(on_device(x), on_device(index), 0, 100);
    std::vector<int> list(600);
    std::iota(list.begin(), list.end(), 100);
    strew::index_add_(on_device(x), list, 0, 1);
    strew::index_add_(on_device(x), {1, 1}, 0, 1);
    std::ranges::fill(list, 0);
  });
  const auto replay_and_check = [&] {
    stream.replay();
    scope->check(); // NOLINT(bugprone-unchecked-optional-access)
  };
  replay_and_check();
  index[0] = 700;
  CHECK_THROWS_AS(replay_and_check(), std::out_of_range);
  index[0] = 2;
  replay_and_check();
  CHECK(reals{x[0], x[1], x[2], x[99], x[100], x[699]} == reals{100, 4, 100, 0, 2, 2});
}

TEST_CASE("a replayed graph draws new numbers: those of a host generator") {
  floats noise(100);
  floats deviation{1};
  std::vector<float> expected(100);
  strew::generator host{42, 3};
  host.discard(UINT64_MAX - 150);
  test_stream stream;
  const cuda::stream_scope scope{stream.handle(), cuda::deferred};
  cuda::generator gen{host};
  CHECK(message_of<std::invalid_argument>([&] {
          stream.capture([&] { strew::normal_(on_device(noise), host); });
        }).ends_with("use a strew::cuda::generator"));
  CHECK_THROWS_AS(stream.capture([&] { strew::bernoulli_(on_device(noise)); }),
                  std::invalid_argument);
  stream.capture([&] { strew::normal_(on_device(noise), 0, on_device(deviation), gen); });
  for (int replay = 0; replay < 3; ++replay) {
    stream.replay();
    scope.check();
    CHECK(values(noise) == values(strew::normal_(expected, host)));
    CHECK(gen.state() == host);
  }
  deviation[0] = -2;
  stream.replay();
  CHECK(message_of<std::invalid_argument>([&] { scope.check(); }) ==
        "normal_: std must be finite and at least 0, but holds -2");
  CHECK(gen.state() == host);
}

TEST_CASE("a graph that draws tokens follows its options as they change") {
  floats memory(10000);
  const auto logits = strew::normal_(strew::borrow(memory.data(), {2, 5000}), strew::generator{1});
  shared_vector<strew::sampling_options> options(2);
  shared_vector<std::int64_t> tokens(2);
  std::vector<std::int64_t> expected(2);
  strew::generator host{42};
  test_stream stream;
  const cuda::stream_scope scope{stream.handle(), cuda::deferred};
  cuda::generator gen{host};
  stream.capture([&] {
    strew::categorical(strew::into(on_device(tokens)), placed(logits), on_device(options), gen);
  });
  const strew::sampling_options changes[] = {{0}, {0.8, 40, 0.95, 0.05}, {1, 0, 0.3}};
  for (const strew::sampling_options& changed : changes) {
    options[1] = changed;
    stream.replay();
    scope.check();
    CHECK(values(tokens) ==
          values(strew::categorical(strew::into(expected), logits, options, host)));
  }
  options[1].min_p = 2;
  stream.replay();
  CHECK(message_of<std::invalid_argument>([&] { scope.check(); }) ==
        "categorical: min_p must be in [0, 1], but is 2 for row 1");
  CHECK(gen.state() == host);
}

TEST_CASE("the gradients need no wait, unless a scalar is asked for") {
  floats grad{1, 2, 4, 8};
  test_stream stream;
  const cuda::stream_scope scope{stream.handle()};
  std::optional<decltype(strew::index_fill_grad(on_device(grad), 0, 0))> found;
  stream.capture([&] { found = strew::index_fill_grad(on_device(grad), {3, -1, 0}, 0); });
  stream.replay();
  CHECK(float{found->value} == 9); // NOLINT(bugprone-unchecked-optional-access)
}

#ifdef __CUDACC__
TEST_CASE("without a card, a call is an error with CUDA's text, and changes nothing" *
          doctest::skip()) {
  float x = 0;
  strew::generator gen{1};
  CHECK(message_of<std::runtime_error>([&] {
          strew::normal_(cuda::borrow(&x, {1}), gen);
        }).starts_with("CUDA: cudaStreamIsCapturing failed: "));
  strew::error_scope errors;
  const cuda::stream_scope scope{{}, cuda::deferred};
  CHECK(errors.kind() == strew::error_kind::device);
  errors.clear();
  CHECK(shape_of(strew::index_fill(cuda::borrow(&x, {1}), {0}, 0, 1)) == ints{0});
  CHECK((errors.kind() == strew::error_kind::device && gen.position() == 0));
}
#endif

} // namespace
} // namespace testing
