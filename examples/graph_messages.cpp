// One round of message passing on a graph: each node gathers its neighbours' features.

#include <cstdint>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

int main() {
  // Row i has the edges from node i. No edge leads to node 3.
  const xt::xarray<bool> adjacency =
      xt::xarray<int>{{0, 1, 1, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}};
  const xt::xarray<float> features{{1, 10}, {2, 20}, {3, 30}, {6, -60}};

  const auto edges = strew::nonzero(adjacency);
  const auto sources = strew::select(edges, 1, 0);
  const auto targets = strew::select(edges, 1, 1);
  const auto messages = strew::index_select(features, sources);

  const auto pooled = [&](strew::reduction how) {
    return strew::index_reduce(features, targets, 0, messages,
                               {.reduce = how, .include_self = false});
  };
  check(pooled(strew::reduction::mean) == xt::xarray<float>{{3, 30}, {1, 10}, {3, -10}, {6, -60}},
        "each node has the mean of its messages, or with none its own features");
  check(pooled(strew::reduction::max)(2, 1) == 20, "or their maximum");

  std::vector<std::int32_t> degrees(4);
  strew::index_add_(degrees, targets, 0, 1);
  check(degrees == std::vector{1, 1, 3, 0}, "a scalar term counts the edges into each node");
}
