#include "support/common.hpp"
#include "support/guarded_memory.hpp"

namespace testing {
namespace {

// These tests need about 7 GB of memory, so they run only on request.

constexpr std::int64_t large_size = (std::int64_t{1} << 31) + 128;

struct large_tensors {
  static reals all(const auto& tensor) {
    const auto items = read_result(strew::slice_scatter(tensor, 0, {.stop = 0})).items;
    return {items.begin(), items.end()};
  }
  static reals tail(const auto& tensor, int count = 4) {
    return all(strew::slice(tensor, {.start = -count}));
  }

  template <class T = std::uint8_t>
  static device_view<T> view_of(const large_memory& memory, const ints& shape) {
    return placed(strew::borrow(reinterpret_cast<T*>(memory.begin()), shape));
  }

  large_memory x_memory{2 * large_size};
  large_memory mask_memory{large_size};
  device_view<std::uint8_t> x = view_of(x_memory, {large_size});
  device_view<std::uint8_t> mask = view_of(mask_memory, {large_size});
};

TEST_SUITE("large" * doctest::skip()) {

  TEST_CASE_FIXTURE(large_tensors, "masked ops count past 2^31") {
    strew::slice_scatter_(mask, 1, {.axis = 0});
    strew::select_scatter_(mask, 0, 0, large_size - 3);
    strew::masked_fill_(x, mask, 5);
    CHECK(tail(x) == reals{5, 0, 5, 5});
    strew::select_scatter_(x, 6, 0, large_size - 1);
    {
      auto picked = strew::masked_select(x, mask);
      CHECK(shape_of(picked) == ints{large_size - 1});
      CHECK(tail(picked) == reals{5, 5, 5, 6});
      strew::select_scatter_(picked, 7, 0, large_size - 3);
      CHECK(tail(strew::masked_scatter_(x, mask, picked, strew::exact)) == reals{5, 0, 7, 6});
    }
    const auto grads = strew::masked_scatter_grad(x, {large_size}, mask, {large_size});
    CHECK(tail(grads.value) == reals{5, 7, 6, 0});
  }

  TEST_CASE_FIXTURE(large_tensors, "slices, diagonals and indices address past 2^31") {
    const auto matrix = view_of(x_memory, {large_size / 2, 2});
    strew::slice_scatter_(x, 1, {.step = -3});
    CHECK(tail(x) == reals{1, 0, 0, 1});
    strew::select_scatter_(matrix, 2, 1, 0);
    CHECK(tail(x) == reals{2, 0, 2, 1});
    strew::diagonal_scatter_(matrix, 3, 2 - large_size / 2);
    CHECK(tail(x) == reals{3, 0, 2, 3});
    strew::index_fill_(matrix, {1}, 1, 4);
    strew::index_copy_(x, {large_size - 2}, 0, 5);
    strew::index_add_(x, {-1, large_size - 1}, 0, 1, {.negative = strew::negative::wrap});
    CHECK(all(strew::index_select(x, {-4, -3, large_size - 2, -1}, 0,
                                  {.negative = strew::negative::wrap})) == reals{3, 4, 5, 6});
    CHECK(std::uint8_t{strew::index_fill_grad(x, {-1, -2}, 0).value} == 11);
    CHECK(all(strew::slice_scatter_grad(x, {2}, {.start = -2}).value) == reals{5, 6});
    CHECK(all(strew::diagonal_scatter_grad(matrix, {1}, 2 - large_size / 2).value) == reals{9});
    // One element in every other byte: a GPU then has more than 2^31 threads.
    const auto even = strew::select(view_of(x_memory, {large_size, 2}), 1, 0);
    CHECK(tail(strew::slice_scatter_(even, 8, {.stop = -1})) == reals{8, 8, 8, 0});
  }

  TEST_CASE_FIXTURE(large_tensors, "long lists tell duplicates apart past 2^32") {
    const auto whole = view_of(x_memory, {2 * large_size});
    // Places 2^32 apart, which 32-bit keys would confuse. The terms lie more than 2^31 apart.
    for (const std::int64_t count : {20, 100}) {
      ints places;
      for (std::int64_t i = 0; i < count; ++i) {
        places.push_back(i % 2 == 0 ? 5 : (std::int64_t{1} << 32) + 5);
      }
      const auto terms = strew::slice(mask, {.step = (large_size - 1) / (count - 1)});
      strew::slice_scatter_(terms, 1, {.step = 2});
      strew::slice_scatter_(terms, 2, {.start = 1, .step = 2});
      strew::select_scatter_(terms, 9, 0, -1);
      strew::index_copy_(whole, places, 0, terms);
      CHECK(all(strew::index_select(whole, {places[0], places[1]})) == reals{1, 9});
      strew::index_add_(whole, places, 0, terms);
      const auto each = static_cast<double>(count) / 2;
      CHECK(all(strew::index_select(whole, {places[0], places[1]})) ==
            reals{1 + each, 9 + 2 * each + 7});
    }
  }

  TEST_CASE_FIXTURE(large_tensors, "draws go on past 2^31") {
    const auto samples = view_of<bfloat16>(x_memory, {large_size});
    const auto check_end = [&](const auto& op) {
      strew::generator gen{1};
      strew::generator skipped{1};
      skipped.discard(large_size - 128);
      std::vector<bfloat16> expected(128);
      op(samples, gen);
      op(strew::borrow(expected), skipped);
      CHECK(tail(samples, 128) == values(expected));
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
