#include "support/trial.hpp"

namespace testing {
namespace {

/// A stable sort of each line, on the numbers themselves.
template <class Index, class T>
naive::tensor<Index> sorted_first(const naive::tensor<T>& x, std::int64_t k,
                                  std::int64_t given_axis, bool least_first) {
  naive::require(!x.shape.empty());
  const std::size_t axis = naive::wrap_axis(given_axis, x.shape);
  naive::require(k >= 0 && k <= x.shape[axis] &&
                 x.shape[axis] - 1 <= std::numeric_limits<Index>::max());
  const auto is_less = [](T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      return a < b;
    } else {
      const auto left = static_cast<double>(a);
      const auto right = static_cast<double>(b);
      return !std::isnan(left) && (std::isnan(right) || left < right);
    }
  };
  ints shape = x.shape;
  shape[axis] = k;
  naive::tensor<Index> result{shape};
  shape[axis] = std::min<std::int64_t>(k, 1);
  naive::for_each_index(shape, [&](ints index) {
    std::vector<std::pair<T, Index>> line;
    for (index[axis] = 0; index[axis] < x.shape[axis]; ++index[axis]) {
      line.emplace_back(x[index], static_cast<Index>(index[axis]));
    }
    std::ranges::sort(line, [&](const auto& a, const auto& b) {
      const bool is_tie = !is_less(a.first, b.first) && !is_less(b.first, a.first);
      return is_tie ? a.second < b.second : is_less(a.first, b.first) == least_first;
    });
    for (index[axis] = 0; index[axis] < k; ++index[axis]) {
      result[index] = line[static_cast<std::size_t>(index[axis])].second;
    }
  });
  return result;
}

/// Random, with few values, rising, falling or constant; and with some at the type's ends.
template <class T>
strew::tensor_view<T> contest(trial& t, const ints& shape) {
  const std::int64_t spread = t.one_of(std::array{0, 2, 100, 100000});
  const std::int64_t slope = t.one_in(2) ? 0 : t.between(-1, 1);
  const std::int64_t rarity = t.one_of(std::array{1, 3, 300, 1 << 30});
  std::int64_t trend = 0;
  return t.tensor_of<T>(shape, [&](T& item) {
    const std::int64_t number = (trend += slope) + t.between(-spread, spread);
    if constexpr (std::is_integral_v<T>) {
      const T end = t.one_in(2) ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
      item = t.one_in(rarity) ? end : static_cast<T>(number);
    } else {
      const std::array<float, 6> specials{NAN, -NAN, INFINITY, -INFINITY, 0.0F, -0.0F};
      item =
          static_cast<T>(t.one_in(rarity) ? specials.at(static_cast<std::size_t>(t.between(0, 5)))
                                          : static_cast<float>(number));
    }
  });
}

template <class X, class T = std::int64_t>
void check_argtopk(trial& t) {
  t.how = std::is_same_v<T, std::int64_t> && t.one_in(2) ? form::fresh : form::into;
  t.uses_scratch = true;
  const bool is_long = t.one_in(3);
  const ints shape =
      is_long ? ints{t.between(1, 3), t.between(100, t.one_in(4) ? 9000 : 900)} : t.shape();
  const auto x = contest<X>(t, shape);
  const std::int64_t axis = is_long || shape.empty() ? -1 : t.index_below(std::ssize(shape));
  const bool exists = axis >= -std::ssize(shape) && axis < std::ssize(shape);
  const std::int64_t length = exists ? shape[naive::wrap_axis(axis, shape)] : 0;
  const std::int64_t most =
      std::min<std::int64_t>(length, t.one_of(std::array{2, 10, 150, 1 << 30}));
  const std::int64_t k = exists && t.spoil() ? length + 1 : t.between(0, most);
  const bool least_first = t.one_in(2);
  const auto first = least_first ? strew::smallest : decltype(strew::smallest){};
  const auto fresh = [&](const auto& /*none*/) -> fresh_result<T> {
    if constexpr (std::is_same_v<T, std::int64_t>) {
      return strew::argtopk(placed(x), k, axis, first);
    } else {
      std::abort();
    }
  };
  t.check<T>({}, [&] { return sorted_first<T>(read(x), k, axis, least_first); },
             {forms<T>::lacking, fresh, [&](const auto& out, const auto& /*none*/) {
                strew::argtopk(out, placed(x), k, axis, first);
              }});
}

TEST_CASE("argtopk matches a stable sort") {
  for_all([](trial& t) {
    switch (t.between(0, 5)) {
    case 0: return check_argtopk<std::uint8_t>(t);
    case 1: return check_argtopk<bfloat16>(t);
    case 2: return check_argtopk<float, std::int8_t>(t);
    case 3: return check_argtopk<float>(t);
    case 4: return check_argtopk<std::int64_t>(t);
    default: return check_argtopk<double>(t);
    }
  });
}

} // namespace
} // namespace testing
