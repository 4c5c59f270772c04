// Decoding of a batch, with top k and top p. Each request has its own position in the cache and its
// own generator, so its tokens do not depend on what else is in the batch.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

using ids = std::vector<std::int64_t>;

constexpr std::size_t heads = 2;
constexpr std::size_t head_size = 4;
constexpr std::size_t capacity = 12;
constexpr std::size_t vocabulary = 64;
constexpr std::size_t top_k = 6;
constexpr float top_p = 0.9F;
constexpr auto skip = strew::negative::skip;

struct model_output {
  xt::xarray<float> keys;
  xt::xarray<float> logits;
};

/// A stand-in model. A token's keys are its id, and it prefers the nearest ids above its own.
model_output run_model(const ids& tokens) {
  model_output out{xt::zeros<float>({tokens.size(), heads, std::size_t{1}, head_size}),
                   xt::zeros<float>({tokens.size(), vocabulary})};
  for (std::size_t row = 0; row < tokens.size(); ++row) {
    strew::select_scatter_(out.keys, tokens[row], 0, row);
    for (std::size_t step = 1; step <= vocabulary; ++step) {
      out.logits(row, (static_cast<std::size_t>(tokens[row]) + step) % vocabulary) =
          -0.5F * static_cast<float>(step);
    }
  }
  return out;
}

/// The weights of sorted logits, with 0 for those that come after `top_p` of their sum.
xt::xarray<float> nucleus(const xt::xarray<float>& logits) {
  xt::xarray<float> weights = xt::exp(logits);
  for (std::size_t row = 0; row < weights.shape(0); ++row) {
    const std::span own(&weights(row, 0), top_k);
    float left = top_p * std::accumulate(own.begin(), own.end(), 0.0F);
    for (float& weight : own) {
      weight = left > 0 ? weight : 0;
      left -= weight;
    }
  }
  return weights;
}

/// A request is its first token, which is also its seed. One of -1 is an idle slot.
struct batch {
  explicit batch(const ids& requests)
      : cache(xt::zeros<float>({requests.size(), heads, capacity, head_size})),
        history(xt::zeros<std::int64_t>({requests.size(), capacity + 1})) {
    strew::fill_(history, -1);
    strew::select_scatter_(history, requests, 1, 0);
    for (const std::int64_t request : requests) {
      rows.push_back(request < 0 ? -1 : std::ssize(rows));
      positions.push_back(request < 0 ? -1 : 0);
      tokens.push_back(std::max<std::int64_t>(request, 0));
      gens.emplace_back(request);
    }
  }

  void step() {
    auto [keys, logits] = run_model(tokens);
    strew::tensor_scatter_(cache, keys, positions, -2, {.negative = skip});

    // A repetition penalty: the scores are negative, so a token that was seen gets 9 times its own.
    const auto seen = strew::take_along_axis(logits, history, 1, {skip});
    strew::put_along_axis_(logits, history, seen * 9.0F, 1, {.negative = skip});
    strew::index_fill_(logits, {1, 2}, -1, -INFINITY);

    const auto best = strew::argtopk(logits, top_k);
    const auto weights = nucleus(strew::take_along_axis(logits, best, 1));
    const auto drawn = strew::multinomial(weights, 1, true, strew::per_row(gens));
    strew::take_along_axis(strew::into(strew::unsqueeze(tokens, 1)), best, drawn, 1);

    for (std::int64_t& position : positions) {
      position += position >= 0 ? 1 : 0;
    }
    strew::index_put_(history, strew::at(rows, positions), tokens, {.negative = skip});
  }

  xt::xarray<std::int64_t> tokens_of(int row) const {
    return strew::as_xtensor(strew::select(history, 0, row));
  }

  xt::xarray<strew::bfloat16> cache;
  xt::xarray<std::int64_t> history; // with -1 where there is no token yet
  ids rows;
  ids positions;
  ids tokens; // the last of each row, which is not yet cached
  std::vector<strew::generator> gens;
};

batch decode(const ids& requests) {
  batch all(requests);
  for (std::size_t step = 0; step < capacity; ++step) {
    all.step();
  }
  return all;
}

} // namespace

int main() {
  batch crowded = decode({5, -1, 60, 17});
  check(crowded.tokens_of(2) == decode({60}).tokens_of(0) &&
            crowded.tokens_of(0) == decode({17, 5}).tokens_of(1),
        "a request gets the same tokens alone, or anywhere in a batch");
  check(strew::count_nonzero(crowded.history >= 0) == 3 * (capacity + 1) &&
            strew::count_nonzero(strew::select(crowded.cache, 0, 1)) == 0,
        "the idle slot stays empty");
  check(strew::count_nonzero(crowded.history > 0 && crowded.history < 3) == 0,
        "tokens 1 and 2 are never drawn");
  check(static_cast<std::int64_t>(crowded.cache(3, 1, 4, 0)) == crowded.history(3, 4),
        "each token's keys are at its own position");

  crowded.positions[0] = 0;
  bool refused = false;
  try {
    crowded.step();
  } catch (const std::out_of_range& error) {
    std::puts(error.what());
    refused = true;
  }
  check(refused && crowded.cache(0, 0, 0, 0) == 5, "if one sequence is full, no row is written");
}
