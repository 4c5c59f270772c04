// strew's use of the CUDA runtime, against one that only keeps the order of its streams. It has two
// GPUs, and shows what one card cannot: which contexts a thread makes, and what a free waits for.

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <strew/cuda/runtime/card_memory.hpp>

#include <set>
#include <string>

namespace mock {

/// The numbers of the steps that a point of a stream comes after.
using past = std::set<int>;

struct stream_key {
  cudaStream_t handle;
  int device;
  int thread;
  auto operator<=>(const stream_key&) const = default;
};

struct runtime_state {
  std::map<stream_key, past> streams;
  std::map<cudaEvent_t, past> events;
  std::map<void*, past> freed_after;
  std::map<void*, int> made_at;
  std::set<int> contexts;
  past finished;
  bool has_pools = true;
  int steps = 0;
};

runtime_state now;
std::atomic<int> threads = 0;
std::uintptr_t next_handle = 4096;
thread_local int device = 0;
thread_local const int thread = ++threads;

template <class Handle>
Handle new_handle() {
  return reinterpret_cast<Handle>(next_handle += 4096); // NOLINT(performance-no-int-to-ptr)
}

past& past_of(cudaStream_t handle) {
  now.contexts.insert(device);
  const bool is_default = handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  past& own =
      now.streams[{handle, is_default ? device : 0, handle == cudaStreamPerThread ? thread : 0}];
  for (const auto& [key, other] : now.streams) {
    if (handle == cudaStreamLegacy && key.handle == cudaStreamPerThread && key.device == device) {
      own.insert(other.begin(), other.end());
    }
  }
  return own;
}

int add_step(cudaStream_t handle) { return *past_of(handle).insert(++now.steps).first; }

cudaError_t allocate(void** data, cudaStream_t handle) {
  if (!now.has_pools) {
    return cudaErrorNotSupported;
  }
  *data = new_handle<void*>();
  now.made_at[*data] = add_step(handle);
  return cudaSuccess;
}

} // namespace mock

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "operation not supported"; }
cudaError_t cudaGetDevice(int* device) { return *device = mock::device, cudaSuccess; }
cudaError_t cudaSetDevice(int device) {
  return mock::now.contexts.insert(mock::device = device), cudaSuccess;
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) {
  return mock::now.contexts.insert(mock::device), cudaSuccess;
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return *status = cudaStreamCaptureStatusNone, cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* made, unsigned) {
  return *made = mock::new_handle<cudaStream_t>(), cudaSuccess;
}
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return mock::now.streams.erase({handle, 0, 0}), cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return mock::now.finished.merge(mock::past(mock::past_of(handle))), cudaSuccess;
}
cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned) {
  return mock::past_of(handle).merge(mock::past(mock::now.events.at(event))), cudaSuccess;
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* made, unsigned) {
  return *made = mock::new_handle<cudaEvent_t>(), cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return mock::now.events[event] = mock::past_of(handle), cudaSuccess;
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return std::ranges::includes(mock::now.finished, mock::now.events.at(event)) ? cudaSuccess
                                                                               : cudaErrorNotReady;
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return mock::now.events.erase(event), cudaSuccess;
}
cudaError_t cudaMemPoolCreate(cudaMemPool_t* made, const cudaMemPoolProps*) {
  *made = mock::new_handle<cudaMemPool_t>();
  return mock::now.has_pools ? cudaSuccess : cudaErrorNotSupported;
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMallocAsync(void** data, std::size_t, cudaStream_t handle) {
  return mock::allocate(data, handle);
}
cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t, cudaMemPool_t, cudaStream_t handle) {
  return mock::allocate(data, handle);
}
cudaError_t cudaMemcpyAsync(void*, const void*, std::size_t, cudaMemcpyKind, cudaStream_t handle) {
  return mock::add_step(handle), cudaSuccess;
}
cudaError_t cudaFreeAsync(void* data, cudaStream_t handle) {
  return mock::now.freed_after[data] = mock::past_of(handle), cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)

namespace {

namespace runtime = strew::detail::gpu::runtime;
using strew::detail::device_allocation;
using strew::detail::memory_use;

struct fresh_runtime {
  fresh_runtime() { mock::now = {}; }
};

device_allocation result_on(cudaStream_t owner) {
  device_allocation made;
  REQUIRE(runtime::allocate("test", owner, 1000, memory_use::result, made));
  return made;
}

/// Queues one step on a byte of the memory, as an op does, and returns its number.
int use(const device_allocation& memory, cudaStream_t stream, int offset = 0) {
  runtime::stream_use call;
  call.add(stream, static_cast<const char*>(memory.data) + offset);
  const int made = mock::now.made_at.at(memory.data);
  CHECK((mock::past_of(stream).contains(made) || mock::now.finished.contains(made)));
  return mock::add_step(stream);
}

TEST_CASE_FIXTURE(fresh_runtime, "a free waits for the ops of other streams, which may be gone") {
  device_allocation generator;
  REQUIRE(runtime::allocate_lasting("test", nullptr, "position", 8, generator));
  for (const device_allocation& memory : {result_on(nullptr), generator}) {
    auto* const handle = mock::new_handle<cudaStream_t>();
    mock::past steps{use(memory, handle, 7), use(memory, mock::new_handle<cudaStream_t>())};
    cudaStreamDestroy(handle);
    steps.insert(use(memory, handle)); // a new stream may get the old one's handle
    runtime::release(memory);
    CHECK(std::ranges::includes(mock::now.freed_after.at(memory.data), steps));
  }
  CHECK(mock::now.events.empty());
}

TEST_CASE_FIXTURE(fresh_runtime, "events are made only for other streams, and do not pile up") {
  auto* const owner = mock::new_handle<cudaStream_t>();
  auto* const other = mock::new_handle<cudaStream_t>();
  const device_allocation memory = result_on(owner);
  use(memory, owner);
  runtime::stream_use().add(other, static_cast<const char*>(memory.data) + 1000);
  CHECK(mock::now.events.empty());
  for (int call = 0; call < 100; ++call) {
    use(memory, other);
    cudaStreamSynchronize(other);
  }
  CHECK(mock::now.events.size() == 2);
  runtime::release(memory);
}

TEST_CASE_FIXTURE(fresh_runtime, "a later thread is not taken for the one that made a tensor") {
  device_allocation memory;
  int step = 0;
  std::thread([&] {
    memory = result_on(cudaStreamPerThread);
    step = use(memory, cudaStreamPerThread);
  }).join();
  std::thread([&] { runtime::release(memory); }).join();
  CHECK(mock::now.freed_after.at(memory.data).contains(step));
}

TEST_CASE_FIXTURE(fresh_runtime, "the default stream of another thread is another stream") {
  const device_allocation memory = result_on(cudaStreamPerThread);
  int step = 0;
  std::thread([&] { step = use(memory, cudaStreamPerThread); }).join();
  runtime::release(memory);
  CHECK(mock::now.freed_after.at(memory.data).contains(step));
}

TEST_CASE_FIXTURE(fresh_runtime, "a tensor that ends on a new thread touches no other GPU") {
  device_allocation memory;
  std::thread([&] {
    cudaSetDevice(1);
    memory = result_on(nullptr);
  }).join();
  std::thread([&] {
    runtime::release(memory);
    CHECK(mock::device == 0);
  }).join();
  CHECK(mock::now.freed_after.at(memory.data).contains(mock::now.made_at.at(memory.data)));
  CHECK(mock::now.contexts == std::set{1});
}

TEST_CASE_FIXTURE(fresh_runtime, "a GPU without memory pools gets a message that names them") {
  mock::now.has_pools = false;
  strew::detail::kept().pools.clear();
  for (const memory_use kind : {memory_use::result, memory_use::scratch}) {
    const strew::error_scope errors;
    device_allocation made;
    CHECK_FALSE(runtime::allocate("test", nullptr, 8, kind, made));
    CHECK(errors.kind() == strew::error_kind::device);
    CHECK(errors.message().find("cudaDevAttrMemoryPoolsSupported") != std::string::npos);
  }
}

} // namespace
