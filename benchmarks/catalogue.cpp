// The main workloads, the sibling ops, and the ordinary cases that must not fall off a cliff.

#include <numeric>

#include <random>

#include "jobs.hpp"

namespace bench {
namespace {

using entries = std::vector<catalogue_entry>;

template <class T>
view<T> transposed(const view<T>& x) {
  return strew::permute(x, {1, 0});
}

template <class T>
view<T> every_other(const view<T>& x) {
  return strew::slice(x, {.axis = -1, .step = 2});
}

view<float> matrix(workload& w, std::int64_t rows = side, std::int64_t cols = side) {
  return w.random<float>({rows, cols});
}

void add_gradient(entries& all, const std::string& op, auto set_up) {
  all.push_back({"family/" + op, [=](workload& w) {
                   const auto grad = matrix(w);
                   w.op = op;
                   w.tensors["x"] = share(grad);
                   w.ways["strew"] = [&w, backward = set_up(w, grad)] {
                     auto [grad_x, grad_value] = backward();
                     w.produce(std::move(grad_x));
                     w.produce_second(std::move(grad_value));
                   };
                 }});
}

void add_family(entries& all) {
  all.push_back({"family/masked_select",
                 [](workload& w) { masked_select(w, matrix(w), w.mask({side, side}, 0.5)); }});
  all.push_back({"family/masked_fill_",
                 [](workload& w) { masked_fill(w, matrix(w), w.mask({side, side}, 0.5)); }});
  all.push_back({"family/normal_", [](workload& w) {
                   w.op = "normal_";
                   const auto x = matrix(w);
                   w.ways["strew"] = [x, &w] { strew::normal_(x, w.gen); };
                   draw_by_hand(w, x);
                 }});
  all.push_back({"family/uniform_", [](workload& w) {
                   w.op = "uniform_";
                   const auto x = matrix(w);
                   w.ways["strew"] = [x, &w] { strew::uniform_(x, 0, 1, w.gen); };
                   draw_by_hand(w, x);
                 }});
  for (const int axis : {0, 1}) {
    const std::string which = axis == 0 ? " rows" : " columns";
    all.push_back({"family/index_select" + which,
                   [=](workload& w) { index_select(w, matrix(w), axis, side / 2); }});
    all.push_back({"family/index_copy_" + which,
                   [=](workload& w) { index_write(w, matrix(w), axis, side / 2, false); }});
    all.push_back({"family/index_add_" + which,
                   [=](workload& w) { index_write(w, matrix(w), axis, side / 2, true); }});
  }
  add_gradient(all, "masked_scatter_grad", [](workload& w, const view<float>& grad) {
    const auto mask = w.mask({side, side}, 0.5);
    w.tensors["mask"] = share(mask);
    return [=] { return strew::masked_scatter_grad(grad, grad.shape(), mask, {grad.size()}); };
  });
  add_gradient(all, "slice_scatter_grad", [](workload& /*w*/, const view<float>& grad) {
    return [=] {
      return strew::slice_scatter_grad(grad, {side, side / 2}, {1}, {0}, {side / 2}, {1});
    };
  });
  add_gradient(all, "index_fill_grad", [](workload& w, const view<float>& grad) {
    const auto index = w.indices(side / 2, side);
    w.tensors["index"] = share(index);
    return [=] { return strew::index_fill_grad(grad, index, 0); };
  });
  add_gradient(all, "diagonal_scatter_grad", [](workload& /*w*/, const view<float>& grad) {
    return [=] { return strew::diagonal_scatter_grad(grad, {side}); };
  });
}

/// The six ops on an n by n matrix.
template <class T>
void add_six_ops(entries& all, const std::string& group, std::int64_t n) {
  const auto add = [&](const char* op, auto job) {
    all.push_back({group + "/" + op, [=](workload& w) { job(w, w.random<T>({n, n})); }});
  };
  add("masked_scatter_",
      [=](workload& w, const view<T>& x) { masked_scatter(w, x, w.mask({n, n}, 0.5)); });
  add("slice_scatter_",
      [=](workload& w, const view<T>& x) { slice_scatter(w, x, w.random<T>({n, n / 2}), 1); });
  add("index_fill_", [=](workload& w, const view<T>& x) { index_fill(w, x, 0, n / 4); });
  add("diagonal_scatter_", [](workload& w, const view<T>& x) { diagonal_scatter(w, x); });
  if constexpr (sizeof(T) <= 8) {
    add("bernoulli_", bernoulli<T>);
  }
  if constexpr (sizeof(T) >= 2 && sizeof(T) <= 8) {
    add("log_normal_", [](workload& w, const view<T>& x) { log_normal(w, x); });
  }
}

void add_layouts(entries& all) {
  const auto add = [&](const std::string& name, std::function<void(workload&)> job) {
    all.push_back({"layout/" + name, std::move(job)});
  };
  for (const int percent : {1, 50, 99}) {
    const std::string name = "masked_scatter_ " + std::to_string(percent) + "%";
    const auto mask = [=](workload& w, std::int64_t cols = side) {
      return w.mask({side, cols}, percent / 100.0);
    };
    add(name, [=](workload& w) { masked_scatter(w, matrix(w), mask(w)); });
    add(name + " strided mask",
        [=](workload& w) { masked_scatter(w, matrix(w), every_other(mask(w, 2 * side))); });
    add(name + " strided source", [=](workload& w) { masked_scatter(w, matrix(w), mask(w), 2); });
    add(name + " strided destination",
        [=](workload& w) { masked_scatter(w, every_other(matrix(w, side, 2 * side)), mask(w)); });
    add(name + " column-major",
        [=](workload& w) { masked_scatter(w, transposed(matrix(w)), transposed(mask(w))); });
    add(name + " pixels of 3", [=](workload& w) {
      const auto x = w.random<float>({side, 341, 3});
      const auto on = mask(w, 341);
      w.ways["hand loop: pixels"] = [=, value = masked_scatter(w, x, strew::unsqueeze(on, -1))] {
        hand::scatter_pixels(x.data(), words(on), value.data(), on.size());
      };
    });
  }
  add("masked_fill_ column-major", [](workload& w) {
    masked_fill(w, transposed(matrix(w)), transposed(w.mask({side, side}, 0.5)));
  });
  add("slice_scatter_ column-major", [](workload& w) {
    slice_scatter(w, transposed(matrix(w)), transposed(matrix(w, side, side / 2)), 0);
  });
  add("slice_scatter_ strided source", [](workload& w) {
    const auto x = matrix(w);
    const auto value = every_other(matrix(w));
    slice_scatter(w, x, value, 1, 1,
                  [=] { hand::from_every_other(x.data(), value.data(), side, side); });
  });
  add("slice_scatter_ 3 of 4 channels", [](workload& w) {
    const auto x = matrix(w, 1 << 18, 4);
    const auto value = matrix(w, 1 << 18, 3);
    slice_scatter(w, x, value, 1, 1,
                  [=] { hand::three_of_four_channels(x.data(), value.data(), 1 << 18); });
  });
  add("slice_scatter_ to channels-last", [](workload& w) {
    const auto x = w.random<float>({512, 512, 3});
    const auto value = strew::permute(w.random<float>({3, 512, 512}), {1, 2, 0});
    slice_scatter(w, x, value, 0, 1,
                  [=] { hand::to_channels_last(x.data(), value.data(), 1 << 18); });
  });
  add("slice_scatter_ from channels-last", [](workload& w) {
    const auto x = w.random<std::uint8_t>({3, 512, 512});
    const auto value = strew::permute(w.random<std::uint8_t>({512, 512, 3}), {2, 0, 1});
    slice_scatter(w, x, value, 0, 1,
                  [=] { hand::from_channels_last(x.data(), value.data(), 1 << 18); });
  });
  add("index_fill_ column-major",
      [](workload& w) { index_fill(w, transposed(matrix(w)), 0, side / 4); });
  add("index_fill_ rows of 3", [](workload& w) {
    const auto x = matrix(w, 1 << 18, 3);
    w.ways["hand loop: pixels"] = [x, index = index_fill(w, x, 0, 1 << 16)] {
      hand::fill_pixels(x.data(), index.data(), index.size(), 7);
    };
  });
  add("index_fill_ 1 of 3 channels", [](workload& w) {
    const auto x = matrix(w, 1 << 18, 3);
    w.ways["hand loop: channel"] = [first = x.data() + index_fill(w, x, 1, 1)(0)] {
      hand::fill_channel(first, 1 << 18, 7);
    };
  });
  add("index_fill_ logit suppression",
      [](workload& w) { index_fill(w, matrix(w, 15, 51865), 1, 86); });
  add("index_select elements",
      [](workload& w) { index_select(w, matrix(w, 1, 1 << 20), 1, 1 << 19); });
  add("diagonal_scatter_ jitter",
      [](workload& w) { diagonal_scatter(w, w.random<double>({8, 800, 800})); });
  add("bernoulli_ drop-path", [](workload& w) { bernoulli(w, w.random<float>({256, 1, 1})); });
  add("bernoulli_ 3 of 4 channels", [](workload& w) {
    bernoulli(w, strew::slice(matrix(w, 1 << 18, 4), {.axis = 1, .stop = 3}));
  });
  add("log_normal noise levels", [](workload& w) {
    log_normal(w, w.random<float>({512}));
    w.op = "log_normal";
    w.ways["strew"] = [&w] {
      w.produce(strew::log_normal<float>(-1.2, 1.2, {512, 1, 1, 1}, w.gen));
    };
  });
  add("log_normal_ one column",
      [](workload& w) { log_normal(w, strew::select(matrix(w, 100000, 21), 1, 4)); });
  add("log_normal_ transposed", [](workload& w) { log_normal(w, transposed(matrix(w))); });
  for (const std::int64_t cols : {side, std::int64_t{1}}) {
    add(cols == 1 ? "log_normal_ broadcast parameters" : "log_normal_ tensor parameters",
        [=](workload& w) {
          log_normal(w, matrix(w), w.random<float>({side, cols}, -1, 1),
                     w.random<float>({side, cols}, 0.5, 1));
        });
  }
}

} // namespace

view<std::int64_t> workload::indices(std::int64_t count, std::int64_t length) {
  const view<std::int64_t> all = random<std::int64_t>({length});
  std::iota(all.data(), all.data() + length, 0);
  std::shuffle(all.data(), all.data() + length, std::mt19937(1));
  return strew::slice(all, {.stop = count});
}

const std::vector<catalogue_entry>& catalogue() {
  static const entries everything = [] {
    entries all = main_workloads();
    for (const entries& group : {real_jobs(), user_calls(), indexed_workloads(), random_workloads(),
                                 out_of_place_workloads(), loader_workloads(), token_workloads()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    add_family(all);
    for (const int power : {4, 12, 20, 24}) {
      add_six_ops<float>(all, "2^" + std::to_string(power), 1 << power / 2);
    }
    add_six_ops<std::uint8_t>(all, "uint8", side);
    add_six_ops<strew::bfloat16>(all, "bfloat16", side);
    add_six_ops<double>(all, "float64", side);
    add_six_ops<std::complex<double>>(all, "complex128", side);
    add_layouts(all);
    add_six_ops<float>(all, "2^28", 1 << 14);
    return all;
  }();
  return everything;
}

} // namespace bench
