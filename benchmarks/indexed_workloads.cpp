// The ops with an index for each element, the reductions, and batched cache writes.

#include "jobs.hpp"

namespace bench {
namespace {

using strew::reduction;

void combine(reduction how, float& element, float term) {
  element = how == reduction::add ? element + term : term;
}

/// The peers get `reduce` as its number.
void describe(workload& w, const char* op, int axis, reduction how = reduction::assign) {
  w.op = op;
  w.numbers = {{"axis", axis}, {"reduce", static_cast<int>(how)}};
}

template <int Axis>
void for_each_along(const std::int64_t* index, auto body) {
  for (std::int64_t i = 0; i < side; ++i) {
    for (std::int64_t j = 0; j < side; ++j) {
      body(Axis == 0 ? index[i * side + j] * side + j : i * side + index[i * side + j],
           i * side + j);
    }
  }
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
    for_each_along<Axis>(index.data(),
                         [to = out.data(), from = x.data()](auto at, auto k) { to[k] = from[at]; });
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
    for_each_along<Axis>(index.data(), [to = x.data(), from = value.data()](auto at, auto k) {
      combine(How, to[at], from[k]);
    });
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
  const auto for_each_entry = [to = x.data(), i = rows.data(), j = columns.data()](auto body) {
    for (std::int64_t k = 0; k < side * side; ++k) {
      body(to[i[k] * side + j[k]], k);
    }
  };
  if constexpr (Reads) {
    w.ways["strew"] = [=, &w] { w.produce(strew::index_get(x, strew::at(rows, columns))); };
    w.ways["hand loop"] = [=, &w] {
      auto out = uninitialised<float>(value.shape());
      for_each_entry([to = out.data()](float element, auto k) { to[k] = element; });
      w.produce(std::move(out));
    };
  } else {
    w.ways["strew"] = [=] { strew::index_put_(x, strew::at(rows, columns), value, {How}); };
    w.ways["hand loop"] = [=] {
      for_each_entry(
          [from = value.data()](float& element, auto k) { combine(How, element, from[k]); });
    };
  }
}

void nonzero(workload& w, const ints& shape) {
  const auto x = w.mask(shape, 0.5);
  w.op = "nonzero";
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=, &w] { w.produce(strew::nonzero(x)); };
}

void batched_cache(workload& w) {
  const auto cache = w.random<strew::bfloat16>({16, 8, 2048, 128});
  const auto keys = w.random<strew::bfloat16>({16, 8, 1, 128});
  const auto lengths = w.random<std::int64_t>({16}, 0, 2048);
  w.op = "tensor_scatter_";
  w.tensors = {{"x", share(cache)}, {"index", share(lengths)}, {"value", share(keys)}};
  w.ways["strew"] = [=] { strew::tensor_scatter_(cache, keys, lengths); };
  w.ways["hand loop"] = [to = cache.data(), from = keys.data(), at = lengths.data(),
                         rows = cache.shape()[0], heads = cache.shape()[1],
                         slots = cache.shape()[2], width = cache.shape()[3]] {
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t head = row * heads; head < (row + 1) * heads; ++head) {
        copy_items(to + (head * slots + at[row]) * width, from + head * width, width);
      }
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
