// The `into` forms beside a memcpy of their result, in the cache and in memory.

#include "jobs.hpp"

namespace bench {
namespace {

using float_view = view<float>;
using call = std::function<void()>;

call half_the_rows(workload& w, const float_view& out, const float_view& x) {
  const std::int64_t rows = x.shape()[0] / 2;
  return [=, value = w.random<float>({rows, x.shape()[1]})] {
    strew::slice_scatter(strew::into(out), x, value, {.start = rows / 2, .stop = rows / 2 + rows});
  };
}

template <std::int64_t Step>
call half_the_columns(workload& w, const float_view& out, const float_view& x) {
  const std::int64_t columns = x.shape()[1] / 2;
  return [=, value = w.random<float>({x.shape()[0], columns})] {
    strew::slice_scatter(strew::into(out), x, value,
                         {.axis = 1, .stop = columns * Step, .step = Step});
  };
}

call diagonal(workload& w, const float_view& out, const float_view& x) {
  return
      [=, y = w.random<float>({x.shape()[0]})] { strew::diagonal_scatter(strew::into(out), x, y); };
}

template <std::size_t Axis>
call fill_a_quarter(workload& w, const float_view& out, const float_view& x) {
  return [=, index = w.indices(x.shape()[Axis] / 4, x.shape()[Axis])] {
    strew::index_fill(strew::into(out), x, index, Axis, 7);
  };
}

template <std::size_t Axis, strew::reduction Reduce>
call write_a_quarter(workload& w, const float_view& out, const float_view& x) {
  ints shape = share(x).shape;
  shape[Axis] /= 4;
  return [=, index = w.indices(shape[Axis], x.shape()[Axis]), value = w.random<float>(shape)] {
    if constexpr (Reduce == strew::reduction::add) {
      strew::index_add(strew::into(out), x, index, Axis, value);
    } else {
      strew::index_copy(strew::into(out), x, index, Axis, value);
    }
  };
}

template <bool PicksRows>
call scatter_half(workload& w, const float_view& out, const float_view& x) {
  const auto mask = w.mask({x.shape()[0], PicksRows ? 1 : x.shape()[1]}, 0.5);
  return
      [=, value = w.random<float>({strew::count_nonzero(strew::broadcast_to(mask, x.shape()))})] {
        strew::masked_scatter(strew::into(out), x, mask, value);
      };
}

call fill_half(workload& w, const float_view& out, const float_view& x) {
  return
      [=, mask = w.mask(share(x).shape, 0.5)] { strew::masked_fill(strew::into(out), x, mask, 7); };
}

/// As many floats as `out` has, from the same place in a page.
const float* aligned_as(workload& w, const float_view& out) {
  const float* memory = w.random<float>({out.size() + 1024}).data();
  return memory +
         (reinterpret_cast<std::uintptr_t>(out.data()) - reinterpret_cast<std::uintptr_t>(memory)) %
             4096 / sizeof(float);
}

} // namespace

std::vector<catalogue_entry> out_of_place_workloads() {
  using enum strew::reduction;
  const std::pair<std::string, call (*)(workload&, const float_view&, const float_view&)> jobs[] = {
      {"slice_scatter of half the rows", half_the_rows},
      {"slice_scatter of half the columns", half_the_columns<1>},
      {"slice_scatter of every other column", half_the_columns<2>},
      {"diagonal_scatter", diagonal},
      {"index_fill of rows", fill_a_quarter<0>},
      {"index_fill of columns", fill_a_quarter<1>},
      {"index_copy of rows", write_a_quarter<0, assign>},
      {"index_copy of columns", write_a_quarter<1, assign>},
      {"index_add of rows", write_a_quarter<0, add>},
      {"masked_scatter of rows", scatter_half<true>},
      {"masked_scatter of elements", scatter_half<false>},
      {"masked_fill", fill_half},
  };
  std::vector<catalogue_entry> all;
  for (const auto& size : {std::pair("cache", ints{128, 256}), {"memory", ints{4096, 4096}}}) {
    for (const auto& job : jobs) {
      all.push_back({"into/" + job.first + ", " + size.first, [=](workload& w) {
                       const float_view x = w.random<float>(size.second);
                       const float_view out = w.random<float>(size.second);
                       w.tensors["x"] = share(out);
                       w.ways["strew"] = job.second(w, out, x);
                       w.ways["memcpy"] = [=] { copy_items(out.data(), x.data(), x.size()); };
                       // Some CPUs are many times slower where the two are not aligned alike.
                       w.ways["memcpy: other input"] = [=, from = aligned_as(w, out)] {
                         copy_items(out.data(), from, x.size());
                       };
                     }});
    }
  }
  return all;
}

} // namespace bench
