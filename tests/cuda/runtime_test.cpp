// How strew gets on with the CUDA runtime, and with its user's own calls of it.

#include "support/test_stream.hpp"

#ifdef __CUDACC__

namespace testing {
namespace {

std::uint64_t attribute_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  std::uint64_t value = 0;
  REQUIRE(cudaMemPoolGetAttribute(pool, attribute, &value) == cudaSuccess);
  return value;
}

/// A pool that is the device's current one while it lives.
struct users_pool {
  users_pool() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    REQUIRE(cudaDeviceGetMemPool(&before, 0) == cudaSuccess);
    REQUIRE(cudaMemPoolCreate(&pool, &properties) == cudaSuccess);
    REQUIRE(cudaDeviceSetMemPool(0, pool) == cudaSuccess);
  }
  ~users_pool() {
    cudaDeviceSetMemPool(0, before);
    cudaMemPoolDestroy(pool);
  }

  std::uint64_t used() const {
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    return attribute_of(pool, cudaMemPoolAttrUsedMemCurrent);
  }

  cudaMemPool_t before = nullptr;
  cudaMemPool_t pool = nullptr;
};

/// Ops that need scratch memory, a scan, a sort and a wait.
void run_demanding_ops() {
  shared_vector<float> x{1, 2, 4};
  shared_vector<std::uint8_t> mask{1, 0, 1};
  shared_vector<int> index(100, 1);
  const auto view = placed(strew::borrow(x));
  strew::index_add_(view, placed(strew::borrow(index)), 0, 1);
  const auto picked = strew::masked_select(view, placed(strew::borrow(mask)));
  CHECK(read_result(picked).items == std::vector{1.0F, 4.0F});
  CHECK(x[1] == 102);
}

TEST_CASE("an error that the user has handled is not taken for strew's") {
  void* data = nullptr;
  REQUIRE(cudaMalloc(&data, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  run_demanding_ops();
}

TEST_CASE("scratch memory has its own pool, and results are in the user's") {
  const users_pool users;
  shared_vector<float> x(3);
  shared_vector<int> index(100, 1);
  const auto add = [&] {
    strew::index_add_(placed(strew::borrow(x)), placed(strew::borrow(index)), 0, 1);
  };
  add();
  CHECK(attribute_of(users.pool, cudaMemPoolAttrUsedMemHigh) == 0);
  const strew::cuda::tensor<std::uint8_t> result({300 << 20});
  add();
  CHECK(users.used() >= 300 << 20);
  CHECK(attribute_of(users.pool, cudaMemPoolAttrReleaseThreshold) == 0);
  const cudaMemPool_t own = strew::detail::kept().pools.at(0);
  CHECK(attribute_of(own, cudaMemPoolAttrUsedMemHigh) > 0);
  CHECK(attribute_of(own, cudaMemPoolAttrUsedMemCurrent) < 1 << 20);
  CHECK(attribute_of(own, cudaMemPoolAttrReleaseThreshold) >= 256 << 20);
}

TEST_CASE("a tensor that ends during a capture is freed, and the capture is unharmed") {
  const users_pool users;
  shared_vector<float> x(1);
  test_stream stream;
  for (const cudaStream_t owner : {stream.handle(), cudaStream_t{}}) {
    std::optional<strew::cuda::tensor<float>> made;
    {
      const strew::cuda::stream_scope scope{owner};
      made.emplace(strew::cuda::tensor<float>({1000}));
    }
    CHECK(users.used() > 0);
    const strew::cuda::stream_scope scope{stream.handle()};
    stream.capture([&] {
      made.reset();
      strew::index_add_(placed(strew::borrow(x)), 0, 0, 1);
    });
    CHECK(stream.captured_steps() == 1);
    stream.replay();
    scope.check();
    CHECK(users.used() == 0);
  }
  CHECK(x[0] == 2);
}

TEST_CASE("a tensor and a generator may end while another stream has yet to use them") {
  shared_vector<float> x(1000);
  const test_stream stream;
  {
    strew::cuda::generator gen{strew::generator{42}};
    strew::cuda::tensor<float> noise({1000});
    const strew::cuda::stream_scope scope{stream.handle()};
    strew::normal_(noise, gen);
    strew::copy_(placed(strew::borrow(x)), strew::slice(noise, {.step = -1}));
  }
  REQUIRE(cudaStreamSynchronize(nullptr) == cudaSuccess);
  REQUIRE(cudaStreamSynchronize(stream.handle()) == cudaSuccess);
  std::vector<float> expected(1000);
  strew::normal_(expected, strew::generator{42});
  CHECK(std::equal(expected.rbegin(), expected.rend(), x.begin()));
}

TEST_CASE("a checked call on one stream leaves the capture of another alone") {
  shared_vector<float> x(3);
  shared_vector<int> index(100, 1);
  const auto view = placed(strew::borrow(x));
  const auto list = placed(strew::borrow(index));
  test_stream stream;
  stream.capture([&] {
    strew::index_add_(view, list, 0, 1);
    settle();
  });
  CHECK(stream.captured_steps() == 0);
  CHECK(x[1] == 100);
}

TEST_CASE("another GPU's tensor is refused, and is freed there") {
  int count = 0;
  REQUIRE(cudaGetDeviceCount(&count) == cudaSuccess);
  if (count < 2) {
    MESSAGE("skipped: it needs two GPUs");
    return;
  }
  const users_pool users;
  std::optional<strew::cuda::tensor<float>> made(strew::cuda::tensor<float>({1000}));
  REQUIRE(cudaSetDevice(1) == cudaSuccess);
  const auto message =
      message_of<std::invalid_argument>([&] { strew::index_fill_(*made, {0}, 0, 1); });
  CHECK(message.starts_with(
      "index_fill_: a tensor is on GPU 0, which the current one, GPU 1, cannot reach"));
  CHECK(message.find("cudaMemPoolSetAccess") != std::string::npos);
  made.reset();
  int current = 0;
  CHECK((cudaGetDevice(&current) == cudaSuccess && current == 1));
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
  CHECK(users.used() == 0);
}

} // namespace
} // namespace testing

#endif
