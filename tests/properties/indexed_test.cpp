#include "support/regions.hpp"

namespace testing {
namespace {

/// `shape`, with room for index 0 on `axis`.
ints at_least_one(ints shape, std::int64_t axis) {
  if (length_of(shape, axis) == 0) {
    shape[naive::wrap_axis(axis, shape)] = 1;
  }
  return shape;
}

TEST_CASE("index_fill matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = t.tensor<T>({});
    t.negative_by_op = strew::negative::wrap;
    const strew::index_options options{t.options(false).negative};
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::scatter(read(x), listed(shape, index, list.axis, t.negative),
                                  read(value));
          },
          STREW_TEST_FORMS(index_fill, index, list.axis, value, options));
    });
  });
}

TEST_CASE("index_copy matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    const auto value = t.tensor<T>(listed_value_shape(t, shape, list));
    const strew::index_options options{t.options(false).negative};
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::scatter(read(x), listed(shape, index, list.axis, t.negative),
                                  read(value));
          },
          STREW_TEST_FORMS(index_copy, index, list.axis, value, options));
    });
  });
}

TEST_CASE("index_select matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    random_listing list(t, shape);
    if (list.count <= 40 && t.one_in(3)) {
      list.extents = {t.between(1, 3), list.count};
    }
    const strew::index_options options{t.options(false).negative};
    t.set_shape_if_refused([&] {
      return naive::listed_slices(at_least_one(shape, list.axis), {list.extents}, list.axis);
    });
    t.with_indices(list.extents, list.length, [&](const auto& index) {
      t.check<T>(
          x, [&] { return naive::gather(read(x), listed(shape, index, list.axis, t.negative)); },
          STREW_TEST_OUT_OF_PLACE(index_select, index, list.axis, options));
    });
  });
}

TEST_CASE("slices that are reordered in place match the reference") {
  for_all([](trial& t) {
    using T = std::uint32_t;
    const ints shape{t.between(1, 3), t.between(1, 9), t.between(60, t.one_in(20) ? 5000 : 90)};
    t.how = form::in_place;
    const auto x = t.x<T>(shape);
    t.stop_aliasing();
    const bool gathers = t.one_in(2);
    const strew::index_options options{t.options(false).negative};
    t.uses_scratch = true;
    const auto index = t.indices<std::int64_t>({shape[1]}, shape[1]);
    t.check<T>(x,
               [&] {
                 const naive::region where = listed(shape, index, 1, t.negative);
                 return gathers ? naive::gather(read(x), where)
                                : naive::scatter(read(x), where, read(x));
               },
               {[&](const auto& self) {
                 gathers ? strew::index_select(strew::into(self), self, placed(index), 1, options)
                         : strew::index_copy_(self, placed(index), 1, self, options);
               }});
  });
}

TEST_CASE("take_along_axis matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    ints shape = t.shape(1);
    const random_along along(t, shape);
    if (const std::size_t other = naive::wrap_axis(t.between(0, std::ssize(shape) - 1), shape);
        shape[other] != along.length && t.one_in(4)) {
      shape[other] = 1; // the index makes x grow
    }
    const auto x = t.x<T>(shape);
    t.set_shape_if_refused([&] {
      return naive::along_axis(at_least_one(shape, along.axis), {along.extents}, along.axis, true);
    });
    const strew::index_options options{t.options(false).negative};
    t.with_indices(along.extents, along.length, [&](const auto& index) {
      t.check<T>(
          x,
          [&] {
            return naive::gather(read(x), naive::along_axis(shape, read_indices(index), along.axis,
                                                            true, t.negative));
          },
          STREW_TEST_OUT_OF_PLACE(take_along_axis, index, along.axis, options));
    });
  });
}

TEST_CASE("index_get matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    const ints shape = t.shape(2);
    const auto x = t.x<T>(shape);
    const random_pair pair(t, shape);
    t.set_shape_if_refused([&] {
      return naive::indexed(at_least_one(at_least_one(shape, 0), 1), 0,
                            {{pair.first}, {pair.second}});
    });
    t.negative_by_op = strew::negative::wrap;
    const strew::index_options options{t.options(false).negative};
    const auto rows = t.indices<std::int64_t>(pair.first, shape[0]);
    t.stop_aliasing();
    const auto columns = t.indices<random_pair::second_type<T>>(pair.second, shape[1]);
    t.check<T>(
        x,
        [&] {
          return naive::gather(
              read(x),
              naive::indexed(shape, 0, {read_indices(rows), read_indices(columns)}, t.negative));
        },
        STREW_TEST_OUT_OF_PLACE(index_get, strew::at(placed(rows), placed(columns)), options));
  });
}

TEST_CASE("coordinates give what their columns would") {
  for_all(
      [](trial& t) {
        using T = std::uint32_t;
        const bool gathers = t.one_in(2);
        t.how = gathers ? form::fresh : form::in_place;
        t.negative_by_op = strew::negative::wrap;
        const ints shape = t.shape(1);
        const auto x = t.x<T>(shape);
        const std::int64_t axes = t.between(1, std::ssize(shape));
        ints list(static_cast<std::size_t>(t.between(0, 2)));
        std::ranges::generate(list, [&] { return t.between(0, 5); });
        ints extents = list;
        extents.push_back(axes);
        const strew::index_options options{t.options(false).negative};
        const auto value = t.tensor<T>({});
        const auto all = t.indices<std::int32_t>(
            extents, *std::min_element(shape.begin(), shape.begin() + axes));
        const auto reference = [&] {
          const naive::indices given = read_indices(all);
          std::vector<naive::indices> columns;
          columns.reserve(static_cast<std::size_t>(axes));
          for (std::int64_t axis = 0; axis < axes; ++axis) {
            columns.push_back(naive::gather(given, naive::one_slice(extents, -1, axis)));
          }
          const naive::region where = naive::indexed(shape, 0, columns, t.negative);
          return gathers ? naive::gather(read(x), where)
                         : naive::scatter(read(x), where, read(value));
        };
        t.check<T>(x, reference,
                   {[&](const auto& self) {
                      strew::index_put_(self, strew::coordinates(placed(all)), placed(value),
                                        {.negative = options.negative});
                    },
                    [&](const auto& self) {
                      return strew::index_get(self, strew::coordinates(placed(all)), options);
                    }});
      },
      2);
}

TEST_CASE("tensor_scatter matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape(2);
    const auto x = t.x<T>(shape);
    const std::int64_t axis = t.spoil() ? 0 : t.between(1, std::ssize(shape) - 1);
    ints window = shape;
    const std::int64_t length = length_of(shape, axis);
    window[naive::wrap_axis(axis, shape)] =
        t.spoil() ? length + 1 : t.between(std::min<std::int64_t>(length, 1), length);
    const bool circular = t.one_in(2);
    const strew::cache_options options{circular, t.one_in(3), t.options(false).negative};
    const bool broadcasts = !options.exact || t.one_in(4);
    if (options.exact || t.negative == strew::negative::wrap) {
      t.stop_spoiling(); // either may be the call's one error
    }
    const auto value = t.tensor<T>(broadcasts ? t.broadcastable(window, true) : window);
    t.with_indices(
        broadcasts ? t.broadcastable({shape[0]}) : ints{shape[0]},
        circular ? 3 * length : std::max<std::int64_t>(length - length_of(window, axis) + 1, 0),
        [&](const auto& starts) {
          t.check<T>(
              x,
              [&] {
                return naive::scatter(
                    read(x),
                    naive::windows(shape, shape_of(value), read_indices(starts), axis, options),
                    read(value));
              },
              STREW_TEST_FORMS(tensor_scatter, value, starts, axis, options));
        });
  });
}

template <class Number>
void check_nonzero(trial& t) {
  using T = std::int64_t;
  t.how = t.one_in(2) ? form::fresh : form::into;
  t.may_defer = false;
  const std::int64_t sparseness = t.between(1, 30);
  const auto x = t.tensor_of<Number>(t.shape(), [&](Number& item) {
    item = static_cast<Number>(static_cast<Number>(t.between(-1, 1)) *
                               (t.one_in(sparseness) ? 64 : 0));
  });
  const naive::indices expected = naive::nonzero(read(x));
  REQUIRE(strew::count_nonzero(placed(x)) == expected.shape[0]);
  t.check<T>({}, [&] { return naive::indices(expected); },
             {forms<T>::lacking, [&](const auto& /*none*/) { return strew::nonzero(placed(x)); },
              [&](const auto& out, const auto& /*none*/) { strew::nonzero(out, placed(x)); }});
}

template <class T>
void check_nonzero_into(trial& t) {
  t.how = form::into;
  t.may_defer = false;
  const ints shape = t.shape();
  const auto x = t.mask(shape);
  const naive::indices found = naive::nonzero(read(x));
  t.set_shape_if_refused([&] { return naive::region{found.shape, {}}; });
  const auto reference = [&] {
    naive::require(sizeof(T) > 1 ||
                   std::ranges::all_of(shape, [](std::int64_t length) { return length <= 128; }));
    naive::tensor<T> result{found.shape};
    std::ranges::transform(found.items, result.items.begin(),
                           [](std::int64_t item) { return static_cast<T>(item); });
    return result;
  };
  t.check<T>({}, reference,
             {forms<T>::lacking, forms<T>::lacking,
              [&](const auto& out, const auto& /*none*/) { strew::nonzero(out, placed(x)); }});
}

TEST_CASE("nonzero into narrower integers matches the reference") {
  for_all(
      [](trial& t) {
        t.one_in(2) ? check_nonzero_into<std::int8_t>(t) : check_nonzero_into<std::uint32_t>(t);
      },
      2);
}

TEST_CASE("nonzero matches the reference") {
  for_all([](trial& t) {
    switch (t.between(0, 2)) {
    case 0: return check_nonzero<std::int8_t>(t);
    case 1: return check_nonzero<float>(t);
    default: return check_nonzero<std::int64_t>(t);
    }
  });
}

} // namespace
} // namespace testing
