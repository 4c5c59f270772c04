// Random expressions, against a naive evaluation of each node. An expression's form is its type, so
// the trees grow from seeds at compile time. Shapes, slices and values are drawn at run time.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <random>

#include <doctest/doctest.h>
#include <strew/strew.hpp>

#if __has_include(<xtensor/views/xindex_view.hpp>)
#include <xtensor/views/xdynamic_view.hpp>
#include <xtensor/views/xindex_view.hpp>
#else
#include <xtensor/xdynamic_view.hpp>
#include <xtensor/xindex_view.hpp>
#endif

#include "../support/naive.hpp"

namespace expressions {
namespace {

using naive::ints;
using numbers = naive::tensor<std::int64_t>;
using extents = std::vector<std::size_t>;

constexpr std::uint64_t node_kinds = 12;

/// An expression and what it must give.
template <class E>
struct grown {
  const E& expression;
  numbers expected;
};

template <class E>
grown(const E&, numbers) -> grown<E>;

numbers tabulate(const ints& shape, const std::function<std::int64_t(ints)>& value) {
  numbers result{shape};
  naive::for_each_index(shape, [&](const ints& index) { result[index] = value(index); });
  return result;
}

extents unsigned_shape(const ints& shape) { return {shape.begin(), shape.end()}; }

/// Every tree is a matrix of the shape that it is asked for.
class gardener {
public:
  explicit gardener(std::uint64_t seed) : random_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }

  template <std::uint64_t Seed, int Depth>
  auto tree(std::int64_t rows, std::int64_t columns) {
    constexpr std::uint64_t next = (Seed * 6364136223846793005U + 1442695040888963407U) >> 20;
    if constexpr (Depth == 0) {
      return leaf<Seed % 5>(rows, columns);
    } else {
      const auto first = [this](std::int64_t r, std::int64_t c) {
        return tree<next, Depth - 1>(r, c);
      };
      const auto second = [this](std::int64_t r, std::int64_t c) {
        return tree<next / 7, Depth - 1>(r, c);
      };
      return node<Seed % node_kinds>(rows, columns, first, second);
    }
  }

private:
  template <class E>
  const E& keep(E&& made) {
    auto kept = std::make_shared<const E>(std::forward<E>(made));
    kept_.push_back(kept);
    return *kept;
  }

  template <xt::layout_type Order = xt::layout_type::row_major>
  auto array(const ints& shape) {
    numbers values = tabulate(shape, [&](const ints& /*index*/) { return between(-9, 9); });
    auto made = xt::xarray<std::int64_t, Order>::from_shape(unsigned_shape(shape));
    std::copy(values.items.begin(), values.items.end(), made.begin());
    return grown{keep(std::move(made)), values};
  }

  template <std::uint64_t Kind>
  auto leaf(std::int64_t rows, std::int64_t columns) {
    const ints shape{rows, columns};
    if constexpr (Kind == 0) {
      return array(shape);
    } else if constexpr (Kind == 1) {
      return array<xt::layout_type::column_major>(shape);
    } else if constexpr (Kind == 2) { // xtensor itself reads this one from the first plane
      const auto planes = array({3, rows, columns});
      return grown{keep(xt::squeeze(keep(xt::view(planes.expression, xt::range(2, 3))), 0)),
                   tabulate(shape, [&](ints i) { return planes.expected[{2, i[0], i[1]}]; })};
    } else if constexpr (Kind == 3) {
      const std::int64_t start = between(-9, 9);
      return grown{keep(xt::broadcast(xt::arange(start, start + columns), unsigned_shape(shape))),
                   tabulate(shape, [&](ints i) { return start + i[1]; })};
    } else {
      return grown{keep(xt::eye<std::int64_t>(unsigned_shape(shape))),
                   tabulate(shape, [&](ints i) { return i[0] == i[1] ? 1 : 0; })};
    }
  }

  template <std::uint64_t Kind>
  auto node(std::int64_t rows, std::int64_t columns, const auto& first, const auto& second) {
    const ints shape{rows, columns};
    if constexpr (Kind <= 1) {
      const auto a = first(rows, columns);
      const auto b = second(between(0, 1) == 0 ? 1 : rows, between(0, 1) == 0 ? 1 : columns);
      if constexpr (Kind == 0) {
        return grown{keep(b.expression - a.expression),
                     tabulate(shape, [&](ints i) { return b.expected[i] - a.expected[i]; })};
      } else {
        return grown{keep(xt::where(a.expression < b.expression, a.expression, std::int64_t{7})),
                     tabulate(shape, [&](ints i) {
                       return a.expected[i] < b.expected[i] ? a.expected[i] : 7;
                     })};
      }
    } else if constexpr (Kind == 2) {
      const auto a = first(rows, columns);
      const auto b = second(rows, between(1, 4));
      return grown{keep(a.expression - xt::amax(b.expression, {1}, xt::keep_dims)),
                   tabulate(shape, [&](ints i) {
                     const auto row = b.expected.items.begin() + i[0] * b.expected.shape[1];
                     return a.expected[i] - *std::max_element(row, row + b.expected.shape[1]);
                   })};
    } else if constexpr (Kind == 3) {
      const auto a = first(rows, columns);
      const auto b = second(between(1, 3), columns);
      return grown{keep(xt::sum(b.expression, {0}) + a.expression), tabulate(shape, [&](ints i) {
                     std::int64_t sum = a.expected[i];
                     for (i[0] = 0; i[0] < b.expected.shape[0]; ++i[0]) {
                       sum += b.expected[i];
                     }
                     return sum;
                   })};
    } else if constexpr (Kind == 4) {
      const auto a = first(2 * rows + 1, columns + 1);
      return grown{
          keep(xt::view(a.expression, xt::range(1, 2 * rows, 2), xt::range(columns, 0, -1))),
          tabulate(shape, [&](ints i) { return a.expected[{1 + 2 * i[0], columns - i[1]}]; })};
    } else if constexpr (Kind == 5 || Kind == 6) {
      const auto a = first(rows, 4);
      const numbers picks =
          tabulate({columns}, [&](const ints& /*index*/) { return between(0, 3); });
      const numbers expected =
          tabulate(shape, [&](ints i) { return a.expected[{i[0], picks[{i[1]}]}]; });
      if constexpr (Kind == 5) {
        return grown{keep(xt::view(a.expression, xt::all(), xt::keep(picks.items))), expected};
      } else {
        return grown{
            keep(xt::dynamic_view(keep(a.expression + 0), {xt::all(), xt::keep(picks.items)})),
            expected};
      }
    } else if constexpr (Kind == 7) {
      const auto a = first(rows + 1, columns);
      const std::int64_t dropped = between(0, rows);
      return grown{keep(xt::view(a.expression, xt::drop(ints{dropped}))),
                   tabulate(shape, [&](ints i) {
                     return a.expected[{i[0] + (i[0] >= dropped ? 1 : 0), i[1]}];
                   })};
    } else if constexpr (Kind == 8) {
      const auto a = first(columns, rows);
      return grown{keep(xt::transpose(keep(-a.expression))),
                   tabulate(shape, [&](ints i) { return -a.expected[{i[1], i[0]}]; })};
    } else if constexpr (Kind == 9) {
      const auto a = first(columns, rows);
      return grown{keep(xt::reshape_view(a.expression, unsigned_shape(shape))),
                   numbers{shape, a.expected.items}};
    } else if constexpr (Kind == 10) {
      const auto a = first(3, 2);
      std::vector<xt::xindex> picks;
      const numbers expected = tabulate(shape, [&](const ints& /*index*/) {
        const ints pick{between(0, 2), between(0, 1)};
        picks.emplace_back(pick.begin(), pick.end());
        return a.expected[pick];
      });
      return grown{keep(xt::reshape_view(keep(xt::index_view(a.expression, keep(std::move(picks)))),
                                         unsigned_shape(shape))),
                   expected};
    } else {
      const auto a = first(1, columns);
      return grown{keep(xt::broadcast(a.expression, unsigned_shape(shape))),
                   tabulate(shape, [&](ints i) { return a.expected[i]; })};
    }
  }

  std::mt19937_64 random_;
  std::vector<std::shared_ptr<const void>> kept_;
};

template <std::uint64_t Form>
void check_trees() {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    INFO("form ", Form, ", seed ", seed);
    gardener garden(seed);
    const std::int64_t rows = garden.between(1, 4);
    const std::int64_t columns = garden.between(1, seed % 10 == 0 ? 150 : 5);
    const auto tree = garden.tree<Form, 2>(rows, columns);
    ints found(tree.expected.items.size());
    strew::slice_scatter_(strew::borrow(found.data(), {rows, columns}), tree.expression, {});
    REQUIRE(found == tree.expected.items);
  }
}

// Each kind of node is the root of one tree. Another number gives other trees under them.
#ifndef STREW_TEST_FIRST_FORM
#define STREW_TEST_FIRST_FORM 0
#endif

TEST_CASE("xtensor: random expressions match a naive evaluation") {
  []<std::uint64_t... Form>(std::integer_sequence<std::uint64_t, Form...> /*all*/) {
    (check_trees<STREW_TEST_FIRST_FORM + Form>(), ...);
  }(std::make_integer_sequence<std::uint64_t, node_kinds>());
}

} // namespace
} // namespace expressions
