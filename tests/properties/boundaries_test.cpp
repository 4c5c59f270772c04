// What the other properties seldom or never draw: tensors that shift within themselves, many
// indices, and sizes past each strip, buffer and change of method.

#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("a tensor that is shifted within itself matches the reference") {
  for_all(
      [](trial& t) {
        using T = std::uint32_t;
        const ints shape{t.between(1, 3), t.between(2, 9), t.between(2, t.one_in(3) ? 3000 : 100)};
        t.how = form::in_place;
        t.uses_scratch = on_gpu;
        const auto x = t.x<T>(shape);
        std::vector<naive::range> ranges;
        const ints axes{0, 1, 2};
        ints starts;
        ints ends;
        ints steps;
        ints from;
        ints extents;
        ints strides;
        for (std::size_t a = 0; a < 3; ++a) {
          const std::int64_t most = std::min<std::int64_t>(shape[a] - 1, 2);
          const std::int64_t shift = t.between(-most, most);
          starts.push_back(std::max<std::int64_t>(shift, 0));
          ends.push_back(shape[a] + std::min<std::int64_t>(shift, 0));
          steps.push_back(t.one_in(4) ? 2 : 1);
          ranges.push_back({static_cast<std::int64_t>(a), starts[a], ends[a], steps[a]});
          from.push_back(starts[a] - shift);
          extents.push_back((ends[a] - starts[a] + steps[a] - 1) / steps[a]);
          strides.push_back(x.strides()[a] * steps[a]);
        }
        const auto value = strew::borrow(address(x, from), extents, strides);
        t.check<T>(
            x, [&] { return naive::scatter(read(x), naive::slices(shape, ranges), read(value)); },
            STREW_TEST_FORMS(slice_scatter, value, axes, starts, ends, steps));
      },
      10);
}

TEST_CASE("columns that are rearranged in place, a slab at a time, match the reference") {
  for_all(
      [](trial& t) {
        using T = std::uint64_t;
        const ints shape{t.between(2, 90), t.between(2, 200)};
        t.how = form::in_place;
        t.uses_scratch = true;
        const auto x = t.x<T>(shape);
        t.stop_aliasing();
        const bool gathers = t.one_in(2);
        const auto index =
            t.indices<std::int32_t>({t.one_in(2) ? 1 : shape[0], shape[1]}, shape[1]);
        t.check<T>(x,
                   [&] {
                     const naive::region where =
                         naive::along_axis(shape, read_indices(index), 1, gathers, t.negative);
                     return gathers ? naive::gather(read(x), where)
                                    : naive::scatter(read(x), where, read(x));
                   },
                   {[&](const auto& self) {
                     gathers ? strew::take_along_axis(strew::into(self), self, placed(index), 1)
                             : strew::put_along_axis_(self, placed(index), self, 1);
                   }});
      },
      25);
}

TEST_CASE("four indices match the reference") {
  for_all(
      [](trial& t) {
        using T = double;
        ints shape{t.between(1, 4), t.between(1, 4), t.between(1, 4), t.between(1, 4)};
        shape.resize(t.one_in(2) ? 4 : 5, t.between(1, 6));
        const bool reads = t.one_in(3);
        t.how = reads ? form::fresh : t.how;
        t.stop_aliasing();
        const auto x = t.x<T>(shape);
        t.negative = t.negative_by_op = strew::negative::wrap;
        const strew::scatter_options options = reads ? strew::scatter_options() : t.options(true);
        const ints list{t.between(1, 3), t.between(1, t.one_in(10) ? 1500 : 6)};
        const auto i = t.indices<std::int64_t>(t.broadcastable(list), shape[0]);
        const auto j = t.indices<std::int32_t>(t.broadcastable(list), shape[1]);
        const auto k = t.indices<std::int64_t>(t.broadcastable(list), shape[2]);
        const auto l = t.indices<std::int32_t>(t.broadcastable(list), shape[3]);
        const auto region = [&] {
          return naive::indexed(
              shape, 0, {read_indices(i), read_indices(j), read_indices(k), read_indices(l)},
              t.negative);
        };
        const auto where = strew::at(strew::borrow(placed(i)), strew::borrow(placed(j)),
                                     strew::borrow(placed(k)), strew::borrow(placed(l)));
        if (reads) {
          t.check<T>(
              x, [&] { return naive::gather(read(x), region()); },
              STREW_TEST_OUT_OF_PLACE(index_get, where));
          return;
        }
        t.stop_spoiling();
        const auto value = t.tensor<T>(value_shape(t, region));
        t.check<T>(
            x, [&] { return naive::scatter_reduce<T>(read(x), region(), read(value), options); },
            STREW_TEST_FORMS(index_put, where, value, options));
      },
      3);
}

TEST_CASE("a circular window that threads share matches the reference") {
  for_all(
      [](trial& t) {
        using T = std::uint64_t;
        t.stop_spoiling();
        const ints shape{t.between(1, 2), t.between(40, 90), t.between(8, 20)};
        const auto x = t.x<T>(shape);
        const auto value = t.tensor<T>({shape[0], t.between(33, shape[1]), shape[2]});
        t.negative = strew::negative::refuse;
        const auto starts = t.indices<std::int64_t>({shape[0]}, 200);
        t.check<T>(
            x,
            [&] {
              return naive::scatter(read(x),
                                    naive::windows(shape, shape_of(value), read_indices(starts), 1,
                                                   {.circular = true}),
                                    read(value));
            },
            STREW_TEST_FORMS(tensor_scatter, value, starts, 1, strew::circular));
      },
      25);
}

TEST_CASE("a bad index is found among many short rows") {
  shared_vector<float> memory(3000 * 3);
  shared_vector<std::int64_t> entries(3000 * 4);
  entries[2900 * 4 + 1] = 3;
  const auto x = placed(strew::borrow(memory.data(), {3000, 3}));
  const auto index = placed(strew::borrow(entries.data(), {3000, 3}, {4, 1}));
  CHECK(message_of<std::out_of_range>([&] { strew::put_along_axis_(x, index, 1, 1); }) ==
        "put_along_axis_: index 3 is out of range for axis 1 of length 3");
}

TEST_CASE("an empty axis takes padding, and nothing else") {
  for_all(
      [](trial& t) {
        using T = double;
        t.stop_spoiling();
        const ints shape{t.between(1, 2), 0, t.between(1, t.one_in(2) ? 300 : 3)};
        const auto x = t.x<T>(shape);
        const std::int64_t count = t.between(1, 3);
        const auto value = t.tensor<T>({count, 1});
        strew::scatter_options options = t.options(true);
        options.negative = t.negative = strew::negative::skip;
        t.stop_aliasing();
        const auto index = t.indices<std::int64_t>({count}, 0);
        t.check<T>(
            x,
            [&] {
              return naive::scatter_reduce<T>(read(x), listed(shape, index, 1, t.negative),
                                              read(value), options);
            },
            STREW_TEST_FORMS(index_reduce, index, 1, value, options));
      },
      5);
}

TEST_CASE("a reduction over several strips matches the reference") {
  for_all(
      [](trial& t) {
        using T = double;
        t.stop_spoiling();
        t.stop_aliasing();
        const bool is_sparse = t.one_in(2);
        const ints shape{is_sparse ? 2400 : 1100, t.between(65, 70)};
        const auto x = t.x<T>(shape);
        const ints extents{1100, t.one_in(2) ? 1 : shape[1]};
        const auto value = t.tensor<T>({extents[0], shape[1]});
        strew::scatter_options options = t.options(true);
        options.reduce = strew::reduction::mean;
        const auto index = t.indices<std::int64_t>(extents, shape[0]);
        t.check<T>(
            x,
            [&] {
              return naive::scatter_reduce<T>(
                  read(x), naive::along_axis(shape, read_indices(index), 0, false, t.negative),
                  read(value), options);
            },
            STREW_TEST_FORMS(put_along_axis, index, value, 0, options));
      },
      125);
}

TEST_CASE("elements that lie further apart than the cache is long match the reference") {
  for_all(
      [](trial& t) {
        using T = quad;
        t.stop_aliasing();
        t.stop_spoiling();
        const ints shape{t.between(33000, 34000)};
        const bool reads = t.one_in(2);
        t.how = reads ? form::into : t.how;
        const auto x = t.x<T>(shape);
        const auto value = t.tensor<T>({t.between(33, 2100)});
        const auto index = t.indices<std::int64_t>(shape_of(value), shape[0]);
        if (reads) {
          t.check<T>(
              x, [&] { return naive::gather(read(x), listed(shape, index, 0)); },
              STREW_TEST_OUT_OF_PLACE(index_select, index, 0));
        } else {
          t.check<T>(
              x, [&] { return naive::scatter(read(x), listed(shape, index, 0), read(value)); },
              STREW_TEST_FORMS(index_copy, index, 0, value));
        }
      },
      80);
}

} // namespace
} // namespace testing
