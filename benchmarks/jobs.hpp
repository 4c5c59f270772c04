#pragma once

// For each op: strew's call on the given tensors. `op` names the peers' version. Where the tensors
// are dense, each also has its hand loop.

#include <cstring>

#include "workload.hpp"

namespace bench {

template <class T>
void copy_items(T* to, const T* from, std::int64_t count) {
  std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(T));
}

/// The yardstick: a plain copy of as many elements as the op writes.
template <class T>
void add_memcpy(workload& w, T* to, std::int64_t count) {
  w.ways["memcpy"] = [to, from = w.random<T>({count}).data(), count] {
    copy_items(to, from, count);
  };
}

template <class T>
hand::steps steps_of(const view<T>& matrix) {
  return {matrix.strides()[0], matrix.strides()[1]};
}

template <class T>
view<T> masked_scatter(workload& w, const view<T>& x, const view<bool>& mask,
                       std::int64_t value_step = 1) {
  const std::int64_t selected = strew::count_nonzero(strew::broadcast_to(mask, x.shape()));
  const view<T> value = strew::slice(w.random<T>({selected * value_step + 4}),
                                     {.stop = selected * value_step, .step = value_step});
  w.op = "masked_scatter_";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}, {"value", share(value)}};
  w.ways["strew"] = [=] { strew::masked_scatter_(x, mask, value); };

  const auto to = words(x);
  auto* const on = words(mask);
  const auto from = words(value);
  const std::int64_t cells = mask.size();
  if (cells != x.size()) {
    w.ways["hand loop"] = [=, width = x.size() / cells] {
      by_hand<T>::scatter_rows(to, on, from, cells, width);
    };
  } else if (x.strides().back() == 1 && mask.strides().back() == 1 && value_step == 1) {
    w.ways["hand loop"] = [=] { by_hand<T>::scatter_branchless(to, on, from, cells); };
    w.ways["hand loop: branching"] = [=] { by_hand<T>::scatter_branching(to, on, from, cells); };
    w.ways["hand loop: runs"] = [=] { by_hand<T>::scatter_runs(to, on, from, cells); };
    if constexpr (sizeof(T) == 4) {
      w.ways["hand loop: table"] = [=] {
        hand::scatter_by_table(to, on, from, cells, value.size());
      };
    }
  } else {
    for (const bool branches : {false, true}) {
      w.ways[branches ? "hand loop: branching" : "hand loop"] = [=] {
        by_hand<T>::scatter_strided(to, steps_of(x), on, steps_of(mask), from, value_step,
                                    x.shape()[0], x.shape()[1], branches);
      };
    }
  }
  return value;
}

/// The hand loop takes both to be dense, in the same order.
inline void masked_fill(workload& w, const view<float>& x, const view<bool>& mask) {
  w.op = "masked_fill_";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}};
  w.ways["strew"] = [=] { strew::masked_fill_(x, mask, 7); };
  w.ways["hand loop"] = [=] { hand::fill_where(x.data(), words(mask), x.size(), 7); };
}

inline void masked_select(workload& w, const view<float>& x, const view<bool>& mask) {
  w.op = "masked_select";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}};
  w.ways["strew"] = [=, &w] { w.produce(strew::masked_select(x, mask)); };
  w.ways["hand loop"] = [=, &w] {
    const std::int64_t selected = hand::count_true(words(mask), mask.size());
    auto out = uninitialised<float>(std::array{selected});
    hand::select(out.data(), x.data(), words(mask), selected);
    w.produce(std::move(out));
  };
}

/// Without `loop`, the hand loop copies contiguous rows or columns of a matrix.
template <class T>
void slice_scatter(workload& w, const view<T>& x, const view<T>& value, int axis,
                   std::int64_t step = 1, const std::function<void()>& loop = {}) {
  const std::int64_t stop = value.shape()[static_cast<std::size_t>(axis)] * step;
  const strew::slice_spec range{.axis = axis, .start = 0, .stop = stop, .step = step};
  w.op = "slice_scatter_";
  w.tensors = {{"x", share(x)}, {"value", share(value)}};
  w.numbers = {{"axis", axis}, {"stop", stop}, {"step", step}};
  w.ways["strew"] = [=] { strew::slice_scatter_(x, value, range); };
  w.ways["hand loop"] = loop;
  if (!loop) {
    const std::size_t outer = x.strides()[1] == 1 ? 0 : 1;
    w.ways["hand loop"] = [to = words(x), to_step = x.strides()[outer], from = words(value),
                           rows = value.shape()[outer], width = value.shape()[1 - outer]] {
      by_hand<T>::copy_rows(to, to_step, from, width, rows, width);
    };
  }
}

template <class T>
void diagonal_scatter(workload& w, const view<T>& x, bool in_place = true) {
  const view<T> y = w.random<T>(share(strew::diagonal(x, 0, -2, -1)).shape);
  w.op = in_place ? "diagonal_scatter_" : "diagonal_scatter";
  w.tensors = {{"x", share(x)}, {"value", share(y)}};
  const std::int64_t length = x.shape().back();
  const auto write = [from = words(y), length, matrices = y.size() / length](word_of<T>* to) {
    by_hand<T>::write_diagonals(to, from, matrices, length);
  };
  if (in_place) {
    w.ways["strew"] = [=] { strew::diagonal_scatter_(x, y, 0, -2, -1); };
    w.ways["hand loop"] = [write, to = words(x)] { write(to); };
  } else {
    w.ways["strew"] = [=, &w] { w.produce(strew::diagonal_scatter(x, y, 0, -2, -1)); };
    w.ways["hand loop"] = [=, &w] {
      auto out = uninitialised<T>(x.shape());
      strew::detail::prefer_huge_pages(out.data(), out.size() * sizeof(T));
      copy_items(out.data(), x.data(), x.size());
      write(words(strew::borrow(out)));
      w.produce(std::move(out));
    };
  }
}

/// Sets up an index op on a matrix, and returns the index with the shape of the listed slices.
template <class T>
auto listing(workload& w, const char* op, const view<T>& x, int axis, std::int64_t count) {
  ints shape = share(x).shape;
  const auto index =
      w.indices(count, std::exchange(shape.at(static_cast<std::size_t>(axis)), count));
  w.op = op;
  w.tensors = {{"x", share(x)}, {"index", share(index)}};
  w.numbers = {{"axis", axis}};
  return std::pair(index, shape);
}

template <class T>
view<std::int64_t> index_fill(workload& w, const view<T>& x, int axis, std::int64_t count) {
  const view<std::int64_t> index = listing(w, "index_fill_", x, axis, count).first;
  w.ways["strew"] = [=] { strew::index_fill_(x, index, axis, 7); };
  const auto own = static_cast<std::size_t>(axis);
  const std::int64_t others = x.shape()[1 - own];
  if (x.strides()[1 - own] == 1) {
    w.ways["hand loop"] = [=, to = words(x), at = index.data()] {
      by_hand<T>::fill_rows(to, at, count, others, std::bit_cast<word_of<T>>(static_cast<T>(7)));
    };
  } else if constexpr (std::same_as<T, float>) {
    w.ways["hand loop"] = [=] {
      hand::fill_columns(x.data(), others, x.shape()[own], index.data(), count, 7);
    };
  }
  return index;
}

inline hand::entries columns_of(const view<float>& x, const view<std::int64_t>& index) {
  return {x.strides()[0], index.data(), index.rank() == 2 ? index.strides()[0] : 0, x.shape()[0],
          index.shape().back()};
}

inline void index_write(workload& w, const view<float>& x, int axis, std::int64_t count,
                        bool adds) {
  const auto listed = listing(w, adds ? "index_add_" : "index_copy_", x, axis, count);
  const view<std::int64_t> index = listed.first;
  const view<float> value = w.random<float>(listed.second);
  w.tensors["value"] = share(value);
  w.ways["strew"] = [=] {
    adds ? strew::index_add_(x, index, axis, value) : strew::index_copy_(x, index, axis, value);
  };
  w.ways["hand loop"] = [=] {
    if (axis == 0) {
      (adds ? hand::add_rows : hand::assign_rows)(x.data(), value.data(), index.data(), count,
                                                  x.shape()[1]);
    } else {
      (adds ? hand::add_columns : hand::assign_columns)(x.data(), value.data(),
                                                        columns_of(x, index));
    }
  };
}

inline void index_select(workload& w, const view<float>& x, int axis, std::int64_t count) {
  const auto listed = listing(w, "index_select", x, axis, count);
  w.ways["strew"] = [=, &w] { w.produce(strew::index_select(x, listed.first, axis)); };
  w.ways["hand loop"] = [=, &w] {
    auto out = uninitialised<float>(listed.second);
    axis == 0 ? hand::gather_rows(out.data(), x.data(), listed.first.data(), count, x.shape()[1])
              : hand::gather_columns(out.data(), x.data(), columns_of(x, listed.first));
    w.produce(std::move(out));
  };
}

/// Fills `x` from <random>, for the workload's op.
template <class T, class... P>
void draw_by_hand(workload& w, const view<T>& x, const view<P>&... parameters) {
  w.tensors["x"] = share(x);
  const std::vector<hand::tensor> given{share(strew::broadcast_to(parameters, x.shape()))...};
  w.ways["<random>"] = hand::sampler(w.op, share(x), given);
  if (auto tuned = hand::tuned_sampler(w.op, share(x), given)) {
    w.ways["hand loop"] = std::move(tuned);
  }
}

template <class T>
void bernoulli(workload& w, const view<T>& x) {
  w.op = "bernoulli_";
  w.ways["strew"] = [x, &w] { strew::bernoulli_(x, 0.3, w.gen); };
  draw_by_hand(w, x);
}

template <class T>
void log_normal(workload& w, const view<T>& x) {
  w.op = "log_normal_";
  w.ways["strew"] = [x, &w] { strew::log_normal_(x, -1.2, 1.2, w.gen); };
  draw_by_hand(w, x);
}

inline void log_normal(workload& w, const view<float>& x, const view<float>& mean,
                       const view<float>& std) {
  w.op = "log_normal_";
  w.tensors = {{"mean", share(mean)}, {"std", share(std)}};
  w.ways["strew"] = [=, &w] { strew::log_normal_(x, mean, std, w.gen); };
  draw_by_hand(w, x, mean, std);
}

} // namespace bench
