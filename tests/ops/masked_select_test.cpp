#include "support/trial.hpp"

namespace testing {
namespace {

TEST_CASE("masked_select gives rank 1, even for no elements") {
  const auto x = make({2, 2}, {1, -2, 3, -4});
  CHECK(values(strew::masked_select(xt::transpose(x), xt::transpose(x) < 3)) == reals{1, -2, -4});
  CHECK(shape_of(strew::masked_select(x, x > 9)) == ints{0});
}

TEST_CASE("masked_select matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    const ints shape = t.shape();
    const auto x = t.x<T>(t.one_in(4) ? t.broadcastable(shape) : shape);
    const auto mask = t.mask(t.broadcastable(shape));
    t.check<T>(
        x,
        [&] {
          return naive::gather(
              read(x),
              naive::selected(read(mask), naive::common_shape(shape_of(x), shape_of(mask))));
        },
        STREW_TEST_OUT_OF_PLACE(masked_select, mask));
  });
}

} // namespace
} // namespace testing
