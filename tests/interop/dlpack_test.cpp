#include <strew/interop/dlpack.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>
#include <strew/base.hpp>

namespace {

struct own_half {
  std::uint16_t bits;
};

/// A (2, 3) tensor at the start of the numbers 0 to 23.
struct exported {
  exported() { std::iota(memory.begin(), memory.end(), 0.0F); }

  alignas(16) std::array<float, 24> memory{};
  std::vector<std::int64_t> shape{2, 3};
  DLTensor tensor{memory.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape.data(), nullptr, 0};
};

std::vector<float> elements(const strew::tensor_view<const float>& view) {
  REQUIRE(view.rank() == 2);
  std::vector<float> result;
  for (int i = 0; i < view.shape()[0]; ++i) {
    for (int j = 0; j < view.shape()[1]; ++j) {
      result.push_back(view(i, j));
    }
  }
  return result;
}

/// Checks that `T` takes this data type and no other.
template <class T>
void check_only_type(int code, int bits) {
  exported source;
  source.tensor.ndim = 1;
  for (std::uint8_t tried_code = 0; tried_code < 9; ++tried_code) {
    for (const int tried_bits : {1, 8, 16, 32, 64, 128}) {
      source.tensor.dtype = {tried_code, static_cast<std::uint8_t>(tried_bits), 1};
      if (tried_code == code && tried_bits == bits) {
        CHECK(strew::borrow<T>(source.tensor).size() == 2);
      } else {
        CHECK_THROWS_AS(strew::borrow<T>(source.tensor), std::invalid_argument);
      }
    }
  }
}

} // namespace

template <>
struct strew::element_traits<own_half> {
  static constexpr auto format = strew::float16_format::binary16;
};

TEST_CASE_FIXTURE(exported, "dlpack: null strides mean dense row-major") {
  const strew::tensor_view<float> view = strew::borrow<float>(tensor);
  CHECK(elements(view) == std::vector<float>{0, 1, 2, 3, 4, 5});
  view(1, 2) = -1;
  CHECK(memory[5] == -1);
  static_assert(
      std::same_as<decltype(strew::borrow<const float>(tensor)), strew::tensor_view<const float>>);
}

TEST_CASE_FIXTURE(exported, "dlpack: strides count elements, and the offset counts bytes") {
  std::array<std::int64_t, 2> strides{-8, 2};
  tensor.strides = strides.data();
  tensor.byte_offset = 40;
  CHECK(elements(strew::borrow<const float>(tensor)) == std::vector<float>{10, 12, 14, 2, 4, 6});
}

TEST_CASE_FIXTURE(exported, "dlpack: rank 0 needs no shape") {
  tensor.ndim = 0;
  tensor.shape = nullptr;
  tensor.byte_offset = 28;
  CHECK(strew::borrow<float>(tensor).rank() == 0);
  CHECK(strew::borrow<float>(tensor)() == 7);
}

TEST_CASE_FIXTURE(exported, "dlpack: only an empty tensor may have no data") {
  tensor.data = nullptr;
  tensor.byte_offset = 8;
  CHECK_THROWS_AS(strew::borrow<float>(tensor), std::invalid_argument);
  shape[0] = 0;
  CHECK(strew::borrow<float>(tensor).size() == 0);
}

TEST_CASE("dlpack: each element type takes one data type") {
  check_only_type<bool>(6, 8);
  check_only_type<std::int8_t>(kDLInt, 8);
  check_only_type<const std::int64_t>(kDLInt, 64);
  check_only_type<std::uint8_t>(kDLUInt, 8);
  check_only_type<std::uint16_t>(kDLUInt, 16);
  check_only_type<const own_half>(kDLFloat, 16);
  check_only_type<const strew::bfloat16>(kDLBfloat, 16);
  check_only_type<float>(kDLFloat, 32);
  check_only_type<double>(kDLFloat, 64);
  check_only_type<std::complex<float>>(kDLComplex, 64);
  check_only_type<const std::complex<double>>(kDLComplex, 128);
}

TEST_CASE_FIXTURE(exported, "dlpack: refusals explain themselves") {
  const char* message = "";
  SUBCASE("device") {
    tensor.device.device_type = kDLCUDA;
    message = "the DLTensor is on device type 2, but only the CPU (1) and pinned host memory";
  }
  SUBCASE("type") {
    tensor.dtype = {kDLBfloat, 16, 1};
    message = "the DLTensor holds bfloat16 (type code 4), but float32 was asked for";
  }
  SUBCASE("lanes") {
    tensor.dtype.lanes = 4;
    message = "the DLTensor has 4 lanes";
  }
  SUBCASE("alignment") {
    tensor.byte_offset = 2;
    message = "at byte_offset 2, is not aligned to 4 bytes";
  }
  SUBCASE("negative rank") {
    tensor.ndim = -1;
    message = "no valid shape for its ndim of -1";
  }
  SUBCASE("no shape") {
    tensor.shape = nullptr;
    message = "no valid shape for its ndim of 2";
  }
  SUBCASE("negative extent") {
    shape[1] = -3;
    message = "shape (2, -3) has a negative extent";
  }
  CHECK_THROWS_WITH_AS(strew::borrow<float>(tensor), doctest::Contains(message),
                       std::invalid_argument);
}

TEST_CASE_FIXTURE(exported, "dlpack: pinned memory is host memory") {
  for (const DLDeviceType device : {kDLCUDAHost, kDLROCMHost}) {
    tensor.device.device_type = device;
    CHECK(elements(strew::borrow<float>(tensor)) == std::vector<float>{0, 1, 2, 3, 4, 5});
  }
  for (const DLDeviceType device : {kDLCUDA, kDLROCM, kDLCUDAManaged}) {
    tensor.device.device_type = device;
    CHECK_THROWS_AS(strew::borrow<float>(tensor), std::invalid_argument);
  }
}

#ifdef DLPACK_MAJOR_VERSION
TEST_CASE_FIXTURE(exported, "dlpack: a versioned tensor") {
  DLManagedTensorVersioned managed{{1, 99}, nullptr, nullptr, 0, tensor};
  SUBCASE("is writable, whatever its minor version and other flags") {
    managed.flags = ~std::uint64_t{1};
    strew::borrow<float>(managed)(1, 2) = -1;
    CHECK(memory[5] == -1);
  }
  SUBCASE("is no destination if it is a copy, which its producer would never see") {
    managed.flags = 2;
    const auto copy = strew::borrow<float>(managed);
    CHECK_THROWS_WITH_AS(strew::fill_(strew::select(copy, 0, 0), 9),
                         doctest::Contains("export with copy=False"), std::invalid_argument);
    CHECK(elements(copy) == std::vector<float>{0, 1, 2, 3, 4, 5});
    strew::fill_(strew::borrow<float>(managed.dl_tensor), 9);
    CHECK(memory[0] == 9);
  }
  SUBCASE("gives only a const view if it is read-only") {
    managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    CHECK(elements(strew::borrow<const float>(managed)) == std::vector<float>{0, 1, 2, 3, 4, 5});
    CHECK_THROWS_WITH_AS(strew::borrow<float>(managed), doctest::Contains("is read-only"),
                         std::invalid_argument);
  }
  SUBCASE("has its major version checked first") {
    managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    managed.dl_tensor.ndim = -1;
    for (const std::uint32_t major : {0U, 2U}) {
      managed.version.major = major;
      CHECK_THROWS_WITH_AS(strew::borrow<float>(managed), doctest::Contains("major version"),
                           std::invalid_argument);
    }
  }
  SUBCASE("has its type checked") {
    CHECK_THROWS_AS(strew::borrow<int>(managed), std::invalid_argument);
  }
}
#endif

TEST_CASE_FIXTURE(exported, "dlpack: limits on rank and size") {
  shape = {INT64_MAX, 2};
  tensor.shape = shape.data();
  CHECK_THROWS_AS(strew::borrow<float>(tensor), std::length_error);
  shape.assign(17, 1);
  tensor.shape = shape.data();
  tensor.ndim = 17;
  CHECK_THROWS_AS(strew::borrow<float>(tensor), std::length_error);
  tensor.ndim = 16;
  CHECK(strew::borrow<float>(tensor).rank() == 16);
}
