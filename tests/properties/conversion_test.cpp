#include "support/regions.hpp"

namespace testing {
namespace {

/// Calls `property(t, To, From)`.
void for_all_conversions(const auto& property) {
  for_all([&](trial& t) {
    if (t.one_in(2)) {
      property(t, std::int16_t{}, std::int64_t{});
    } else {
      t.stop_aliasing(); // other bits may be a NaN
      property(t, double{}, bfloat16{});
    }
  });
}

/// A few of its integers may not fit 16 bits.
template <class From>
strew::tensor_view<From> convertible(trial& t, const ints& shape) {
  const std::int64_t odds = t.spoil() ? naive::count(shape) / 2 + 1 : INT32_MAX;
  return t.tensor_of<From>(shape, [&](From& item) {
    item = static_cast<From>(t.one_in(odds) ? 32768 : t.between(-32768, 32767));
  });
}

/// Those elements of `value` that a region takes must fit.
template <class To, class From>
naive::tensor<To> converted(const naive::tensor<From>& value, const naive::region& used) {
  naive::require_value_fits(value.shape, used.shape);
  naive::tensor<To> result{value.shape};
  std::ranges::transform(value.items, result.items.begin(),
                         [](From item) { return static_cast<To>(item); });
  naive::for_each_kept(used,
                       [&](const ints& index) { naive::require(result[index] == value[index]); });
  return result;
}

template <class To, class From>
naive::tensor<To> converted(const naive::tensor<From>& value) {
  return converted<To>(value, {value.shape, {}});
}

/// A mask of 32-bit integers whose low bytes are 0.
strew::tensor_view<std::int32_t> wide_mask(trial& t, const naive::mask& bytes) {
  return t.tensor_of<std::int32_t>(
      bytes.shape,
      [next = bytes.items.begin()](std::int32_t& item) mutable { item = *next++ << 12; }, false);
}

TEST_CASE("a slice converts its value") {
  for_all_conversions([]<class T, class From>(trial& t, T, From) {
    const ints shape = t.shape();
    const auto x = t.x<T>(shape);
    const auto value = convertible<From>(t, t.broadcastable(shape, true));
    const naive::region whole{shape, std::identity()};
    t.check<T>(
        x, [&] { return naive::scatter(read(x), whole, converted<T>(read(value), whole)); },
        STREW_TEST_FORMS(slice_scatter, value, ints{}, ints{}, ints{}, ints{}));
  });
}

TEST_CASE("the masked ops take a wide mask, and convert what they use") {
  for_all_conversions([]<class T, class From>(trial& t, T, From) {
    const ints shape = t.shape();
    const std::int64_t op = t.between(0, 2);
    t.how = op == 2 ? form::into : t.how;
    t.may_defer = op != 2;
    t.uses_scratch = op == 2 && std::is_integral_v<T>;
    const auto x = t.x<T>(shape);
    const auto value = convertible<From>(t, op == 1 ? t.broadcastable(shape) : shape);
    t.stop_aliasing();
    t.stop_spoiling();
    const naive::mask bytes = read(t.mask(t.broadcastable(shape)));
    const auto mask = wide_mask(t, bytes);
    const naive::region selected = naive::selected(bytes, shape);
    if (op == 0) {
      t.check<T>(
          x,
          [&] {
            const naive::region used{shape, {}, [&](const ints& index) {
                                       return std::cmp_greater_equal(naive::place(shape, index),
                                                                     selected.shape[0]);
                                     }};
            return naive::masked_scatter(read(x), bytes, converted<T>(read(value), used), false);
          },
          STREW_TEST_FORMS(masked_scatter, mask, value));
    } else if (op == 1) {
      t.check<T>(
          x,
          [&] {
            const naive::region used{
                shape, {}, [&](const ints& index) { return bytes[index] == 0; }};
            return naive::masked_fill(read(x), bytes, converted<T>(read(value), used));
          },
          STREW_TEST_FORMS(masked_fill, mask, value));
    } else {
      t.set_shape_if_refused([&] { return naive::region(selected); });
      t.check<T>(x, [&] { return converted<T>(naive::gather(read(value), selected)); },
                 {forms<T>::lacking, forms<T>::lacking, [&](const auto& out, const auto& /*x*/) {
                    strew::masked_select(out, placed(value), placed(mask));
                  }});
    }
  });
}

TEST_CASE("an indexed write converts what it uses, and then combines") {
  for_all_conversions([]<class T, class From>(trial& t, T, From) {
    using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
    t.allow_spoiling(); // so that a value that does not fit meets padding
    const ints shape = t.shape(1);
    const auto x = t.x<T>(shape);
    const random_along along(t, shape);
    const auto value =
        convertible<From>(t, value_shape(t, [&] {
                            return naive::along_axis(shape, {along.extents}, along.axis, false);
                          }));
    const strew::scatter_options options = t.options(true);
    t.stop_aliasing();
    const auto index = t.indices<std::int64_t>(along.extents, along.length);
    t.check<T>(
        x,
        [&] {
          const naive::region where =
              naive::along_axis(shape, read_indices(index), along.axis, false, t.negative);
          return naive::scatter_reduce<Wide>(read(x), where, converted<T>(read(value), where),
                                             options);
        },
        STREW_TEST_FORMS(put_along_axis, index, value, along.axis, options));
  });
}

TEST_CASE("an indexed read converts what it picks") {
  for_all_conversions([]<class T, class From>(trial& t, T, From) {
    t.how = form::into;
    t.uses_scratch = std::is_integral_v<T>;
    const ints shape = t.shape(1);
    const auto x = convertible<From>(t, shape);
    t.stop_spoiling();
    const random_listing list(t, shape);
    if (list.length == 0) {
      return;
    }
    t.stop_aliasing();
    const auto index = t.indices<std::int32_t>(list.extents, list.length);
    t.set_shape_if_refused([&] { return listed(shape, index, list.axis); });
    t.check<T>(
        {}, [&] { return converted<T>(naive::gather(read(x), listed(shape, index, list.axis))); },
        {forms<T>::lacking, forms<T>::lacking, [&](const auto& out, const auto& /*none*/) {
           strew::index_select(out, placed(x), placed(index), list.axis);
         }});
  });
}

} // namespace
} // namespace testing
