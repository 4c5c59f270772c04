// Calls from ports of generation, a paged cache, expert routing, a collator, finite-element
// assembly and negative sampling.

#include "jobs.hpp"
#include "xtensor_ways.hpp"

namespace bench {
namespace {

using strew::bfloat16;
using strew::reduction;

void padded_heads(workload& w) {
  const auto x = w.random<float>({8, 12, 32});
  const auto mask = w.mask({8, 1, 32}, 0.5);
  masked_fill(w, x, mask);
  w.ways["hand loop"] = [to = x.data(), on = words(mask)] {
    hand::fill_heads_where(to, on, 8, 12, 32, 7);
  };
}

void threshold(workload& w) {
  const auto x = w.random<float>({8, 151936});
  const auto cuts = w.random<float>({8, 1}, 40, 60);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] {
    strew::masked_fill_(x, adapted(x, 8, 151936) < adapted(cuts, 8, 1), -INFINITY);
  };
  w.ways["hand loop"] = [=] { hand::fill_below(x.data(), cuts.data(), 8, 151936, -INFINITY); };
}

void weighted_rows(workload& w) {
  constexpr std::int64_t width = 4096;
  const auto x = w.random<float>({512, width});
  const auto y = w.random<float>({128, width});
  const auto weights = w.random<float>({128, 1});
  const auto tokens = w.indices(128, 512);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] {
    strew::index_add_(x, tokens, 0, adapted(y, 128, width) * adapted(weights, 128, 1));
  };
  w.ways["hand loop"] = [=] {
    hand::add_weighted_rows(x.data(), y.data(), weights.data(), tokens.data(), 128, width);
  };
}

void padding_mask(workload& w) {
  const auto x = w.random<float>({64, 512});
  const xt::xarray<int> lengths = adapted(w.random<int>({64, 1}, 1, 512), 64, 1);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::masked_fill_(x, xt::arange(512) >= lengths, 0); };
  w.ways["plain call"] = [=, positions = xt::xarray<int>(xt::arange(512))] {
    strew::masked_fill_(x, positions >= lengths, 0);
  };
}

/// A square grid, with two triangles in each cell.
void triangles(workload& w) {
  constexpr std::int64_t width = 40;
  constexpr std::int64_t count = 2 * (width - 1) * (width - 1);
  const auto matrix = w.random<double>({width * width, width * width});
  const auto corners = w.random<std::int64_t>({count, 3});
  const auto local = w.random<double>({count, 3, 3});
  for (std::int64_t t = 0; t < count; ++t) {
    const std::int64_t first = t / 2 / (width - 1) * width + t / 2 % (width - 1);
    corners(t, 0) = first + t % 2 * (width + 1);
    corners(t, 1) = first + 1;
    corners(t, 2) = first + width;
  }
  w.tensors["x"] = share(matrix);
  w.ways["strew"] = [=] {
    strew::index_put_(matrix, strew::at(strew::unsqueeze(corners, 2), strew::unsqueeze(corners, 1)),
                      local, {reduction::add});
  };
  w.ways["hand loop"] = [=] {
    hand::assemble_triangles(matrix.data(), width * width, corners.data(), local.data(), count);
  };
}

/// The cache is stored as (block, head, piece, offset, 8), and a prompt fills its blocks in turn.
void paged_cache(workload& w) {
  constexpr std::int64_t tokens = 512;
  const auto cache = w.random<bfloat16>({256, 8, 16, 16, 8});
  const auto keys = w.random<bfloat16>({tokens, 8, 16, 8});
  const auto table = w.indices(tokens / 16, 256);
  const auto blocks = w.random<std::int64_t>({tokens});
  const auto offsets = w.random<std::int64_t>({tokens});
  for (std::int64_t t = 0; t < tokens; ++t) {
    blocks(t) = table(t / 16);
    offsets(t) = t % 16;
  }
  w.tensors["x"] = share(cache);
  w.ways["strew"] = [=, by_slot = strew::permute(cache, {0, 3, 1, 2, 4})] {
    strew::index_put_(by_slot, strew::at(blocks, offsets), keys);
  };
  w.ways["hand loop"] = [=] {
    hand::write_pages(words(cache), words(keys), blocks.data(), offsets.data(), tokens, 128, 16);
  };
}

void maxima(workload& w) {
  const auto x = w.random<float>({1024});
  const auto bins = w.random<std::int64_t>({million}, 0, 1024);
  const auto terms = w.random<float>({million}, -100, 100);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::index_reduce_(x, bins, 0, terms, {reduction::max}); };
  w.ways["hand loop"] = [=] { hand::max_into_bins(x.data(), terms.data(), bins.data(), million); };
}

void columns_in_place(workload& w) {
  const auto x = w.random<float>({4096, 2048});
  const auto order = w.indices(2048, 2048);
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::index_select(strew::into(x), x, order, 1); };
  w.ways["hand loop"] = [=, spare = w.random<float>({2048})] {
    hand::permute_columns(x.data(), spare.data(), order.data(), 4096, 2048);
  };
}

void transposed_count(workload& w) {
  const auto mask = w.mask({2048, 2048}, 0.5);
  const auto count = w.random<std::int64_t>({1});
  w.tensors["x"] = share(count);
  w.ways["strew"] = [=] { count(0) = strew::count_nonzero(strew::permute(mask, {1, 0})); };
  w.ways["plain call"] = [=] { count(0) = strew::count_nonzero(mask); };
}

/// The bounds differ, but so little that the samples agree with those of the scalars.
void tensor_bounds(workload& w, const ints& shape, const ints& bounds) {
  const auto x = w.random<float>(shape);
  const auto low = w.random<float>(bounds, 0, 0.001);
  const auto high = w.random<float>(bounds, 0.999, 1);
  w.op = "bounded";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=, &w] { strew::uniform_(x, low, high, w.gen); };
  w.ways["plain call"] = [=, &w] { strew::uniform_(x, 0, 1, w.gen); };
}

void negatives(workload& w) {
  constexpr std::int64_t count = 1'000'000;
  const auto weights = w.random<float>({count}, 0, 1);
  const auto x = w.random<std::int64_t>({count});
  w.op = "negatives";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=, &w] { strew::multinomial(strew::into(x), weights, count, true, w.gen); };
  w.ways["hand loop"] = [=] { hand::draw_by_alias(x.data(), count, weights.data(), count); };
  w.ways["binary search"] = [=, sums = w.random<double>({count})] {
    hand::search_sums(x.data(), count, weights.data(), sums.data(), count);
  };
}

void top_k(workload& w, std::int64_t rows, std::int64_t length, std::int64_t k) {
  const auto scores = strew::normal_(w.random<float>({rows, length}), w.gen);
  const auto x = w.random<std::int64_t>({rows, k});
  w.op = "argtopk";
  w.tensors = {{"x", share(x)}, {"value", share(scores)}};
  w.ways["strew"] = [=] { strew::argtopk(strew::into(x), scores, k); };
  if (length <= 64) {
    w.ways["hand loop: across rows"] = [=] {
      hand::top_k_across_rows(x.data(), scores.data(), rows, length, k);
    };
  }
  w.ways["hand loop"] = [=] { hand::top_k(x.data(), scores.data(), rows, length, k); };
}

void generator_per_row(workload& w) {
  const auto x = w.random<float>({64, 4096});
  std::vector<strew::generator> gens;
  while (gens.size() < 64) {
    gens.push_back(w.gen.derive(gens.size()));
  }
  w.op = "per row";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, gens = std::move(gens)]() mutable {
    strew::normal_(x, strew::per_row(gens));
  };
  w.ways["plain call"] = [x, &w] { strew::normal_(x, w.gen); };
}

} // namespace

std::vector<catalogue_entry> real_jobs() {
  return {
      {"job/masked_fill_ of logits",
       [](workload& w) { masked_fill(w, w.random<float>({8, 50257}), w.mask({8, 50257}, 0.5)); }},
      {"job/masked_fill_ of padded heads", padded_heads},
      {"call/mask from a threshold", threshold},
      {"call/index_add_ of weighted rows", weighted_rows},
      {"job/mask from arange", padding_mask},
      {"job/triangles", triangles},
      {"job/paged cache", paged_cache},
      {"job/max into bins", maxima},
      {"job/columns in place", columns_in_place},
      {"job/count_nonzero, transposed", transposed_count},
      {"job/uniform_ by row", [](workload& w) { tensor_bounds(w, {side, side}, {side, 1}); }},
      {"job/uniform_ by column", [](workload& w) { tensor_bounds(w, {million / 32, 32}, {32}); }},
      {"job/negative sampling", negatives},
      {"job/normal_ per row", generator_per_row},
      {"top/50 of a vocabulary", [](workload& w) { top_k(w, 8, 151936, 50); }},
      {"top/1 of a vocabulary", [](workload& w) { top_k(w, 8, 151936, 1); }},
      {"top/2 of 64 experts", [](workload& w) { top_k(w, 4096, 64, 2); }},
      {"top/8 of 64 experts", [](workload& w) { top_k(w, 4096, 64, 8); }},
  };
}

} // namespace bench
