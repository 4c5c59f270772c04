// A mixture-of-experts layer: each expert gathers the tokens routed to it, and its weighted output
// is added back to their rows.

#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

struct expert {
  float gain; // a stand-in for its network
  std::vector<int> tokens;
  std::vector<float> weights;
};

} // namespace

int main() {
  const xt::xarray<float> hidden{{1, 2}, {3, 4}, {5, 6}, {7, 8}};
  const std::vector<expert> experts{
      {.gain = 10, .tokens = {0, 1, 3}, .weights = {0.5F, 1, 0.25F}},
      {.gain = 100, .tokens = {0, 2, 3}, .weights = {0.5F, 1, 0.75F}},
      {.gain = 1000, .tokens = {}, .weights = {}}, // an idle expert needs no special case
  };

  xt::xarray<float> output = xt::zeros_like(hidden);
  for (const expert& e : experts) {
    const auto routed = strew::index_select(hidden, e.tokens);
    const auto weights = strew::as_xtensor(strew::unsqueeze(e.weights, -1));
    strew::index_add_(output, e.tokens, 0, routed * e.gain * weights);
  }

  const xt::xarray<float> blended{{55, 110}, {30, 40}, {500, 600}, {542.5F, 620}};
  check(output == blended, "each token has the blend of its experts");
}
