#include "support/common.hpp"
#include "support/guarded_memory.hpp"

namespace testing {
namespace {

// These tests need about 7 GB of memory, so they run only on request.

constexpr std::int64_t large_size = (std::int64_t{1} << 31) + 128;

struct large_tensors {
  static reals tail(const auto& tensor) { return values(strew::slice(tensor, {.start = -4})); }

  guarded_memory x_memory{2 * large_size};
  guarded_memory mask_memory{large_size};
  strew::tensor_view<std::uint8_t> x =
      strew::borrow(reinterpret_cast<std::uint8_t*>(x_memory.begin()), {large_size});
  strew::tensor_view<std::uint8_t> mask =
      strew::borrow(reinterpret_cast<std::uint8_t*>(mask_memory.begin()), {large_size});
};

TEST_SUITE("large" * doctest::skip()) {

  TEST_CASE_FIXTURE(large_tensors, "masked ops count past 2^31") {
    strew::slice_scatter_(mask, 1, {.axis = 0});
    mask(large_size - 3) = 0;
    strew::masked_fill_(x, mask, 5);
    CHECK(tail(x) == reals{5, 0, 5, 5});
    x(large_size - 1) = 6;
    xt::xarray<std::uint8_t> picked = strew::masked_select(x, mask);
    CHECK(shape_of(picked) == ints{large_size - 1});
    CHECK(tail(picked) == reals{5, 5, 5, 6});
    picked.data()[large_size - 3] = 7;
    CHECK(tail(strew::masked_scatter_(x, mask, picked, strew::exact)) == reals{5, 0, 7, 6});
    picked.resize({0});
    const auto grads = strew::masked_scatter_grad(x, {large_size}, mask, {large_size});
    CHECK(tail(grads.value) == reals{5, 7, 6, 0});
  }

  TEST_CASE_FIXTURE(large_tensors, "slices, diagonals and indices address past 2^31") {
    const auto matrix = strew::borrow(x.data(), {large_size / 2, 2});
    strew::slice_scatter_(x, 1, {.step = -3});
    CHECK(tail(x) == reals{1, 0, 0, 1});
    strew::select_scatter_(matrix, 2, 1, 0);
    CHECK(tail(x) == reals{2, 0, 2, 1});
    strew::diagonal_scatter_(matrix, 3, 2 - large_size / 2);
    CHECK(tail(x) == reals{3, 0, 2, 3});
    strew::index_fill_(matrix, {1}, 1, 4);
    strew::index_copy_(x, {large_size - 2}, 0, bytes{5});
    strew::index_add_(x, {-1, large_size - 1}, 0, 1);
    CHECK(values(strew::index_select(x, {-4, -3, large_size - 2, -1})) == reals{3, 4, 5, 6});
    CHECK(strew::index_fill_grad(x, {-1, -2}, 0).value == 11);
    CHECK(values(strew::slice_scatter_grad(x, {2}, {.start = -2}).value) == reals{5, 6});
    CHECK(values(strew::diagonal_scatter_grad(matrix, {}, 2 - large_size / 2).value) == reals{9});
  }

  TEST_CASE_FIXTURE(large_tensors, "draws go on past 2^31") {
    const auto samples = strew::borrow(reinterpret_cast<bfloat16*>(x.data()), {large_size});
    const auto check_end = [&](const auto& op) {
      strew::generator gen{1};
      strew::generator skipped{1};
      skipped.discard(large_size - 128);
      std::vector<bfloat16> expected(128);
      op(samples, gen);
      op(strew::borrow(expected), skipped);
      CHECK(values(strew::slice(samples, {.start = -128})) == values(expected));
      CHECK(gen == skipped);
    };
    check_end([](const auto& out, auto& gen) { strew::bernoulli_(out, gen); });
    check_end([](const auto& out, auto& gen) { strew::normal_(out, gen); });
    check_end([](const auto& out, auto& gen) { strew::log_normal_(out, gen); });
    check_end([](const auto& out, auto& gen) { strew::uniform_(out, 0, 1, gen); });
  }
}

} // namespace
} // namespace testing
