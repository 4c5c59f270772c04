#include <list>
#include <thread>
#include <tuple>

#include "support/allocations.hpp"
#include "support/common.hpp"

namespace testing {
namespace {

using strew::error_kind;

TEST_CASE("an error_scope keeps the first error, and stops every later call until it is cleared") {
  auto x = make({2, 2});
  const auto view = strew::borrow(x);
  strew::generator gen{1};
  strew::error_scope errors;
  CHECK((!errors.failed() && errors.kind() == error_kind::none && errors.message().empty()));

  CHECK(shape_of(strew::index_fill_(x, {0, 2}, 0, 1)) == ints{0});
  const bytes mask{1, 0};
  const std::vector<ints> shapes{shape_of(strew::masked_fill_(view, mask, 1)),
                                 shape_of(strew::masked_select(x, mask)),
                                 shape_of(strew::diagonal_scatter(strew::into(x), x + 1, 1)),
                                 shape_of(strew::select_scatter_(x, 1, 7, 0)),
                                 shape_of(strew::normal_(x, gen)),
                                 shape_of(strew::uniform<float>(0, 1, {3}, gen)),
                                 shape_of(strew::bernoulli(x, gen)),
                                 shape_of(strew::diagonal_scatter_grad(x, {2}).x),
                                 shape_of(strew::masked_scatter_grad(x, {2}, mask, {2}).value),
                                 shape_of(strew::index_fill_grad(x, {0}, 0).x),
                                 shape_of(strew::borrow(x)),
                                 shape_of(strew::borrow(view)),
                                 shape_of(strew::borrow(x.data(), {4})),
                                 shape_of(strew::borrow(x.data(), {2}, {2})),
                                 shape_of(strew::unsqueeze(view, 0)),
                                 shape_of(strew::broadcast_to(view, {3, 2, 2})),
                                 shape_of(strew::as_xtensor(view))};
  CHECK(std::ranges::count(shapes, ints{0}) == std::ssize(shapes));
  CHECK((errors.failed() && errors.kind() == error_kind::out_of_range));
  CHECK(std::string(errors.message()) ==
        "index_fill_: index 2 is out of range for axis 0 of length 2");
  CHECK(gen == strew::generator{1});
  gen.discard(2); // a generator's own functions, and seed, still work
  strew::seed(5);
  CHECK(gen.position() == 2);

  errors.clear();
  CHECK((!errors.failed() && errors.message().empty()));
  CHECK(values(x) == reals(4, 0));
  CHECK(values(strew::normal(0, 1, {2})) == values(strew::normal(0, 1, {2}, strew::generator{5})));
}

TEST_CASE("every way to fail is kept with the message that it would throw") {
  auto x = make({2, 2});
  auto deep = make(ints(17, 1));
  strew::generator gen{1};
  const std::vector<std::pair<error_kind, std::function<void()>>> mistakes{
      {error_kind::invalid_argument, [&] { strew::slice_scatter_(x, 1e300, {.axis = 0}); }},
      {error_kind::invalid_argument,
       [&] { std::ignore = strew::index_fill(make<int>({1}), {0}, 0, NAN); }},
      {error_kind::invalid_argument, [&] { strew::normal_(strew::slice(x, {.step = 0}), gen); }},
      {error_kind::invalid_argument, [&] { strew::normal_(strew::permute(x, {1, 1}), gen); }},
      {error_kind::invalid_argument, [&] { strew::uniform_(x, 1, 0, gen); }},
      {error_kind::invalid_argument, [&] { std::ignore = strew::normal(x, make({3}), gen); }},
      {error_kind::invalid_argument,
       [&] { std::ignore = strew::borrow(static_cast<int*>(nullptr), {1}); }},
      {error_kind::invalid_argument,
       [&] { std::ignore = strew::masked_scatter_grad(x, {2}, bytes{1}, {1}); }},
      {error_kind::invalid_argument, [&] { gen.discard(-1); }},
      {error_kind::out_of_range, [&] { strew::normal_(strew::select(x, 0, 2), gen); }},
      {error_kind::out_of_range, [&] { strew::normal_(xt::view(x, 2), gen); }},
      {error_kind::out_of_range, [&] { std::ignore = strew::unsqueeze(x, 3); }},
      {error_kind::out_of_range, [&] { std::ignore = strew::index_fill_grad(x, {0}, 2); }},
      {error_kind::length_error, [&] { strew::normal_(deep, gen); }},
      {error_kind::length_error, [&] { std::ignore = strew::index_fill(deep + 1, {0}, 0, 1); }},
      {error_kind::length_error, [&] { std::ignore = strew::bernoulli(0.5, ints(17, 1), gen); }},
      {error_kind::length_error,
       [&] { std::ignore = strew::borrow(x.data(), {2, 2}, {INT64_MAX, 1}); }},
      {error_kind::length_error,
       [&] { std::ignore = strew::diagonal_scatter_grad(x, {INT64_MAX, 2}); }},
      {error_kind::length_error, [&] { static_cast<void>(strew::generator(0, 1LL << 32)); }}};
  for (const auto& [kind, mistake] : mistakes) {
    const std::string thrown = message_of<std::logic_error>(mistake);
    const strew::error_scope errors;
    mistake();
    CHECK(std::string(errors.message()) == thrown);
    CHECK((errors.kind() == kind));
  }
  CHECK(values(x) == reals(4, 0));
  CHECK(gen == strew::generator{1});
}

TEST_CASE("an inner scope starts clean and passes nothing outward, and other threads still throw") {
  auto x = make({1});
  const strew::error_scope outer;
  {
    const strew::error_scope inner;
    std::ignore = strew::select(x, 0, 1);
    CHECK(inner.failed());
  }
  CHECK(!outer.failed());
  std::ignore = strew::select(x, 0, 2);
  {
    const strew::error_scope inner;
    CHECK(values(strew::index_fill_(x, {0}, 0, 3)) == reals{3});
  }
  std::thread([&] { CHECK_THROWS_AS(strew::select(x, 0, 1), std::out_of_range); }).join();
  CHECK(outer.message().starts_with("select: index 2"));
}

TEST_CASE("a lack of memory is kept too") {
  struct serial {
    static std::size_t concurrency() { return 1; }
    static void run(std::size_t /*count*/, strew::task_ref /*task*/) {}
  };
  std::vector<float> x(3);
  const std::list<int> index{0, 1};
  strew::error_scope errors;
  allocations().failing = allocations().count;
  strew::index_fill_(x, index, 0, 1);
  CHECK((errors.kind() == error_kind::out_of_memory));
  CHECK(std::string(errors.message()) == "index_fill_: there is no memory for 2 items of 4 bytes");
  errors.clear();
  allocations().failing = allocations().count;
  const strew::executor_scope scope{serial{}};
  CHECK((errors.kind() == error_kind::out_of_memory));
  CHECK(x == std::vector<float>(3));
}

} // namespace
} // namespace testing
