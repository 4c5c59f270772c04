// Every argument that may be written in braces, with none in them. nvcc's front end picks other
// constructors for `{}` than the host's compiler does.

#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("empty braces are a shape of rank 0") {
  float item = 3;
  const auto alone = strew::borrow(&item, {});
  const auto line = strew::borrow(&item, {1});
  CHECK(alone.rank() == 0);
  CHECK(strew::borrow(&item, {}, {}).rank() == 0);
  CHECK(strew::borrow_bytes<float>(&item, {}, {}).rank() == 0);
  CHECK(strew::reshape(line, {}).rank() == 0);
  CHECK(strew::permute(alone, {}).rank() == 0);
  CHECK(strew::broadcast_to(alone, {}).rank() == 0);

  strew::generator gen{};
  CHECK(strew::normal<float>(0, 1, {}, gen).dimension() == 0);
  CHECK(strew::normal<float>(alone, 1, {}).dimension() == 0);
  CHECK(strew::log_normal<float>(0, 1, {}).dimension() == 0);
  CHECK(strew::uniform<float>(0, 1, {}).dimension() == 0);
  CHECK(strew::exponential<float>(1, {}).dimension() == 0);
  CHECK(strew::truncated_normal<float>(0, 1, -1, 1, {}).dimension() == 0);
  CHECK(strew::gamma(alone, 1, {}).dimension() == 0);
  CHECK(strew::poisson(alone, {}).dimension() == 0);
  CHECK(strew::binomial(alone, 0.5, {}).dimension() == 0);
  CHECK(strew::bernoulli(0.5, {}).dimension() == 0);
  CHECK(strew::randint(0, 2, {}, strew::shard(gen, {}, {})).dimension() == 0);
  CHECK(gen.position() == 2);

  const auto grad = make({2, 2}, {1, 2, 3, 4});
  CHECK(strew::diagonal_scatter_grad(grad, {}).value() == 5);
  CHECK(strew::slice_scatter_grad(grad, {}, {}).value() == 10);
  CHECK(strew::slice_scatter_grad(grad, {}, {}, {}, {}, {}).value() == 10);
  CHECK(strew::masked_scatter_grad(alone, {}, make<bool>({}, {1}), {}).value() == 3);
}

TEST_CASE("empty braces are an empty list, an open bound or the default options") {
  auto x = make({2}, {1, 2});
  CHECK(values(strew::slice_scatter(x, 7, {}, {}, {}, {})) == reals{7, 7});
  CHECK(values(strew::slice_scatter(x, 7, {})) == reals{7, 7});
  CHECK(values(strew::slice(x, {.start = {}, .stop = {}, .step = -1})) == reals{2, 1});
  CHECK(values(strew::slice(x, {{}, {}, {}, -1})) == reals{2, 1});
  CHECK(values(strew::select(x, {}, {})) == reals{1});
  CHECK(strew::index_select(x, {}).size() == 0);
  CHECK(strew::take_along_axis(x, {}, 0).size() == 0);
  CHECK(strew::index_fill_grad(x, {}, 0).value == 0);
  strew::index_fill_(x, {}, 0, 7, {});
  strew::index_copy_(x, {}, 0, 7, {});
  strew::index_add_(x, {}, 0, 7, {});
  strew::index_reduce_(x, {}, 0, 7, {});
  strew::put_along_axis_(x, {}, 7, 0, {});
  CHECK(strew::tensor_scatter(make({0, 2}), 7, {}, 1, {}).size() == 0);
  CHECK(values(x) == reals{1, 2});
  CHECK(values(strew::index_put(x, strew::at(1), 7, {})) == reals{1, 7});
}

} // namespace
} // namespace testing
