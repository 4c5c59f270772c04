// Lists of every length, into few places or many, with rows of every length. A GPU tells duplicates
// apart in another way for each kind.

#include "support/regions.hpp"

namespace testing {
namespace {

std::int64_t near_one_of(trial& t, const ints& sizes) {
  const std::int64_t size = sizes[static_cast<std::size_t>(t.between(0, std::ssize(sizes) - 1))];
  return std::max<std::int64_t>(size + t.between(-1, 1), 1);
}

/// `call(x, index, value, axis)` makes the check. The index has the rank of `x` if `is_along`.
template <class T>
void with_long_list(trial& t, bool is_along, const auto& call) {
  const std::int64_t count = near_one_of(t, {3, 8, 20, 64, 300, 2000});
  const std::int64_t length = near_one_of(t, {2, 16, count, 7 * count});
  const std::int64_t width = count > 1000 ? t.between(1, 4) : near_one_of(t, {1, 4, 16});
  const std::int64_t axis = t.between(0, 1);
  const auto shape_with = [&](std::int64_t own) {
    return axis == 0 ? ints{own, width} : ints{width, own};
  };
  const auto x = t.x<T>(shape_with(length));
  t.stop_aliasing();
  t.uses_scratch = true;
  const auto value =
      t.tensor<T>(t.one_in(4) ? t.broadcastable(shape_with(count)) : shape_with(count));
  t.with_indices(is_along ? shape_with(count) : ints{count}, length,
                 [&](const auto& index) { call(x, index, value, axis); });
}

template <class T>
void check_assignment(trial& t) {
  const strew::index_options options{t.options(false).negative};
  with_long_list<T>(t, false,
                    [&](const auto& x, const auto& index, const auto& value, std::int64_t axis) {
                      t.check<T>(
                          x,
                          [&] {
                            return naive::scatter(
                                read(x), listed(shape_of(x), index, axis, t.negative), read(value));
                          },
                          STREW_TEST_FORMS(index_copy, index, axis, value, options));
                    });
}

template <class T, class Wide>
void check_reduction(trial& t) {
  const strew::scatter_options options = t.options(true);
  const bool is_along = t.one_in(2);
  with_long_list<T>(
      t, is_along, [&](const auto& x, const auto& index, const auto& value, std::int64_t axis) {
        const auto reference = [&] {
          return naive::scatter_reduce<Wide>(
              read(x),
              is_along
                  ? naive::along_axis(shape_of(x), read_indices(index), axis, false, t.negative)
                  : listed(shape_of(x), index, axis, t.negative),
              read(value), options);
        };
        if (is_along) {
          t.check<T>(x, reference, STREW_TEST_FORMS(put_along_axis, index, value, axis, options));
        } else {
          t.check<T>(x, reference, STREW_TEST_FORMS(index_reduce, index, axis, value, options));
        }
      });
}

TEST_CASE("the last of many duplicates is assigned") {
  for_all([](trial& t) { check_assignment<std::uint32_t>(t); }, 4);
}

TEST_CASE("many duplicates are combined in order") {
  for_all(
      [](trial& t) {
        t.one_in(2) ? check_reduction<double, double>(t)
                    : check_reduction<std::int32_t, std::int64_t>(t);
      },
      2);
}

TEST_CASE("a histogram of integers matches the reference") {
  const auto property = []<class T>(trial& t, T) {
    const std::int64_t bins = t.between(1, 12);
    const std::int64_t count = t.between(30000, 40000);
    const auto x = t.x<T>({bins});
    t.stop_aliasing();
    const auto value = t.tensor<T>({t.one_in(2) ? count : 1});
    const strew::index_options adds{t.options(false).negative};
    const strew::reduction extreme = t.one_in(2) ? strew::reduction::min : strew::reduction::max;
    const strew::scatter_options options{
        sizeof(T) == 4 && t.one_in(2) ? extreme : strew::reduction::add, true, t.negative};
    const auto index = t.indices<std::int64_t>({count}, bins);
    const auto reference = [&] {
      return naive::scatter_reduce<std::int64_t>(read(x), listed({bins}, index, 0, t.negative),
                                                 read(value), options);
    };
    if constexpr (sizeof(T) == 4) {
      t.check<T>(x, reference, STREW_TEST_FORMS(index_reduce, index, 0, value, options));
    } else {
      t.check<T>(x, reference, STREW_TEST_FORMS(index_add, index, 0, value, adds));
    }
  };
  for_all(
      [&](trial& t) { t.one_in(3) ? property(t, std::int64_t{}) : property(t, std::int32_t{}); },
      20);
}

} // namespace
} // namespace testing
