// Integers, counts, categories, dropout, shards and the other generators.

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

/// The same number for each element, which the other ways read as a scalar.
view<double> constant(workload& w, double value) {
  const auto stored = w.random<double>({1});
  *stored.data() = value;
  return stored;
}

void poisson(workload& w, const view<double>& rate) {
  const auto x = destination<std::int64_t>(w, "poisson_");
  w.tensors["rate"] = share(rate);
  w.ways["strew"] = [=, &w] { strew::poisson_(x, rate, w.gen); };
  draw_by_hand(w, x, rate);
}

void binomial(workload& w, const view<double>& count, const view<double>& p) {
  const auto x = destination<std::int64_t>(w, "binomial_");
  w.tensors["count"] = share(count);
  w.tensors["p"] = share(p);
  w.ways["strew"] = [=, &w] { strew::binomial_(x, count, p, w.gen); };
  draw_by_hand(w, x, count, p);
}

void binomial_for_each(workload& w) {
  const auto count = w.random<double>({million}, 1, 1000);
  std::for_each_n(count.data(), million, [](double& item) { item = std::floor(item); });
  binomial(w, count, w.random<double>({million}, 0, 1));
}

void gamma(workload& w, const view<double>& concentration) {
  const auto x = destination<float>(w, "gamma_");
  w.tensors["concentration"] = share(concentration);
  w.ways["strew"] = [=, &w] { strew::gamma_(x, *concentration.data(), w.gen); };
  draw_by_hand(w, x, concentration);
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
  return {
      {"random/randint_", randint},
      {"random/exponential_", exponential},
      {"random/truncated_normal_", truncated_normal},
      {"random/poisson_, 0.1", [](workload& w) { poisson(w, constant(w, 0.1)); }},
      {"random/poisson_, 4", [](workload& w) { poisson(w, constant(w, 4)); }},
      {"random/poisson_, 100", [](workload& w) { poisson(w, constant(w, 100)); }},
      {"random/each rate, poisson_",
       [](workload& w) { poisson(w, w.random<double>({million}, 0, 100)); }},
      {"random/binomial_, 20", [](workload& w) { binomial(w, constant(w, 20), constant(w, 0.3)); }},
      {"random/binomial_, 1000",
       [](workload& w) { binomial(w, constant(w, 1000), constant(w, 0.3)); }},
      {"random/each count, binomial_", binomial_for_each},
      {"random/gamma_, 0.3", [](workload& w) { gamma(w, constant(w, 0.3)); }},
      {"random/gamma_, 2.5", [](workload& w) { gamma(w, constant(w, 2.5)); }},
      {"random/dropout", dropout},
      {"random/multinomial", multinomial},
      {"random/randperm_", randperm},
      {"random/column shard", column_shard},
      {"random/bit_generator", plain_words},
      {"random/torch_generator, normal_", torch_normal}};
}

} // namespace bench
