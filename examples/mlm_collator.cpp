// A data loader's collator for a masked language model, as in BERT: 15% of the tokens are targets,
// and of those 80% become [MASK], 10% a random token, and 10% stay. Each batch has a generator
// derived from its number, so it is the same whichever worker builds it.

#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

constexpr int vocabulary = 30522;
constexpr int mask_token = 103;
constexpr int first_word = 1000; // those before it are special
constexpr int ignored = -100;
constexpr int batches = 8;
constexpr int batch_size = 32;

using tokens = xt::xarray<std::int64_t>;

struct batch {
  tokens inputs;
  tokens labels;
  bool operator==(const batch&) const = default;
};

batch collate(const tokens& text, strew::generator gen) {
  const auto is_target = strew::bernoulli(0.15, text.shape(), gen);
  const auto choice = strew::uniform(0, 1, text.shape(), gen);
  const auto noise = strew::randint(first_word, vocabulary, text.shape(), gen);

  batch made{text, strew::masked_fill(text, !is_target, ignored)};
  strew::masked_fill_(made.inputs, is_target && choice < 0.9F, noise);
  strew::masked_fill_(made.inputs, is_target && choice < 0.8F, mask_token);
  return made;
}

std::vector<batch> load_epoch(const tokens& corpus, int epoch, int workers) {
  strew::generator gen = strew::generator{42}.derive(epoch);
  const auto order = strew::randperm(batches * batch_size, gen);
  const auto samples = strew::reshape(order, {batches, batch_size});

  std::vector<batch> loaded(batches);
  std::vector<std::thread> pool;
  pool.reserve(static_cast<std::size_t>(workers));
  for (int worker = 0; worker < workers; ++worker) {
    pool.emplace_back([&, worker] {
      for (int number = worker; number < batches; number += workers) {
        loaded[static_cast<std::size_t>(number)] = collate(
            strew::index_select(corpus, strew::select(samples, 0, number)), gen.derive(number));
      }
    });
  }
  for (std::thread& worker : pool) {
    worker.join();
  }
  return loaded;
}

} // namespace

int main() {
  const tokens corpus =
      strew::randint(first_word, vocabulary, {batches * batch_size, 512}, strew::generator{1});
  const std::vector<batch> epoch = load_epoch(corpus, 0, 3);
  check(epoch == load_epoch(corpus, 0, 1), "three workers load what one does");
  check(epoch != load_epoch(corpus, 1, 3), "the next epoch differs");

  double targets = 0;
  double masked = 0;
  double kept = 0;
  for (const auto& [inputs, labels] : epoch) {
    targets += static_cast<double>(strew::count_nonzero(labels >= 0));
    masked += static_cast<double>(strew::count_nonzero(xt::equal(inputs, mask_token)));
    kept += static_cast<double>(strew::count_nonzero(xt::equal(inputs, labels)));
  }
  check(std::abs(targets / static_cast<double>(corpus.size()) - 0.15) < 0.005, "15% are targets");
  check(std::abs(masked / targets - 0.8) < 0.015, "80% of those are masked");
  check(std::abs(kept / targets - 0.1) < 0.01, "and 10% stay");
}
