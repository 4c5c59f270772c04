#include "support/trial.hpp"

namespace testing {
namespace {

/// The elements of the last axes of `shape` along which the mask repeats.
std::int64_t row_picked_by(const strew::tensor_view<std::uint8_t>& mask, ints shape) {
  std::int64_t row = 1;
  for (std::size_t a = mask.rank() - 1; !shape.empty(); shape.pop_back(), --a) {
    if (a < mask.rank() && mask.shape()[a] != 1 && mask.strides()[a] != 0) {
      break;
    }
    row *= shape.back();
  }
  return row;
}

TEST_CASE("masked_scatter matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(t.how != form::in_place && t.one_in(4) ? t.broadcastable(shape) : shape);
    const auto mask = t.mask(t.broadcastable(shape));
    std::int64_t needed = 1;
    is_refused([&] {
      needed =
          naive::selected(read(mask), naive::common_shape(shape_of(x), shape_of(mask))).shape[0];
    });
    const bool exact = t.one_in(2);
    needed = std::max<std::int64_t>(
        needed + (t.spoil() ? -1 : 0) + (t.one_in(exact ? 20 : 2) ? 3 : 0), 0);
    const std::int64_t columns = t.between(1, 6);
    const auto value =
        t.tensor<T>(needed % columns == 0 ? ints{needed / columns, columns} : ints{needed});
    const auto rule = exact ? strew::exact : decltype(strew::exact){};
    t.check<T>(
        x,
        [&] {
          const std::int64_t row =
              row_picked_by(mask, naive::common_shape(shape_of(x), shape_of(mask)));
          naive::require(!exact || value.rank() < 2 || needed == 0 || row < 2 || row == columns ||
                         row == needed);
          return naive::masked_scatter(read(x), read(mask), read(value), exact);
        },
        STREW_TEST_FORMS(masked_scatter, mask, value, rule));
  });
}

TEST_CASE("masked_fill matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    const ints shape = t.shape();
    const auto x = t.x<T>(t.how != form::in_place && t.one_in(4) ? t.broadcastable(shape) : shape);
    const auto value = t.tensor<T>(t.one_in(2) ? ints{} : t.broadcastable(shape, true));
    const auto mask = t.mask(t.broadcastable(shape));
    t.check<T>(
        x, [&] { return naive::masked_fill(read(x), read(mask), read(value)); },
        STREW_TEST_FORMS(masked_fill, mask, value));
  });
}

TEST_CASE("masked_select matches the reference") {
  for_all_sizes([]<class T>(trial& t, T) {
    t.how = t.one_in(2) ? form::fresh : form::into;
    t.may_defer = false;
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
