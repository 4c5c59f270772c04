// Greedy decoding of a batch. Each sequence has its own position in the cache, and the last row of
// the batch is only padding.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

using ids = std::vector<std::int64_t>;

constexpr std::size_t batch = 3;
constexpr std::size_t heads = 2;
constexpr std::size_t head_size = 4;
constexpr std::size_t capacity = 6;
constexpr std::size_t vocabulary = 8;

struct model_output {
  xt::xarray<float> keys = xt::zeros<float>({batch, heads, std::size_t{1}, head_size});
  xt::xarray<float> logits = xt::zeros<float>({batch, vocabulary});
};

/// A stand-in model. A token's keys are its id, and it prefers the nearest id above its own.
model_output run_model(const ids& tokens) {
  model_output out;
  for (std::size_t row = 0; row < batch; ++row) {
    strew::select_scatter_(out.keys, tokens[row], 0, row);
    for (std::size_t step = 1; step <= vocabulary; ++step) {
      out.logits(row, (static_cast<std::size_t>(tokens[row]) + step) % vocabulary) =
          -static_cast<float>(step);
    }
  }
  return out;
}

} // namespace

int main() {
  xt::xarray<strew::bfloat16> cache = xt::zeros<float>({batch, heads, capacity, head_size});
  // The tokens so far, with -1 where there is none yet. The last of each row is not yet cached.
  xt::xarray<std::int64_t> history{
      {4, 3, 5, -1, -1, -1, -1}, {6, -1, -1, -1, -1, -1, -1}, {-1, -1, -1, -1, -1, -1, -1}};
  ids tokens{5, 6, 0};
  ids positions{2, 0, 0};
  const ids rows{0, 1, -1};

  for (int step = 0; step < 4; ++step) {
    auto [keys, logits] = run_model(tokens);
    strew::tensor_scatter_(cache, keys, positions, -2, {.exact = true}); // as bfloat16

    // A repetition penalty: the scores are negative, so a token that was seen gets 9 times its own.
    const auto seen = strew::take_along_axis(logits, history, 1);
    strew::put_along_axis_(logits, history, seen * 9.0F, 1, {.negative = strew::negative::skip});
    strew::index_fill_(logits, {1, 2}, -1, -INFINITY);

    for (std::size_t row = 0; row < batch; ++row) {
      const float* scores = &logits(row, 0);
      tokens[row] = std::max_element(scores, scores + vocabulary) - scores;
      positions[row] += rows[row] >= 0 ? 1 : 0;
    }
    strew::index_put_(history, strew::at(rows, positions), tokens,
                      {.negative = strew::negative::skip});
  }

  check(history == xt::xarray<std::int64_t>{{4, 3, 5, 6, 7, 0, 3},
                                            {6, 7, 0, 3, 4, -1, -1},
                                            {-1, -1, -1, -1, -1, -1, -1}},
        "tokens 1 and 2 are skipped, none repeats before it must, and the padding row stays empty");
  check(cache(0, 1, 4, 3) == 7 && cache(1, 0, 3, 0) == 3 && cache(1, 0, 4, 0) == 0,
        "each sequence's keys are at its own positions");

  bool refused = false;
  try {
    strew::tensor_scatter_(cache, run_model(tokens).keys, positions, -2, {.exact = true});
  } catch (const std::out_of_range& error) {
    std::puts(error.what());
    refused = true;
  }
  check(refused && cache(1, 0, 4, 0) == 0, "if one sequence is full, no row is written");
}
