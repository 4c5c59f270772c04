// Merges image features into a prompt's embeddings, and then fills a cache one token at a time, by
// replaying one CUDA graph. The position of each step is in device memory.

#include <strew/cuda.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "../check.hpp"

namespace {

constexpr int tokens = 12;
constexpr int hidden = 64;

void require(cudaError_t result) {
  if (result != cudaSuccess) {
    check(false, cudaGetErrorString(result));
  }
}

std::vector<float> to_host(const strew::cuda::tensor<float>& tensor) {
  std::vector<float> items(static_cast<std::size_t>(tensor.size()));
  require(cudaMemcpy(items.data(), tensor.data(), items.size() * sizeof(float),
                     cudaMemcpyDeviceToHost));
  return items;
}

void run(cudaStream_t stream) {
  const strew::cuda::stream_scope scope{stream, strew::cuda::deferred};
  strew::cuda::generator gen{strew::generator{42}};

  // Tokens 2 to 5 of the prompt stand for an image.
  auto embeds = strew::uniform<float>(0, 1, {tokens, hidden}, gen);
  const auto features = strew::uniform<float>(5, 6, {4, hidden}, gen);
  auto is_image = strew::bernoulli(0, {tokens}, gen);
  strew::slice_scatter_(is_image, true, {.start = 2, .stop = 6});
  strew::masked_scatter_(embeds, strew::unsqueeze(is_image, -1), features, strew::exact);

  strew::cuda::tensor<float> cache({tokens, hidden});
  strew::cuda::tensor<float> token({1, hidden});
  strew::cuda::tensor<int> position({1});
  strew::slice_scatter_(position, 0, {.axis = 0});

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t step = nullptr;
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  strew::index_select(strew::into(token), embeds, position);
  strew::index_copy_(cache, position, 0, token);
  strew::index_add_(position, 0, 0, 1);
  require(cudaStreamEndCapture(stream, &graph));
  require(cudaGraphInstantiate(&step, graph));

  for (int i = 0; i < tokens; ++i) {
    require(cudaGraphLaunch(step, stream));
  }
  scope.check();
  const std::vector<float> cached = to_host(cache);
  check(cached == to_host(embeds), "the cache holds each token");
  check(std::ranges::count_if(cached, [](float item) { return item >= 5; }) == 4 * hidden,
        "four of them are the image's");

  require(cudaGraphLaunch(step, stream));
  const strew::error_scope errors;
  scope.check();
  check(errors.kind() == strew::error_kind::out_of_range, std::string(errors.message()).c_str());
  check(to_host(cache) == cached, "one step too many wrote nothing, and the context still works");

  require(cudaGraphExecDestroy(step));
  require(cudaGraphDestroy(graph));
}

} // namespace

int main() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream));
  run(stream);
  require(cudaStreamDestroy(stream));
}
