// A server's decoding of a batch. Each request has its own position in the cache, its own sampling
// options and its own seed, so its tokens do not depend on what else is in the batch.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

using ids = std::vector<std::int64_t>;

constexpr int heads = 2;
constexpr int head_size = 4;
constexpr int capacity = 12;
constexpr int vocabulary = 100;
constexpr int mask_words = (vocabulary + 31) / 32;
constexpr auto skip = strew::negative::skip;

/// One whose prompt is -1 is an idle slot.
struct request {
  std::int64_t prompt = -1;
  std::uint64_t seed = 0;
  strew::sampling_options options = {};
};

/// A stand-in model, with a row of keys and of logits for each token.
struct model {
  xt::xarray<float> keys =
      strew::normal<float>(0, 1, {vocabulary, heads, 1, head_size}, strew::generator{1});
  xt::xarray<float> logits =
      strew::normal<float>(0, 2, {vocabulary, vocabulary}, strew::generator{2});
};

/// A stand-in grammar, in which even and odd tokens take turns. As in xgrammar, a set bit allows
/// its token.
xt::xarray<std::uint32_t> allowed_after(const ids& tokens) {
  xt::xarray<std::uint32_t> words =
      xt::zeros<std::uint32_t>({tokens.size(), std::size_t{mask_words}});
  for (std::size_t row = 0; row < tokens.size(); ++row) {
    strew::select_scatter_(words, tokens[row] % 2 == 0 ? 0xAAAAAAAA : 0x55555555, 0, row);
  }
  return words;
}

struct batch {
  explicit batch(const std::vector<request>& requests)
      : cache(xt::zeros<float>({static_cast<int>(requests.size()), heads, capacity, head_size})),
        history(xt::zeros<std::int64_t>({static_cast<int>(requests.size()), capacity + 1}) - 1) {
    for (const request& each : requests) {
      const bool is_idle = each.prompt < 0;
      history(rows.size(), 0) = each.prompt;
      rows.push_back(is_idle ? -1 : std::ssize(rows));
      positions.push_back(is_idle ? -1 : 0);
      tokens.push_back(is_idle ? 0 : each.prompt);
      settings.push_back(each.options);
      gens.emplace_back(each.seed);
    }
  }

  void step(const model& weights) {
    strew::tensor_scatter_(cache, strew::index_select(weights.keys, tokens), positions, -2,
                           {.negative = skip});
    auto logits = strew::index_select(weights.logits, tokens);

    // A presence penalty on the tokens so far, and then the grammar.
    const auto seen = strew::take_along_axis(logits, history, 1, {skip});
    strew::put_along_axis_(logits, history, seen - 2.0F, 1, {.negative = skip});
    strew::masked_fill_(logits, !strew::bits(allowed_after(tokens), vocabulary), -INFINITY);

    strew::categorical(strew::into(tokens), logits, settings, strew::per_row(gens));

    for (std::int64_t& position : positions) {
      position += position >= 0 ? 1 : 0;
    }
    strew::index_put_(history, strew::at(rows, positions), tokens, {.negative = skip});
  }

  xt::xarray<std::int64_t> tokens_of(int row) const { return xt::view(history, row); }

  xt::xarray<strew::bfloat16> cache;
  xt::xarray<std::int64_t> history; // with -1 where there is no token yet
  ids rows;
  ids positions;
  ids tokens; // the last of each row, which is not yet cached
  std::vector<strew::sampling_options> settings;
  std::vector<strew::generator> gens;
};

batch decode(const model& weights, const std::vector<request>& requests) {
  batch all(requests);
  for (int step = 0; step < capacity; ++step) {
    all.step(weights);
  }
  return all;
}

} // namespace

int main() {
  const model weights;
  const request chat{5, 11, {.temperature = 0.8, .top_k = 40, .top_p = 0.95}};
  const request story{5, 12, {.temperature = 1.2, .min_p = 0.05}};
  const request greedy{60, 13, {.temperature = 0}};

  batch crowded = decode(weights, {chat, {}, story, greedy});
  check(crowded.tokens_of(2) == decode(weights, {story}).tokens_of(0) &&
            crowded.tokens_of(0) == decode(weights, {greedy, chat}).tokens_of(1),
        "a request gets the same tokens alone, or anywhere in a batch");
  check(crowded.tokens_of(0) != decode(weights, {{chat.prompt, 99, chat.options}}).tokens_of(0),
        "another seed gives other tokens");
  check(xt::all(xt::equal((crowded.tokens_of(2) + xt::arange(capacity + 1)) % 2, 1)),
        "each token obeys the grammar");
  check(strew::count_nonzero(crowded.history >= 0) == 3 * (capacity + 1) &&
            strew::count_nonzero(strew::select(crowded.cache, 0, 1)) == 0,
        "the idle slot stays empty");
  check(crowded.cache(3, 1, 4, 0) == strew::bfloat16(weights.keys(crowded.history(3, 4), 1, 0, 0)),
        "each token's keys are at its own position");

  const auto before = strew::select(crowded.cache, 0, 0)(0, 0, 0);
  crowded.positions[0] = 0;
  bool refused = false;
  try {
    crowded.step(weights);
  } catch (const std::out_of_range& error) {
    std::puts(error.what());
    refused = true;
  }
  check(refused && crowded.cache(0, 0, 0, 0) == before,
        "if one sequence is full, no row is written");
}
