#include <list>
#include <ranges>
#include <tuple>

#include "support/regions.hpp"

namespace testing {
namespace {

namespace cuda = strew::cuda;

TEST_CASE("a list and a scalar from the host match the reference") {
  for_all([](trial& t) {
    using T = std::uint16_t;
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      const std::vector on_host = read(index).items;
      t.check<T>(
          x,
          [&] {
            return naive::scatter_reduce<std::int64_t>(read(x), listed(shape, index, list.axis),
                                                       {{}, {300}}, {strew::reduction::add});
          },
          STREW_TEST_FORMS(index_add, on_host, list.axis, 300));
    });
  });
}

TEST_CASE("empty braces are the shape of rank 0") {
  shared_vector<float> memory(1);
  strew::slice_scatter_(cuda::borrow(memory.data(), {}), 7, {}, {}, {}, {});
  settle();
  CHECK(memory[0] == 7);
  CHECK(cuda::borrow(memory.data(), {}, {}).rank() == 0);
  CHECK(cuda::tensor<float>({}).rank() == 0);
}

TEST_CASE("an index has any integer type, and from the host may be any range") {
  shared_vector<float> memory(300);
  const auto x = placed(strew::borrow(memory));
  const auto add_at = [&](auto index) {
    shared_vector<decltype(index)> list{index};
    strew::index_add_(x, placed(strew::borrow(list)), 0, 1, {strew::negative::wrap});
    settle();
  };
  add_at(std::int8_t{-100});
  add_at(std::uint8_t{200});
  add_at(std::int16_t{-100});
  add_at(std::uint16_t{200});
  CHECK_THROWS_AS(add_at(UINT32_MAX), std::out_of_range);
  strew::index_add_(x, std::list{200, 1}, 0, 1);
  strew::index_add_(x, std::views::iota(190, 210), 0, 1);
  settle();
  CHECK(memory[200] == 6);
}

TEST_CASE("a long check names the first bad element, as the CPU does") {
  shared_vector<double> p(5000, 0.5);
  shared_vector<int> index(5000);
  shared_vector<float> x(5000);
  for (const std::size_t bad : {4999U, 4000U, 1251U, 0U}) {
    p[bad] = 1e300 + static_cast<double>(bad) * 1e295;
    index[bad] = 5000 + static_cast<int>(bad);
    const auto messages = [&](auto place) {
      const auto out = place(strew::borrow(x));
      return message_of<std::invalid_argument>(
                 [&] { strew::normal_(out, place(strew::borrow(p)), 1); }) +
             message_of<std::out_of_range>(
                 [&] { strew::index_fill_(out, place(strew::borrow(index)), 0, 1); });
    };
    CHECK(messages([](const auto& view) { return placed(view); }) == messages(std::identity()));
  }
  CHECK(values(x) == reals(5000, 0));
}

TEST_CASE("a count that is too large is refused without counting each repeat") {
  shared_vector<std::uint8_t> mask(1000000, 1);
  const auto row = placed(strew::borrow(mask));
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = strew::masked_scatter(strew::unsqueeze(row, 1), row, row);
        }).find("selects 1000000000000 elements") != std::string::npos);
}

TEST_CASE("duplicates add in list order, and a misaligned view keeps its neighbours") {
  shared_vector<float> sum(1);
  shared_vector<float> terms{1e8F, 1, -1e8F};
  strew::index_add_(placed(strew::borrow(sum)), {0, 0, 0}, 0, placed(strew::borrow(terms)));
  shared_vector<half> x(5, half(0.0F));
  shared_vector<half> addends{half(1.0F), half(2.0F), half(3.0F)};
  strew::index_add_(cuda::borrow(x.data() + 1, {3}), {0, 2, 2}, 0, placed(strew::borrow(addends)));
  settle();
  CHECK(sum[0] == 0);
  CHECK(values(x) == reals{0, 1, 0, 5, 0});
}

TEST_CASE("more rows than a grid's second axis has are all written") {
  shared_vector<float> x(140000);
  strew::select_scatter_(cuda::borrow(x.data(), {70000, 2}), 1, 1, 1);
  settle();
  CHECK(std::ranges::count(x, 1) == 70000);
  CHECK(x.back() == 1);
}

TEST_CASE("bool, complex and wide elements work") {
  using complex = std::complex<double>;
  shared_vector<complex> z{{1, 2}, {3, 4}};
  strew::index_add_(placed(strew::borrow(z)), {1, 1}, 0, complex{1, -1});
  const auto grads = strew::slice_scatter_grad(placed(strew::borrow(z)), {}, {.axis = 0});
  CHECK(read_result(grads.value).items[0] == complex{6, 4});
  shared_vector<std::uint8_t> flags(2);
  const auto bools = cuda::borrow(reinterpret_cast<bool*>(flags.data()), {2});
  strew::index_add_(bools, {0, 0}, 0, true);
  using wide = std::array<int, 25>;
  shared_vector<wide> rows(2);
  strew::masked_fill_(placed(strew::borrow(rows)), bools, wide{1, 2, 3});
  settle();
  CHECK(values(flags) == reals{1, 0});
  CHECK((rows[0] == wide{1, 2, 3} && rows[1] == wide{}));
}

TEST_CASE("a fresh random tensor is where its generator or its parameters are") {
  strew::generator host{7};
  cuda::generator gen{host};
  const cuda::tensor<float> p = strew::uniform(0, 1, {3, 50}, gen);
  const cuda::tensor<int> drawn = strew::bernoulli<int>(p, strew::generator{8});
  std::vector<float> host_p(150);
  std::vector<int> expected(150);
  strew::bernoulli_(expected, strew::uniform_(host_p, 0, 1, host), strew::generator{8});
  CHECK(shape_of(drawn) == ints{3, 50});
  CHECK(read_result(drawn).items == expected);
  const cuda::generator moved = std::move(gen);
  CHECK(moved.state() == host);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  CHECK_THROWS_AS(strew::normal(0, 1, {2}, gen), std::invalid_argument);
}

TEST_CASE("a device_vector is a tensor, and a view of it must fit") {
  thrust::device_vector<int> x(6);
  strew::slice_scatter_(x, 1, {.step = 5});
  strew::diagonal_scatter_(cuda::borrow(x, {2, 3}), 2, 1);
  const cuda::tensor_view<const int> read_only = cuda::borrow(std::as_const(x));
  CHECK(read_result(strew::index_select(read_only, {0, 1, 5})).items == std::vector{1, 2, 2});
  CHECK(
      message_of<std::invalid_argument>([&] { std::ignore = cuda::borrow(x, {2, 4}); }) ==
      "borrow: shape (2, 4) with strides (4, 1) does not lie within a device_vector of 6 elements");
  CHECK_THROWS_AS(cuda::borrow(x, {2}, {-1}), std::invalid_argument);
}

TEST_CASE("a pointer on which a kernel would fault is refused") {
  cuda::tensor<char> memory({16});
  CHECK(message_of<std::invalid_argument>([&] {
          std::ignore = cuda::borrow(reinterpret_cast<int*>(memory.data() + 1), {2});
        }) == "borrow: the pointer is not aligned to 4 bytes");
  CHECK_THROWS_AS(cuda::borrow(static_cast<int*>(nullptr), {2}), std::invalid_argument);
}

TEST_CASE("a tensor that cannot be had is an error, and has the shape (0)") {
  const strew::error_scope errors;
  const cuda::tensor<float> huge({std::int64_t{1} << 50});
  CHECK(errors.failed());
  CHECK(shape_of(huge) == ints{0});
}

TEST_CASE("division by multiplication is exact") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100000; ++round) {
    const auto draw = [&] { return (random() >> 1 >> random() % 63) | (round % 4 == 0 ? 0 : 1); };
    const std::uint64_t by = round % 8 == 0 ? std::uint64_t{1} << random() % 63 : draw() | 1;
    const std::uint64_t number = draw();
    const strew::detail::gpu::divider divider(static_cast<std::int64_t>(by));
    std::uint64_t wide = number;
    REQUIRE((divider.take_remainder(wide) == number % by && wide == number / by));
    if (auto narrow = static_cast<std::uint32_t>(number); number <= INT32_MAX && by <= INT32_MAX) {
      REQUIRE((divider.take_remainder(narrow) == number % by && narrow == number / by));
    }
  }
}

} // namespace
} // namespace testing
