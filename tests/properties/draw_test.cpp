#include "support/trial.hpp"

namespace testing {
namespace {

/// A random op on any layout, backend and thread count must give each element what a scalar call of
/// its own would draw at its position. `op(x, location, scale, gen)` is the op in place.
template <class T, class P>
void check_draws(trial& t, bool uses_location, bool uses_scale, const auto& op) {
  t.how = form::in_place;
  t.may_capture = false;
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  if (!std::is_same_v<T, P>) {
    t.stop_aliasing();
  }
  bool valid = true;
  const auto parameter = [&](bool used) {
    const bool spoiled = used && t.spoil();
    const auto tensor = t.tensor_of<P>(used ? t.broadcastable(shape) : ints{}, [&](P& item) {
      item = static_cast<P>(static_cast<float>(t.between(1, 1000)) / 1000);
    });
    if (spoiled && tensor.size() > 0) {
      *tensor.data() = static_cast<P>(NAN);
    }
    return tensor;
  };
  const auto location = parameter(uses_location);
  t.stop_aliasing();
  const auto scale = parameter(uses_scale);
  const naive::tensor<P> locations = read(location);
  const naive::tensor<P> scales = read(scale);
  for (const auto* tensor : {&locations, &scales}) {
    valid &= std::ranges::none_of(tensor->items,
                                  [](P item) { return std::isnan(static_cast<double>(item)); });
  }
  strew::generator start{t.between(0, 99), t.between(0, 2)};
  // Near 0, the carry of the counter's low word, or the wrap of the position.
  start.discard((t.one_in(2) ? 0 : std::uint64_t{1} << t.between(33, 36)) +
                static_cast<std::uint64_t>(t.between(-3000, 3000)));
  strew::generator after = start;
  const auto reference = [&] {
    naive::require(valid && naive::common_shape(locations.shape, shape) == shape &&
                   naive::common_shape(scales.shape, shape) == shape);
    naive::tensor<T> result{shape};
    naive::for_each_index(shape, [&](const ints& index) {
      op(strew::borrow(&result[index], {}), static_cast<double>(locations[index]),
         static_cast<double>(scales[index]), after);
    });
    return result;
  };
  strew::generator gen = start;
  t.check<T>(x, reference,
             {[&](const auto& first) { op(first, placed(location), placed(scale), gen); }});
  REQUIRE((gen == (t.succeeded ? after : start) || (t.deferred && !valid)));
}

TEST_CASE("each Bernoulli element depends on its position and p alone") {
  const auto op = [](const auto& x, const auto& p, const auto& /*scale*/, strew::generator& gen) {
    strew::bernoulli_(x, p, gen);
  };
  for_all([&](trial& t) {
    switch (t.between(0, 3)) {
    case 0: return check_draws<std::uint8_t, float>(t, true, false, op);
    case 1: return check_draws<bfloat16, bfloat16>(t, true, false, op);
    case 2: return check_draws<float, float>(t, true, false, op);
    default: return check_draws<double, double>(t, true, false, op);
    }
  });
}

TEST_CASE("each continuous element depends on its position and parameters alone") {
  const auto normal = [](const auto& x, const auto& mean, const auto& std, strew::generator& gen) {
    strew::normal_(x, mean, std, gen);
  };
  const auto log_normal = [](const auto& x, const auto& mean, const auto& std,
                             strew::generator& gen) { strew::log_normal_(x, mean, std, gen); };
  const auto uniform = [](const auto& x, const auto& /*location*/, const auto& /*scale*/,
                          strew::generator& gen) { strew::uniform_(x, -1, 3, gen); };
  for_all([&](trial& t) {
    switch (t.between(0, 5)) {
    case 0: return check_draws<float, float>(t, true, true, log_normal);
    case 1: return check_draws<double, float>(t, true, true, log_normal);
    case 2: return check_draws<bfloat16, double>(t, true, true, normal);
    case 3: return check_draws<double, double>(t, true, true, normal);
    case 4: return check_draws<float, float>(t, false, false, uniform);
    default: return check_draws<double, double>(t, false, false, uniform);
    }
  });
}

} // namespace
} // namespace testing
