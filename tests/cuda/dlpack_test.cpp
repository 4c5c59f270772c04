#include <tuple>

#include <strew/interop/dlpack.hpp>

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("a DLPack tensor on the GPU is borrowed, and one on the CPU is not") {
  shared_vector<half> memory(7, half(0.0F));
  std::array<std::int64_t, 2> shape{2, 3};
  std::array<std::int64_t, 2> strides{1, 2};
  DLTensor exported{memory.data(), {kDLCUDA, 0},   2, {kDLFloat, 16, 1},
                    shape.data(),  strides.data(), 2};
  strew::select_scatter_(strew::cuda::borrow<half>(exported), 1, 0, 1);
  settle();
  CHECK(values(memory) == reals{0, 0, 1, 0, 1, 0, 1});
  CHECK_THROWS_AS(strew::cuda::borrow<float>(exported), std::invalid_argument);
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = strew::borrow<half>(exported);
        }).ends_with("or use strew::cuda::borrow"));
#ifdef DLPACK_FLAG_BITMASK_READ_ONLY
  const DLManagedTensorVersioned read_only{
      {1, 0}, nullptr, nullptr, DLPACK_FLAG_BITMASK_READ_ONLY, exported};
  CHECK(strew::cuda::borrow<const half>(read_only).size() == 6);
  CHECK_THROWS_AS(strew::cuda::borrow<half>(read_only), std::invalid_argument);
#endif
  exported.device.device_id = 1;
  CHECK_THROWS_AS(static_cast<void>(strew::detail::check_cuda_device(exported, 0)),
                  std::invalid_argument);
  exported.device = {kDLCPU, 0};
  CHECK_THROWS_AS(strew::cuda::borrow<half>(exported), std::invalid_argument);
}

} // namespace
} // namespace testing
