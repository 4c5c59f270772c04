// The end of a decoding step: a mask of bits, softmax and the draw of a token. Also root noise.

#include "workload.hpp"

namespace bench {
namespace {

constexpr std::int64_t vocabulary = 151936;
constexpr std::int64_t batch = 16;

using strew::sampling_options;

/// They start on a cache line, as an engine's do. That can halve the time of a read.
view<float> normal_logits(workload& w, const ints& shape = {vocabulary}) {
  float* memory = w.random<float>({(shape.size() > 1 ? shape[0] : 1) * shape.back() + 16}).data();
  memory += (0 - reinterpret_cast<std::uintptr_t>(memory)) % 64 / sizeof(float);
  return strew::normal_(strew::borrow(memory, shape), 0, 2, w.gen);
}

/// A few tokens have nearly all the weight.
view<float> peaked_logits(workload& w) {
  const auto logits = normal_logits(w);
  for (std::int64_t rank = 0; rank < 8; ++rank) {
    logits(18211 * rank + 97) = static_cast<float>(22 - rank);
  }
  return logits;
}

/// compare.py writes those of distilgpt2 over these.
view<float> model_logits(workload& w) { return normal_logits(w, {50257}); }

void draw_token(workload& w, const view<float>& logits, const sampling_options& options) {
  const auto token = w.random<std::int64_t>({});
  w.op = "categorical";
  w.tensors = {{"x", share(token)}, {"logits", share(logits)}};
  w.numbers = {{"temperature", options.temperature},
               {"top_k", static_cast<double>(options.top_k.value)},
               {"top_p", options.top_p},
               {"min_p", options.min_p}};
  w.ways["strew"] = [=, &w] { strew::categorical(strew::into(token), logits, options, w.gen); };
  w.ways["read"] = [=] { token() = hand::greatest(logits.data(), logits.size()) > 0 ? 1 : 0; };
}

constexpr std::array<std::pair<const char*, sampling_options>, 4> usual_options{{
    {"three cuts", {.temperature = 0.8, .top_k = 40, .top_p = 0.95, .min_p = 0.05}},
    {"top-p", {.temperature = 0.8, .top_p = 0.9}},
    {"min-p", {.temperature = 0.8, .min_p = 0.05}},
    {"no cut", {.temperature = 0.8}},
}};

void add_usual_tokens(std::vector<catalogue_entry>& all) {
  for (const auto& [name, options] : usual_options) {
    const auto add = [&, given = options, first = std::string("token/") + name](const char* kind,
                                                                                auto logits) {
      all.push_back({first + kind, [=](workload& w) { draw_token(w, logits(w), given); }});
    };
    add("", [](workload& w) { return normal_logits(w); });
    add(", peaked", peaked_logits);
    add(", a model's", model_logits);
  }
}

/// Each kind of row that could make a search for a cut slow, with each such option.
void add_hard_tokens(std::vector<catalogue_entry>& all) {
  const std::map<std::string, float (*)(float normal, float place)> rows{
      {"normal", [](float normal, float /*place*/) { return normal; }},
      {"all equal", [](float /*normal*/, float /*place*/) { return 1.0F; }},
      {"ties", [](float normal, float /*place*/) { return std::round(normal); }},
      {"nearly equal", [](float normal, float /*place*/) { return 1 + normal / 1000; }},
      {"nearly all -inf",
       [](float normal, float /*place*/) { return normal > 5 ? normal : -INFINITY; }},
      {"rising", [](float /*normal*/, float place) { return place; }},
      {"of any size", [](float normal, float /*place*/) { return -std::exp(10 * normal); }},
  };
  const std::map<std::string, sampling_options> cuts{
      {"greedy", {.temperature = 0}},
      {"top-k 40", {.top_k = 40}},
      {"top-k 1000", {.top_k = 1000}},
      {"top-k 75000", {.top_k = 75000}},
      {"top-p 1e-6", {.top_p = 1e-6}},
      {"top-p 0.45", {.top_p = 0.45}},
      {"top-p 0.5", {.top_p = 0.5}},
      {"top-k 140000 and top-p 0.45", {.top_k = 140000, .top_p = 0.45}},
  };
  for (const auto& row : rows) {
    for (const auto& cut : cuts) {
      all.push_back({"hard token/" + row.first + ", " + cut.first, [=](workload& w) {
                       const auto logits = normal_logits(w);
                       for (std::int64_t i = 0; i < vocabulary; ++i) {
                         logits(i) = row.second(logits(i), static_cast<float>(i) / vocabulary);
                       }
                       draw_token(w, logits, cut.second);
                       w.op.clear(); // no peer is timed
                     }});
    }
  }
}

void mixed_batch(workload& w) {
  const auto logits = normal_logits(w, {batch, vocabulary});
  const auto tokens = w.random<std::int64_t>({batch});
  std::vector<sampling_options> options(batch);
  for (std::size_t row = 0; row < batch; ++row) {
    options[row] = usual_options.at(row % usual_options.size()).second;
  }
  w.tensors["x"] = share(tokens);
  w.ways["strew"] = [=] {
    strew::categorical(strew::into(tokens), logits, options, strew::generator{1});
  };
  w.ways["plain call"] = [=] {
    strew::generator gen{1};
    for (std::size_t row = 0; row < batch; ++row) {
      strew::categorical(strew::into(strew::select(tokens, 0, row)), strew::select(logits, 0, row),
                         options[row], gen);
    }
  };
}

void softmax(workload& w, std::int64_t rows, std::int64_t length) {
  const auto logits = normal_logits(w, {rows, length});
  const auto x = w.random<float>({rows, length});
  w.op = "softmax";
  w.tensors = {{"x", share(x)}, {"logits", share(logits)}};
  w.ways["strew"] = [=] { strew::softmax(strew::into(x), logits); };
  w.ways["hand loop"] = [=] { hand::softmax(x.data(), logits.data(), rows, length); };
}

void grammar_mask(workload& w, double allowed) {
  const auto x = normal_logits(w, {batch, vocabulary});
  const auto flags = w.mask({x.size()}, allowed);
  const auto packed = strew::fill_(w.random<std::uint32_t>({batch, vocabulary / 32}), 0);
  for (std::int64_t i = 0; i < x.size(); ++i) {
    packed.data()[i / 32] |= flags(i) ? 1U << i % 32 : 0U;
  }
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::masked_fill_(x, !strew::bits(packed, vocabulary), -INFINITY); };
  w.ways["hand loop"] = [=] {
    hand::fill_unless_bit(x.data(), packed.data(), packed.size(), -INFINITY);
  };
}

void beta(workload& w) {
  const auto x = w.random<float>({million});
  w.op = "beta_";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, &w] { strew::beta_(x, 2, 3, w.gen); };
}

void root_noise(workload& w) {
  const auto x = w.random<float>({256, 362});
  w.op = "dirichlet_";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, &w] { strew::dirichlet_(x, 0.03, w.gen); };
}

void legal_root_noise(workload& w) {
  const auto x = w.random<float>({256, 362});
  const auto all = strew::fill_(w.random<float>({256, 362}), 0.03);
  const auto legal = strew::fill_(w.random<float>({256, 362}), 0);
  strew::put_along_axis_(legal, strew::argtopk(x, 30), 0.03, 1);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::dirichlet_(x, legal, strew::generator{1}); };
  w.ways["plain call: other input"] = [=, &w] { strew::dirichlet_(x, all, w.gen); };
}

} // namespace

std::vector<catalogue_entry> token_workloads() {
  std::vector<catalogue_entry> all{
      {"decode/mixed batch", mixed_batch},
      {"decode/softmax", [](workload& w) { softmax(w, batch, vocabulary); }},
      {"decode/short softmax", [](workload& w) { softmax(w, 4096, 64); }},
      {"decode/bits, half allowed", [](workload& w) { grammar_mask(w, 0.5); }},
      {"decode/bits, nearly all allowed", [](workload& w) { grammar_mask(w, 0.999); }},
      {"random/beta_", beta},
      {"random/dirichlet_", root_noise},
      {"job/dirichlet_ of legal moves", legal_root_noise},
  };
  add_usual_tokens(all);
  add_hard_tokens(all);
  return all;
}

} // namespace bench
