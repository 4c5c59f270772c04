// Integers, categories, dropout, shards and the other generators.

#include "jobs.hpp"

namespace bench {
namespace {

template <class T>
view<T> destination(workload& w, const char* op) {
  const auto x = w.random<T>({million});
  w.op = op;
  w.tensors["x"] = share(x);
  return x;
}

void randint(workload& w) {
  const auto x = destination<std::int64_t>(w, "randint_");
  w.ways["strew"] = [x, &w] { strew::randint_(x, 0, 50257, w.gen); };
  draw_by_hand(w, x);
}

void exponential(workload& w) {
  const auto x = destination<float>(w, "exponential_");
  w.ways["strew"] = [x, &w] { strew::exponential_(x, w.gen); };
  draw_by_hand(w, x);
}

void truncated_normal(workload& w) {
  const auto x = destination<float>(w, "truncated_normal_");
  w.ways["strew"] = [x, &w] { strew::truncated_normal_(x, 0, 1, -2, 2, w.gen); };
  draw_by_hand(w, x);
}

/// Into another tensor, as repeated calls in place would leave only zeros.
void dropout(workload& w) {
  const auto x = destination<float>(w, "dropout");
  const auto value = w.random<float>({million});
  w.tensors["value"] = share(value);
  w.ways["strew"] = [=, &w] { strew::dropout(strew::into(x), value, 0.1, w.gen); };
  draw_by_hand(w, x, value);
}

void multinomial(workload& w) {
  const auto weights = w.random<float>({8, 151936}, 0, 1);
  w.op = "multinomial";
  w.tensors["x"] = share(weights);
  w.ways["strew"] = [=, &w] { w.produce(strew::multinomial(weights, 1, true, w.gen)); };
}

void randperm(workload& w) {
  const auto x = destination<std::int64_t>(w, "randperm_");
  w.ways["strew"] = [x, &w] { strew::randperm_(x, w.gen); };
  draw_by_hand(w, x);
}

void column_shard(workload& w) {
  const auto x = w.random<float>({1000000, 1});
  w.op = "column shard";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, &w] { strew::normal_(x, strew::shard(w.gen, {1000000, 32}, {0, 5})); };
  w.ways["plain call"] = [x, &w] { strew::normal_(x, w.gen); };
}

void plain_words(workload& w) {
  const auto x = destination<std::int64_t>(w, "words");
  w.ways["strew"] = [x, &w] { std::generate_n(x.data(), million, strew::bit_generator{w.gen}); };
  draw_by_hand(w, x);
}

void torch_normal(workload& w) {
  const auto x = destination<float>(w, "normal_");
  w.ways["strew"] = [x, gen = strew::torch_generator{1}]() mutable { strew::normal_(x, gen); };
}

} // namespace

std::vector<catalogue_entry> random_workloads() {
  return {{"random/randint_", randint},
          {"random/exponential_", exponential},
          {"random/truncated_normal_", truncated_normal},
          {"random/dropout", dropout},
          {"random/multinomial", multinomial},
          {"random/randperm_", randperm},
          {"random/column shard", column_shard},
          {"random/bit_generator", plain_words},
          {"random/torch_generator, normal_", torch_normal}};
}

} // namespace bench
