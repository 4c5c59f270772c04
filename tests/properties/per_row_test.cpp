#include "support/trial.hpp"

namespace testing {
namespace {

/// One for each row, unless the trial spoils that. Some start near the wrap of the position.
std::vector<strew::generator> generators_for(trial& t, const ints& shape) {
  std::vector<strew::generator> gens(
      static_cast<std::size_t>((shape.empty() ? 1 : shape[0]) + (t.spoil() ? 1 : 0)));
  for (strew::generator& gen : gens) {
    gen = strew::generator{t.between(0, 99) << 30, t.between(0, 2)};
    gen.discard(static_cast<std::uint64_t>(t.between(-300, 300)));
  }
  return gens;
}

/// `op(x, parameter, gen)` is the op in place.
template <class T>
void check_rows(trial& t, const auto& op) {
  t.how = form::in_place;
  t.may_capture = false;
  t.uses_scratch = true;
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  t.stop_aliasing();
  const auto parameter = t.tensor_of<double>(t.broadcastable(shape), [&](double& item) {
    item = static_cast<double>(t.between(1, 99)) / 100;
  });
  const std::vector<strew::generator> start = generators_for(t, shape);
  std::vector<strew::generator> after = start;
  const auto reference = [&] {
    naive::require(!shape.empty() && std::ssize(start) == shape[0] &&
                   naive::common_shape(shape_of(parameter), shape) == shape);
    naive::tensor<T> result = read(x);
    const naive::tensor<double> all = naive::broadcast(read(parameter), shape);
    const std::size_t size = start.empty() ? 0 : result.items.size() / start.size();
    for (std::size_t row = 0; row < start.size(); ++row) {
      op(std::span(result.items).subspan(row * size, size),
         std::span(all.items).subspan(row * size, size), after[row]);
    }
    return result;
  };
  std::vector<strew::generator> gens = start;
  t.check<T>(x, reference,
             {[&](const auto& first) { op(first, placed(parameter), strew::per_row(gens)); }});
  REQUIRE((gens == (t.succeeded ? after : start)));
}

TEST_CASE("with per_row, each row gets what it would draw alone") {
  for_all(
      [](trial& t) {
        switch (t.between(0, 4)) {
        case 0:
          return check_rows<std::uint8_t>(
              t, [](const auto& x, const auto& p, auto&& gen) { strew::bernoulli_(x, p, gen); });
        case 1:
          return check_rows<float>(t, [](const auto& x, const auto& mean, auto&& gen) {
            strew::truncated_normal_(x, mean, 1, 0, 1, gen);
          });
        case 2:
          return check_rows<double>(
              t, [](const auto& x, const auto& p, auto&& gen) { strew::dropout_(x, p, gen); });
        case 3:
          return check_rows<float>(t, [](const auto& x, const auto& p, auto&& gen) {
            strew::binomial_(x, 100, p, gen);
          });
        default:
          return check_rows<float>(t, [](const auto& x, const auto& low, auto&& gen) {
            strew::uniform_(x, low, 2, gen);
          });
        }
      },
      2);
}

TEST_CASE("with per_row and scalars, rows of any length get what they would draw alone") {
  for (const std::int64_t length : {1, 63, 700}) {
    shared_vector<float> x(static_cast<std::size_t>(200 * length));
    std::vector<strew::generator> gens;
    for (int row = 0; row < 200; ++row) {
      gens.emplace_back(row).discard(row);
    }
    std::vector<strew::generator> alone = gens;
    const auto rows = strew::per_row(gens);
    strew::uniform_(placed(strew::borrow(x.data(), {200, length})), 0, 1, rows);
    strew::dropout_(placed(strew::borrow(x.data(), {200, length})), 0.5, rows);
    settle();
    std::vector<float> expected(x.size());
    for (std::size_t row = 0; row < 200; ++row) {
      const auto own = strew::select(strew::borrow(expected.data(), {200, length}), 0, row);
      strew::dropout_(strew::uniform_(own, 0, 1, alone[row]), 0.5, alone[row]);
    }
    CHECK(values(x) == values(expected));
    CHECK((gens == alone));
  }
}

TEST_CASE("with per_row, multinomial gives each row what it would draw alone") {
  for_all(
      [](trial& t) {
        using T = std::int32_t;
        t.how = form::into;
        t.may_capture = false;
        t.uses_scratch = true;
        ints shape = t.shape(1);
        shape.back() += 1;
        const auto weights = t.tensor_of<float>(
            shape, [&](float& item) { item = static_cast<float>(t.between(1, 10)); });
        const naive::tensor<float> given = read(weights);
        const bool replacement = t.one_in(2);
        ints result = shape;
        const std::int64_t count = result.back() =
            t.between(0, std::min<std::int64_t>(shape.back(), 20));
        t.set_shape_if_refused([&] { return naive::region{result, {}}; });
        const std::vector<strew::generator> start = generators_for(t, shape);
        std::vector<strew::generator> after = start;
        const auto reference = [&] {
          naive::require(shape.size() > 1 && std::ssize(start) == shape[0]);
          naive::tensor<std::int64_t> drawn{result};
          for (std::int64_t row = 0; row < shape[0] && !drawn.items.empty(); ++row) {
            strew::multinomial(
                strew::into(strew::select(strew::borrow(drawn.items.data(), result), 0, row)),
                strew::select(strew::borrow(given.items.data(), shape), 0, row), count, replacement,
                after[static_cast<std::size_t>(row)]);
          }
          naive::tensor<T> narrow{result};
          std::ranges::transform(drawn.items, narrow.items.begin(),
                                 [](std::int64_t item) { return static_cast<T>(item); });
          return narrow;
        };
        std::vector<strew::generator> gens = start;
        t.check<T>(
            {}, reference,
            {forms<T>::lacking, forms<T>::lacking, [&](const auto& out, const auto& /*none*/) {
               strew::multinomial(out, placed(weights), count, replacement, strew::per_row(gens));
             }});
        REQUIRE((gens == (t.succeeded ? after : start)));
      },
      2);
}

template <class T, class P>
void check_dirichlet(trial& t) {
  t.how = form::in_place;
  t.may_capture = false;
  t.uses_scratch = true;
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  if (!std::is_same_v<T, P>) {
    t.stop_aliasing();
  }
  const double size = t.one_of(std::array{1e-30, 0.03, 1.0, 1e30});
  const std::int64_t zeros = t.one_of(std::array{0, 0, 10, 90});
  const auto given = t.tensor_of<P>(t.broadcastable(shape), [&](P& item) {
    item = static_cast<P>(
        t.between(0, 99) < zeros ? 0 : size * static_cast<double>(t.between(1, 30)) / 10);
  });
  if (given.size() > 0 && t.spoil()) {
    *given.data() = -1;
  }
  const bool per_row = t.one_in(2);
  const std::vector<strew::generator> start = generators_for(t, per_row ? shape : ints{});
  std::vector<strew::generator> after = start;
  const auto reference = [&] {
    naive::require(shape.size() > (per_row ? 1 : 0) &&
                   (!per_row || std::ssize(start) == shape[0]) &&
                   naive::common_shape(shape_of(given), shape) == shape &&
                   std::ranges::none_of(read(given).items, [](P item) { return item < 0; }));
    naive::tensor<T> result{shape};
    const naive::tensor<P> all = naive::broadcast(read(given), shape);
    const auto length = static_cast<std::size_t>(shape.back());
    for (std::size_t first = 0; first < all.items.size(); first += length) {
      const std::span own(all.items.data() + first, length);
      const std::span row(result.items.data() + first, length);
      naive::require(std::ranges::max(own) > 0);
      strew::dirichlet_(row, own, after[per_row ? first * after.size() / all.items.size() : 0]);
      double sum = 0;
      for (std::size_t i = 0; i < length; ++i) {
        sum += own[i] > 0 ? static_cast<double>(row[i]) : 1e9 * static_cast<double>(row[i]);
      }
      REQUIRE(std::abs(sum - 1) < (sizeof(T) == 2 ? 0.004 : 1e-6));
    }
    return result;
  };
  std::vector<strew::generator> gens = start;
  t.check<T>(x, reference, {[&](const auto& first) {
               per_row ? strew::dirichlet_(first, placed(given), strew::per_row(gens))
                       : strew::dirichlet_(first, placed(given), gens[0]);
             }});
  REQUIRE((t.succeeded ? gens == after : gens == start || t.deferred));
}

TEST_CASE("a Dirichlet row sums to 1, and is what it would draw alone") {
  for_all(
      [](trial& t) {
        switch (t.between(0, 2)) {
        case 0: return check_dirichlet<float, float>(t);
        case 1: return check_dirichlet<bfloat16, double>(t);
        default: return check_dirichlet<double, double>(t);
        }
      },
      2);
}

} // namespace
} // namespace testing
