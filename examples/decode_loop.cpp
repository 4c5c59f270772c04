// Greedy decoding: each step appends its keys to a cache, and rules out some tokens before it
// picks.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

constexpr std::size_t heads = 2;
constexpr std::size_t head_size = 4;
constexpr std::size_t capacity = 6;
constexpr std::size_t vocabulary = 8;

struct model_output {
  xt::xarray<float> keys;   // (batch, heads, tokens, head_size)
  xt::xarray<float> logits; // (batch, tokens, vocabulary)
};

/// A stand-in model. A token's keys are its id, and it prefers the nearest id above its own.
model_output run_model(const std::vector<std::size_t>& tokens) {
  model_output out;
  out.keys.resize({1, heads, tokens.size(), head_size});
  out.logits.resize({1, tokens.size(), vocabulary});
  for (std::size_t t = 0; t < tokens.size(); ++t) {
    strew::index_fill_(out.keys, {t}, 2, tokens[t]);
    for (std::size_t step = 1; step <= vocabulary; ++step) {
      out.logits(0, t, (tokens[t] + step) % vocabulary) = -static_cast<float>(step);
    }
  }
  return out;
}

} // namespace

int main() {
  xt::xarray<float> cache = xt::zeros<float>({std::size_t{1}, heads, capacity, head_size});
  std::vector<std::size_t> tokens{4, 3, 5}; // the prompt, then one token a step
  std::vector<std::size_t> generated;

  std::size_t pos = 0;
  while (pos < capacity) {
    auto [keys, logits] = run_model(tokens);
    const std::size_t n = tokens.size();
    strew::slice_scatter_(cache, keys, {.axis = 2, .start = pos, .stop = pos + n});
    pos += n;

    strew::index_fill_(xt::view(logits, xt::all(), -1), {1, 2, 7}, -1, -INFINITY);
    const float* last = &logits(0, n - 1, 0);
    tokens = {static_cast<std::size_t>(std::max_element(last, last + vocabulary) - last)};
    generated.push_back(tokens[0]);
  }
  check(generated == std::vector<std::size_t>{6, 0, 3, 4}, "tokens 1, 2 and 7 are skipped");
  const xt::xarray<float> history{4, 3, 5, 6, 0, 3};
  check(xt::all(xt::equal(cache, xt::view(history, xt::all(), xt::newaxis()))),
        "each head's cache has the keys of every token");

  bool refused = false;
  try {
    strew::slice_scatter_(cache, run_model(tokens).keys,
                          {.axis = 2, .start = pos, .stop = pos + 1});
  } catch (const std::exception& error) {
    std::puts(error.what());
    refused = true;
  }
  check(refused, "a write past the end of the cache is an error");
}
