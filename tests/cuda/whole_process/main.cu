// The tests that need a program of their own: one with mixed flags, and a reset of the device.

#include <strew/cuda.hpp>

#include <cstdio>

void fill_on_own_stream(float* data);

namespace {

bool expect(bool holds, const char* what) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", what);
  return holds;
}

float first_of(const float* data) {
  float value = 0;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

bool each_file_keeps_its_stream() {
  thrust::device_vector<float> x(1);
  float* data = x.data().get();
  strew::index_fill_(strew::cuda::borrow(data, {1}), {0}, 0, 1);
  cudaGraph_t graph = nullptr;
  std::size_t nodes = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  fill_on_own_stream(data);
  return cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess &&
         cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess && nodes == 1 &&
         first_of(data) == 1;
}

bool checked_call_works() {
  thrust::device_vector<float> x(1);
  const thrust::device_vector<int> index(100, 0);
  strew::index_add_(x, index, 0, 1);
  return first_of(x.data().get()) == 100;
}

} // namespace

int main() {
  const bool mixes = expect(each_file_keeps_its_stream(), "each file keeps its own default stream");
  const bool resets =
      expect(checked_call_works() && cudaDeviceReset() == cudaSuccess && checked_call_works(),
             "calls go on after cudaDeviceReset");
  return mixes && resets ? 0 : 1;
}
