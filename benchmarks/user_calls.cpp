// Calls as users write them: with conversions, expressions, short axes and aliasing.

#include "jobs.hpp"
#include "xtensor_ways.hpp"

namespace bench {
namespace {

using strew::bfloat16;

void float_features(workload& w, bool casts) {
  constexpr std::int64_t hidden = 3584;
  constexpr std::int64_t image = 1296;
  const auto x = w.random<bfloat16>({1, 2048, hidden});
  const auto mask = w.mask({1, 2048, 1}, 0);
  strew::slice_scatter_(mask, true, {.axis = 1, .start = 100, .stop = 100 + image});
  const auto features = w.random<float>({image, hidden});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] {
    casts ? strew::masked_scatter_(x, mask, xt::cast<bfloat16>(adapted(features, image, hidden)))
          : strew::masked_scatter_(x, mask, features);
  };
  w.ways["hand loop"] = [=] {
    hand::round_to_bfloat16(words(x) + 100 * hidden, features.data(), features.size());
  };
  w.ways["memcpy"] = [=, to = w.random<float>({features.size()})] {
    copy_items(to.data(), features.data(), to.size());
  };
}

void causal(workload& w) {
  const auto x = w.random<float>({2048, 2048});
  const auto positions = w.random<std::int64_t>({2048});
  std::iota(positions.data(), positions.data() + positions.size(), 0);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] {
    strew::masked_fill_(x, adapted(positions, 2048, 1) < adapted(positions, 1, 2048), -INFINITY);
  };
  w.ways["hand loop"] = [=] {
    hand::fill_later(x.data(), positions.data(), 2048, 2048, -INFINITY);
  };
}

template <class T>
void histogram(workload& w, std::int64_t count) {
  const auto x = w.random<T>({1024});
  const auto bins = w.random<std::int64_t>({count}, 0, 1024);
  const auto terms = w.random<T>({count});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::index_add_(x, bins, 0, terms); };
  w.ways["hand loop"] = [=] {
    if constexpr (std::same_as<T, float>) {
      hand::add_columns(x.data(), terms.data(), {0, bins.data(), 0, 1, count});
    } else {
      hand::add_into_bfloat16_bins(words(x), 1024, words(terms), bins.data(), count);
    }
  };
}

void small_transposes(workload& w, std::int64_t side) {
  const ints shape{1 << 16, side, side};
  const auto x = w.random<float>(shape);
  const auto value = strew::permute(w.random<float>(shape), {0, 2, 1});
  slice_scatter(w, x, value, 0, 1, [=] {
    (side == 2 ? hand::transpose_2_by_2 : hand::transpose_3_by_3)(x.data(), value.data(), shape[0]);
  });
}

void one_channel(workload& w) {
  const auto x = w.random<float>({256, 512, 2});
  const auto value = w.random<float>({256, 512, 1});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::index_add_(x, {1}, 2, value); };
  w.ways["hand loop"] = [=] { hand::add_to_odd(x.data(), value.data(), value.size()); };
}

void wide_transpose(workload& w) {
  using number = std::complex<double>;
  const auto x = w.random<number>({1024, 512});
  const auto value = strew::permute(w.random<number>({512, 512}), {1, 0});
  slice_scatter(w, x, value, 0, 2,
                [=] { by_hand<number>::transpose(words(x), 1024, words(value), 512, 512, 512); });
}

void row_into_row(workload& w) {
  const auto table = w.random<float>({2560, 4096});
  w.tensors["x"] = share(table);
  w.ways["strew"] = [=] { strew::index_copy_(table, {7}, 0, strew::select(table, 0, 1000)); };
  w.ways["hand loop"] = [=] { copy_items(&table(7, 0), &table(1000, 0), 4096); };
}

void own_elements(workload& w) {
  const auto table = w.random<float>({10 << 20});
  const auto index = w.random<std::int64_t>({256}, 256, 10 << 20);
  w.tensors["x"] = share(table);
  w.ways["strew"] = [=] {
    strew::index_select(strew::into(strew::slice(table, {.stop = 256})), table, index);
  };
  w.ways["hand loop"] = [x = table.data(), at = index.data()] {
    std::array<float, 256> picked{};
    hand::gather_columns(picked.data(), x, {0, at, 0, 1, 256});
    std::ranges::copy(picked, x);
  };
}

void sliding_window(workload& w) {
  const auto cache = w.random<bfloat16>({8, 4096, 128});
  w.tensors["x"] = share(cache);
  w.ways["strew"] = [=] {
    strew::slice_scatter_(cache, strew::slice(cache, {.axis = 1, .start = 1}),
                          {.axis = 1, .stop = -1});
  };
  w.ways["hand loop"] = [=] {
    for (int head = 0; head < 8; ++head) {
      std::memmove(&cache(head, 0, 0), &cache(head, 1, 0), sizeof(bfloat16) * 4095 * 128);
    }
  };
}

void beam_reorder(workload& w) {
  const auto beams = w.random<float>({4, 1 << 22});
  w.tensors["x"] = share(beams);
  w.ways["strew"] = [=] { strew::index_select(strew::into(beams), beams, {0, 1, 1, 3}); };
  w.ways["hand loop"] = [=] { copy_items(&beams(2, 0), &beams(1, 0), 1 << 22); };
}

} // namespace

std::vector<catalogue_entry> user_calls() {
  return {
      {"call/float features into bfloat16", [](workload& w) { float_features(w, false); }},
      {"call/float features through xt::cast", [](workload& w) { float_features(w, true); }},
      {"call/mask from positions", causal},
      {"call/bfloat16 histogram", [](workload& w) { histogram<bfloat16>(w, 1 << 20); }},
      {"call/float histogram", [](workload& w) { histogram<float>(w, 20'000'000); }},
      {"call/batched transposes 2x2", [](workload& w) { small_transposes(w, 2); }},
      {"call/batched transposes 3x3", [](workload& w) { small_transposes(w, 3); }},
      {"call/index_add_ to one of two channels", one_channel},
      {"call/transposed 16-byte elements", wide_transpose},
      {"call/one row into another", row_into_row},
      {"call/256 of its own elements", own_elements},
      {"call/sliding window", sliding_window},
      {"call/beam reorder", beam_reorder},
  };
}

} // namespace bench
