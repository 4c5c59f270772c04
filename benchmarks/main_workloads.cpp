// The 14 jobs that strew is judged by.

#include "jobs.hpp"
#include "xtensor_ways.hpp"

namespace bench {
namespace {

using strew::bfloat16;

void image_tokens(workload& w, bool materialised) {
  constexpr std::int64_t tokens = 2048;
  constexpr std::int64_t hidden = 3584;
  constexpr std::int64_t image = 1296;
  const auto x = w.random<bfloat16>({1, tokens, hidden});
  const auto mask = w.mask({1, tokens, materialised ? hidden : 1}, 0);
  strew::slice_scatter_(mask, true, {.axis = 1, .start = 100, .stop = 100 + image});
  const auto value = masked_scatter(w, x, mask);
  w.ways["memcpy"] = [=] { copy_items(&x(0, 100, 0), value.data(), value.size()); };
  if (materialised) {
    xtensor_filter(w, x, mask, value);
    return;
  }
  w.ways["xtensor"] = [=] { // xtensor's filter does not broadcast
    auto rows = adapted(x, tokens, hidden);
    xt::noalias(xt::view(rows, xt::keep(xt::nonzero(adapted(mask, tokens))[0]), xt::all())) =
        adapted(value, image, hidden);
  };
}

void random_mask(workload& w) {
  const auto x = w.random<float>({million});
  const auto mask = w.mask({million}, 0.5);
  xtensor_filter(w, x, mask, masked_scatter(w, x, mask));
  add_memcpy(w, x.data(), million);
}

/// Each call writes the next token, as a decode loop does.
void cache_decode(workload& w, bool in_place) {
  const auto cache = w.random<bfloat16>({1, 8, 4096, 128});
  const auto token = w.random<bfloat16>({1, 8, 1, 128});
  w.op = in_place ? "decode_" : "decode";
  w.tensors = {{"x", share(cache)}, {"value", share(token)}};
  const auto next = [&w] { return w.step++ % 4096; };
  const auto write = [next, keys = words(token)](bfloat16* to) {
    hand::copy_heads_of_128(reinterpret_cast<std::uint16_t*>(to) + next() * 128, keys, 8, 4096);
  };
  const auto write_xtensor = [=](auto&& to) {
    const std::int64_t pos = next();
    xt::noalias(xt::view(to, xt::all(), xt::all(), xt::range(pos, pos + 1))) =
        adapted(token, 1, 8, 1, 128);
  };
  w.ways["strew"] = [=, &w] {
    const std::int64_t pos = next();
    if (in_place) {
      strew::slice_scatter_(cache, token, {.axis = 2, .start = pos, .stop = pos + 1});
    } else {
      w.produce(strew::slice_scatter(cache, token, {.axis = 2, .start = pos, .stop = pos + 1}));
    }
  };
  if (in_place) {
    w.ways["hand loop"] = [write, to = cache.data()] { write(to); };
    w.ways["xtensor"] = [=] { write_xtensor(adapted(cache, 1, 8, 4096, 128)); };
    add_memcpy(w, cache.data(), token.size());
    return;
  }
  w.ways["hand loop"] = [=, &w] {
    auto out = uninitialised<bfloat16>(cache.shape());
    copy_items(out.data(), cache.data(), cache.size());
    write(out.data());
    w.produce(std::move(out));
  };
  w.ways["xtensor"] = [=, &w] {
    xt::xarray<bfloat16> out = adapted(cache, 1, 8, 4096, 128);
    write_xtensor(out);
    w.produce(std::move(out));
  };
  add_memcpy(w, w.random<bfloat16>({cache.size()}).data(), cache.size());
}

void half_matrix(workload& w, bool transposed) {
  const auto x = w.random<float>({2048, 2048});
  const auto stored = w.random<float>(transposed ? ints{1024, 2048} : ints{2048, 1024});
  slice_scatter(
      w, x, transposed ? strew::permute(stored, {1, 0}) : stored, 1, transposed ? 1 : 2, [=] {
        transposed ? by_hand<float>::transpose(words(x), 2048, words(stored), 2048, 2048, 1024)
                   : hand::to_every_other(x.data(), stored.data(), stored.size());
      });
  add_memcpy(w, x.data(), stored.size());
  w.ways["xtensor"] = [=] {
    auto matrix = adapted(x, 2048, 2048);
    if (transposed) {
      xt::noalias(xt::view(matrix, xt::all(), xt::range(0, 1024))) =
          xt::transpose(adapted(stored, 1024, 2048));
    } else {
      xt::noalias(xt::view(matrix, xt::all(), xt::range(0, 2048, 2))) = adapted(stored, 2048, 1024);
    }
  };
}

void fill_slices(workload& w, int axis) {
  const auto x = w.random<float>({2048, 2048});
  w.ways["xtensor"] = [x, axis, index = listed(index_fill(w, x, axis, 512))] {
    auto matrix = adapted(x, 2048, 2048);
    if (axis == 0) {
      xt::view(matrix, xt::keep(index), xt::all()) = 7;
    } else {
      xt::view(matrix, xt::all(), xt::keep(index)) = 7;
    }
  };
  add_memcpy(w, x.data(), 512 * 2048);
}

void fresh_diagonal(workload& w) {
  const auto x = w.random<float>({64, 512, 512});
  diagonal_scatter(w, x, false);
  add_memcpy(w, w.random<float>({x.size()}).data(), x.size());
  w.ways["xtensor"] =
      [x, &w, y = strew::borrow(static_cast<const float*>(w.tensors["value"].data), {64, 512})] {
        xt::xarray<float> out = adapted(x, 64, 512, 512);
        auto flat = adapted(strew::borrow(out), 64, 512 * 512); // xt::diagonal is read-only
        xt::noalias(xt::view(flat, xt::all(), xt::range(0, 512 * 512, 513))) = adapted(y, 64, 512);
        w.produce(std::move(out));
      };
}

void coin_flips(workload& w, bool tensor_p) {
  const auto x = w.random<float>({million});
  const auto p = w.random<float>({million}, 0, 0.6);
  bernoulli(w, x);
  add_memcpy(w, x.data(), million);
  if (tensor_p) {
    w.tensors["p"] = share(p);
    w.ways["strew"] = [=, &w] { strew::bernoulli_(x, p, w.gen); };
    draw_by_hand(w, x, p);
  }
  w.ways["xtensor"] = [=] {
    auto flat = adapted(x, million);
    if (tensor_p) {
      xt::noalias(flat) =
          xt::cast<float>(xt::random::rand<float>(flat.shape()) < adapted(p, million));
    } else {
      xt::noalias(flat) = xt::cast<float>(xt::random::rand<float>(flat.shape()) < 0.3F);
    }
  };
}

template <class T>
void noise(workload& w) {
  const auto x = w.random<T>({million});
  log_normal(w, x);
  add_memcpy(w, x.data(), million);
  xtensor_lognormal(w, x);
}

} // namespace

std::vector<catalogue_entry> main_workloads() {
  return {
      {"1 masked_scatter_ image tokens", [](workload& w) { image_tokens(w, false); }},
      {"2 masked_scatter_ full mask", [](workload& w) { image_tokens(w, true); }},
      {"3 masked_scatter_ random mask", random_mask},
      {"4 slice_scatter_ cache decode", [](workload& w) { cache_decode(w, true); }},
      {"5 slice_scatter_ transposed", [](workload& w) { half_matrix(w, true); }},
      {"6 slice_scatter_ step 2", [](workload& w) { half_matrix(w, false); }},
      {"7 slice_scatter fresh cache", [](workload& w) { cache_decode(w, false); }},
      {"8 index_fill_ rows", [](workload& w) { fill_slices(w, 0); }},
      {"9 index_fill_ columns", [](workload& w) { fill_slices(w, 1); }},
      {"10 diagonal_scatter fresh", fresh_diagonal},
      {"11 bernoulli_", [](workload& w) { coin_flips(w, false); }},
      {"12 bernoulli_ tensor p", [](workload& w) { coin_flips(w, true); }},
      {"13 log_normal_ float", noise<float>},
      {"14 log_normal_ double", noise<double>},
  };
}

} // namespace bench
