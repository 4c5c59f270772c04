// The ops with an index for each element, the reductions, and batched cache writes.

#include "jobs.hpp"

namespace bench {
namespace {

using strew::reduction;

/// The peers get `reduce` as its number.
void describe(workload& w, const char* op, int axis, reduction how = reduction::assign) {
  w.op = op;
  w.numbers = {{"axis", axis}, {"reduce", static_cast<int>(how)}};
}

template <int Axis>
void take_along(workload& w) {
  const auto x = w.random<float>({side, side});
  const auto index = w.random<std::int64_t>({side, side}, 0, side);
  describe(w, "take_along_axis", Axis);
  w.tensors = {{"x", share(x)}, {"index", share(index)}};
  w.ways["strew"] = [=, &w] { w.produce(strew::take_along_axis(x, index, Axis)); };
  w.ways["hand loop"] = [=, &w] {
    auto out = uninitialised<float>(x.shape());
    Axis == 0 ? hand::gather_first_axis(out.data(), x.data(), index.data(), side, side)
              : hand::gather_columns(out.data(), x.data(), columns_of(x, index));
    w.produce(std::move(out));
  };
}

template <int Axis, reduction How>
void put_along(workload& w) {
  const auto x = w.random<float>({side, side});
  const auto value = w.random<float>({side, side});
  const auto index = w.random<std::int64_t>({side, side}, 0, side);
  describe(w, "put_along_axis_", Axis, How);
  w.tensors = {{"x", share(x)}, {"index", share(index)}, {"value", share(value)}};
  w.ways["strew"] = [=] { strew::put_along_axis_(x, index, value, Axis, {How}); };
  w.ways["hand loop"] = [=] {
    if constexpr (Axis == 0) {
      hand::assign_first_axis(x.data(), value.data(), index.data(), side, side);
    } else {
      (How == reduction::add ? hand::add_columns : hand::assign_columns)(x.data(), value.data(),
                                                                         columns_of(x, index));
    }
  };
}

void graph(workload& w, reduction how, bool along_axis) {
  const auto x = w.random<float>({20000, 64});
  const auto value = w.random<float>({200000, 64});
  const auto index = w.random<std::int64_t>({200000}, 0, 20000);
  describe(w, "index_reduce_", 0, how);
  w.tensors = {{"x", share(x)}, {"index", share(index)}, {"value", share(value)}};
  w.ways["strew"] = [=] {
    along_axis
        ? strew::put_along_axis_(x, strew::broadcast_to(strew::unsqueeze(index, 1), value.shape()),
                                 value, 0, {how})
        : strew::index_reduce_(x, index, 0, value, {how});
  };
  if (how != reduction::mean) {
    w.ways["hand loop"] = [=] {
      (how == reduction::add ? hand::add_rows : hand::max_rows)(x.data(), value.data(),
                                                                index.data(), index.size(), 64);
    };
  }
}

/// `How` is ignored for a read.
template <bool Reads, reduction How = reduction::assign>
void coordinates(workload& w) {
  const auto x = w.random<float>({side, side});
  const auto value = w.random<float>({side * side});
  const auto rows = w.random<std::int64_t>({side * side}, 0, side);
  const auto columns = w.random<std::int64_t>({side * side}, 0, side);
  describe(w, Reads ? "index_get" : "index_put_", 0, How);
  w.tensors = {{"x", share(x)},
               {"index", share(rows)},
               {"columns", share(columns)},
               {"value", share(value)}};
  if constexpr (Reads) {
    w.ways["strew"] = [=, &w] { w.produce(strew::index_get(x, strew::at(rows, columns))); };
    w.ways["hand loop"] = [=, &w] {
      auto out = uninitialised<float>(value.shape());
      hand::gather_pairs(out.data(), x.data(), side, rows.data(), columns.data(), million);
      w.produce(std::move(out));
    };
  } else {
    w.ways["strew"] = [=] { strew::index_put_(x, strew::at(rows, columns), value, {How}); };
    w.ways["hand loop"] = [=] {
      (How == reduction::add ? hand::add_pairs : hand::assign_pairs)(
          x.data(), value.data(), side, rows.data(), columns.data(), million);
    };
  }
}

void nonzero(workload& w, const ints& shape) {
  const auto x = w.mask(shape, 0.5);
  w.op = "nonzero";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=, &w] { w.produce(strew::nonzero(x)); };
  w.ways["hand loop"] = [=, &w] {
    const std::int64_t count = hand::count_true(words(x), x.size());
    auto out = uninitialised<std::int64_t>(std::array{count, std::ssize(shape)});
    shape.size() == 1 ? hand::list_true(out.data(), words(x), count)
                      : hand::list_true_pairs(out.data(), words(x), count, shape[1]);
    w.produce(std::move(out));
  };
}

void batched_cache(workload& w) {
  const auto cache = w.random<strew::bfloat16>({16, 8, 2048, 128});
  const auto keys = w.random<strew::bfloat16>({16, 8, 1, 128});
  const auto lengths = w.random<std::int64_t>({16}, 0, 2048);
  w.op = "tensor_scatter_";
  w.tensors = {{"x", share(cache)}, {"index", share(lengths)}, {"value", share(keys)}};
  w.ways["strew"] = [=] { strew::tensor_scatter_(cache, keys, lengths); };
  w.ways["hand loop"] = [to = words(cache), from = words(keys), at = lengths.data()] {
    for (std::int64_t row = 0; row < 16; ++row) {
      hand::copy_heads_of_128(to + (row * 8 * 2048 + at[row]) * 128, from + row * 8 * 128, 8, 2048);
    }
  };
}

} // namespace

std::vector<catalogue_entry> indexed_workloads() {
  std::vector<catalogue_entry> all{
      {"indexed/last axis, take_along_axis", take_along<1>},
      {"indexed/last axis, put_along_axis_", put_along<1, reduction::assign>},
      {"indexed/last axis, put_along_axis_ add", put_along<1, reduction::add>},
      {"indexed/first axis, take_along_axis", take_along<0>},
      {"indexed/first axis, put_along_axis_", put_along<0, reduction::assign>},
      {"indexed/index_get", coordinates<true>},
      {"indexed/index_put_ assign", coordinates<false>},
      {"indexed/index_put_ add", coordinates<false, reduction::add>},
      {"indexed/nonzero, rank 1", [](workload& w) { nonzero(w, {side * side}); }},
      {"indexed/nonzero, rank 2", [](workload& w) { nonzero(w, {side, side}); }},
      {"indexed/tensor_scatter_", batched_cache},
  };
  for (const auto& reducer :
       {std::pair("add", reduction::add), {"mean", reduction::mean}, {"max", reduction::max}}) {
    for (const bool along_axis : {false, true}) {
      all.push_back({std::string("indexed/graph, ") +
                         (along_axis ? "put_along_axis_ " : "index_reduce_ ") + reducer.first,
                     [=](workload& w) { graph(w, reducer.second, along_axis); }});
    }
  }
  return all;
}

} // namespace bench
