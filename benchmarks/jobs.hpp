#pragma once

// For each op: strew's call and a hand loop on the given tensors. `op` names the peers' version.

#include <random>

#include "hand_loops.hpp"

namespace bench {

/// The yardstick: a plain copy of as many elements as the op writes.
template <class T>
void add_memcpy(workload& w, T* to, std::int64_t count) {
  w.ways["memcpy"] = [to, from = w.random<T>({count}).data(), count] {
    copy_items(to, from, count);
  };
}

template <class T>
view<T> masked_scatter(workload& w, const view<T>& x, const view<bool>& mask,
                       std::int64_t value_step = 1) {
  const cube<T> to(x);
  const cube<bool> where(mask, x);
  std::int64_t selected = 0;
  for_each_element([&](bool on) { selected += on ? 1 : 0; }, where);
  const view<T> value = strew::slice(w.random<T>({selected * value_step}), {.step = value_step});
  w.op = "masked_scatter_";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}, {"value", share(value)}};
  w.ways["strew"] = [=] { strew::masked_scatter_(x, mask, value); };
  w.ways["hand loop"] = [=, first = value.data()] {
    if (where.strides[2] == 0 && to.shape[2] > 8) {
      for_each_row(
          [next = first, count = to.shape[2]](T* row, const bool* on) mutable {
            if (*on) {
              copy_items(row, std::exchange(next, next + count), count);
            }
          },
          to, where);
    } else {
      for_each_element(
          [next = first, value_step](T& item, bool on) mutable {
            if (on) {
              item = *std::exchange(next, next + value_step);
            }
          },
          to, where);
    }
  };
  return value;
}

inline void masked_fill(workload& w, const view<float>& x, const view<bool>& mask) {
  w.op = "masked_fill_";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}};
  w.ways["strew"] = [=] { strew::masked_fill_(x, mask, 7); };
  cube to(x);
  cube where(mask, x);
  follow_memory(to, where);
  w.ways["hand loop"] = [=] {
    for_each_element(
        [](float& item, bool on) {
          if (on) {
            item = 7;
          }
        },
        to, where);
  };
  w.ways["hand loop: no branch"] = [=] {
    for_each_element([](float& item, bool on) { item = std::array{item, 7.0F}[on ? 1 : 0]; }, to,
                     where);
  };
}

inline void masked_select(workload& w, const view<float>& x, const view<bool>& mask) {
  w.op = "masked_select";
  w.tensors = {{"x", share(x)}, {"mask", share(mask)}};
  w.ways["strew"] = [=, &w] { w.produce(strew::masked_select(x, mask)); };
  w.ways["hand loop"] = [&w, from = cube(x), where = cube(mask), size = mask.size()] {
    auto out = uninitialised<float>(std::array{std::count(where.data, where.data + size, true)});
    for_each_element(
        [next = out.data()](float item, bool on) mutable {
          if (on) {
            *next++ = item;
          }
        },
        from, where);
    w.produce(std::move(out));
  };
}

template <class T>
void slice_scatter(workload& w, const view<T>& x, const view<T>& value, int axis,
                   std::int64_t step = 1) {
  const std::int64_t stop = value.shape()[static_cast<std::size_t>(axis)] * step;
  const strew::slice_spec range{.axis = axis, .start = 0, .stop = stop, .step = step};
  w.op = "slice_scatter_";
  w.tensors = {{"x", share(x)}, {"value", share(value)}};
  w.numbers = {{"axis", axis}, {"stop", stop}, {"step", step}};
  w.ways["strew"] = [=] { strew::slice_scatter_(x, value, range); };
  w.ways["hand loop"] = assignment(cube(strew::slice(x, range)), cube(value));
}

template <class T>
void diagonal_scatter(workload& w, const view<T>& x, bool in_place = true) {
  const view<T> y = w.random<T>(share(strew::diagonal(x, 0, -2, -1)).shape);
  w.op = in_place ? "diagonal_scatter_" : "diagonal_scatter";
  w.tensors = {{"x", share(x)}, {"value", share(y)}};
  if (in_place) {
    w.ways["strew"] = [=] { strew::diagonal_scatter_(x, y, 0, -2, -1); };
    w.ways["hand loop"] = assignment(cube(strew::diagonal(x, 0, -2, -1)), cube(y));
  } else {
    w.ways["strew"] = [=, &w] { w.produce(strew::diagonal_scatter(x, y, 0, -2, -1)); };
    w.ways["hand loop"] = [=, &w] {
      auto out = uninitialised<T>(x.shape());
      copy_items(out.data(), x.data(), x.size());
      assign_by_hand(cube(strew::diagonal(out, 0, -2, -1)), cube(y));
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
  const auto listed = listing(w, "index_fill_", x, axis, count);
  w.ways["strew"] = [=] { strew::index_fill_(x, listed.first, axis, 7); };
  w.ways["hand loop"] = [to = cube(x), slices = cube(strew::borrow(x.data(), listed.second)),
                         index = listed.first.data(), axis] {
    for_each_listed([](T& item, const T& /*unused*/) { item = static_cast<T>(7); }, to, slices,
                    index, axis == 0);
  };
  if (axis == 0 && x.strides()[1] == 1 && x.shape()[1] > 8) {
    // The first row is filled, and the others copy it.
    w.ways["hand loop: memcpy"] = [to = cube(x), index = listed.first.data(), count] {
      T* first = &to(0, index[0], 0);
      std::fill_n(first, to.shape[2], static_cast<T>(7));
      for (std::int64_t j = 1; j < count; ++j) {
        copy_items(&to(0, index[j], 0), first, to.shape[2]);
      }
    };
  }
  return listed.first;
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
  w.ways["hand loop"] = [=, to = cube(x), from = cube(value)] {
    adds ? for_each_listed([](float& item, float term) { item += term; }, to, from, index.data(),
                           axis == 0)
         : for_each_listed([](float& item, float other) { item = other; }, to, from, index.data(),
                           axis == 0);
  };
  if (axis == 0 && !adds) {
    w.ways["hand loop"] = [=, to = cube(x), from = cube(value)] {
      for_each_listed_row(copy_items<float>, to, from, index.data());
    };
  }
}

inline void index_select(workload& w, const view<float>& x, int axis, std::int64_t count) {
  const auto listed = listing(w, "index_select", x, axis, count);
  w.ways["strew"] = [=, &w] { w.produce(strew::index_select(x, listed.first, axis)); };
  w.ways["hand loop"] = [=, &w, from = cube(x)] {
    auto out = uninitialised<float>(listed.second);
    const cube to(strew::borrow(out));
    if (axis == 0) {
      for_each_listed_row([](const float* row, float* picked,
                             std::int64_t length) { copy_items(picked, row, length); },
                          from, to, listed.first.data());
    } else {
      for_each_listed([](float item, float& picked) { picked = item; }, from, to,
                      listed.first.data(), false);
    }
    w.produce(std::move(out));
  };
}

/// Fills `x` by hand with `draw(engine, parameters...)`.
template <class T, class... P>
void draw_by_hand(workload& w, const view<T>& x, auto draw, const view<P>&... parameters) {
  w.tensors["x"] = share(x);
  cube to(x);
  if constexpr (sizeof...(P) == 0) {
    follow_memory(to);
  }
  w.ways["hand loop"] = [draw, engine = std::mt19937_64(1), to,
                         ... from = cube(parameters, x)]() mutable {
    for_each_element([&](T& item, P... given) { item = static_cast<T>(draw(engine, given...)); },
                     to, from...);
  };
}

template <class T>
void bernoulli(workload& w, const view<T>& x) {
  w.op = "bernoulli_";
  w.ways["strew"] = [x, &w] { strew::bernoulli_(x, 0.3, w.gen); };
  draw_by_hand(w, x, std::bernoulli_distribution(0.3));
}

template <class T>
void log_normal(workload& w, const view<T>& x) {
  w.op = "log_normal_";
  w.ways["strew"] = [x, &w] { strew::log_normal_(x, -1.2, 1.2, w.gen); };
  using real = std::conditional_t<sizeof(T) == 8, double, float>;
  draw_by_hand(w, x,
               std::lognormal_distribution<real>(static_cast<real>(-1.2), static_cast<real>(1.2)));
}

inline void log_normal(workload& w, const view<float>& x, const view<float>& mean,
                       const view<float>& std) {
  w.op = "log_normal_";
  w.tensors = {{"mean", share(mean)}, {"std", share(std)}};
  w.ways["strew"] = [=, &w] { strew::log_normal_(x, mean, std, w.gen); };
  draw_by_hand(
      w, x,
      [z = std::normal_distribution<float>()](auto& engine, float m, float s) mutable {
        return std::exp(m + s * z(engine));
      },
      mean, std);
}

} // namespace bench
