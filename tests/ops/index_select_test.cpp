#include "support/regions.hpp"

namespace testing {
namespace {

TEST_CASE("index_select treats rank 0 as length 1") {
  CHECK(values(strew::index_select(make({}, {6}), {0, 0})) == reals{6, 6});
  CHECK(shape_of(strew::index_select(make({3, 2}), make<int>({}, {1}))) == ints{1, 2});
}

TEST_CASE("index_select matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const random_listing list(t, shape);
    if (ints slices = shape.empty() ? ints{1} : shape;
        list.axis >= -std::ssize(slices) && list.axis < std::ssize(slices)) {
      slices[naive::wrap_axis(list.axis, slices)] = list.count;
      t.shape_if_refused = slices;
    }
    t.with_indices(list.count, list.length, [&](const auto& index) {
      t.check<T>(
          x, [&] { return naive::gather(read(x), listed(shape, index, list.axis)); },
          STREW_TEST_OUT_OF_PLACE(index_select, index, list.axis));
    });
  });
}

} // namespace
} // namespace testing
