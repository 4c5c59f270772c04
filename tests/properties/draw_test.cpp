#include "support/trial.hpp"

namespace testing {
namespace {

/// A random op on any layout, backend and thread count must give each element what a scalar call of
/// its own would draw at its position. `op(x, location, scale, gen)` is the op in place. A scale is
/// some thousandths of 1, and a location of `reach`.
template <class T, class P, bool Sharded = false>
void check_draws(trial& t, bool uses_location, bool uses_scale, const auto& op, float reach = 1) {
  t.how = form::in_place;
  t.may_capture = false;
  t.uses_scratch = uses_location || uses_scale;
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  if (!std::is_same_v<T, P>) {
    t.stop_aliasing();
  }
  bool valid = true;
  const auto parameter = [&](bool used, float most) {
    const bool spoiled = used && t.spoil();
    const auto tensor = t.tensor_of<P>(used ? t.broadcastable(shape) : ints{}, [&](P& item) {
      item = static_cast<P>(static_cast<float>(t.between(1, 1000)) * most / 1000);
    });
    if (spoiled && tensor.size() > 0) {
      *tensor.data() = static_cast<P>(NAN);
    }
    return tensor;
  };
  const auto location = parameter(uses_location, reach);
  t.stop_aliasing();
  const auto scale = parameter(uses_scale, 1);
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
  // A box of a larger tensor, or the whole of it.
  ints global = shape;
  ints offsets(shape.size());
  for (std::size_t a = 0; a < shape.size() && Sharded; ++a) {
    offsets[a] = t.one_in(2) ? 0 : t.between(0, 40);
    global[a] += offsets[a] + (t.one_in(2) ? 0 : t.between(0, 40));
  }
  strew::generator after = start;
  after.discard(naive::count(global));
  const auto reference = [&] {
    naive::require(valid && naive::common_shape(locations.shape, shape) == shape &&
                   naive::common_shape(scales.shape, shape) == shape);
    naive::tensor<T> result{shape};
    naive::for_each_index(shape, [&](const ints& index) {
      ints place = index;
      std::ranges::transform(place, offsets, place.begin(), std::plus());
      strew::generator own = start;
      own.discard(naive::place(global, place));
      std::memcpy(static_cast<void*>(&result[index]), address(x, index), sizeof(T));
      op(strew::borrow(&result[index], {}), static_cast<double>(locations[index]),
         static_cast<double>(scales[index]), own);
    });
    return result;
  };
  strew::generator gen = start;
  t.check<T>(x, reference, {[&](const auto& first) {
               if constexpr (Sharded) {
                 op(first, placed(location), placed(scale), strew::shard(gen, global, offsets));
               } else {
                 op(first, placed(location), placed(scale), gen);
               }
             }});
  REQUIRE((gen == (t.succeeded ? after : start) || (t.deferred && !valid)));
}

TEST_CASE("each Bernoulli element depends on its position and p alone") {
  const auto op = [](const auto& x, const auto& p, const auto& /*scale*/, auto&& gen) {
    strew::bernoulli_(x, p, gen);
  };
  for_all([&](trial& t) {
    switch (t.between(0, 3)) {
    case 0: return check_draws<std::uint8_t, float>(t, true, false, op);
    case 1: return check_draws<bfloat16, bfloat16>(t, true, false, op);
    case 2: return check_draws<float, float, true>(t, true, false, op);
    default: return check_draws<double, double>(t, true, false, op);
    }
  });
}

TEST_CASE("a parameter of integers acts as one of doubles") {
  // The last is just above a tie between two floats, and on it once it is a double.
  shared_vector<std::int64_t> whole{0, 1, 7, (std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1};
  shared_vector<double> real(whole.size());
  std::ranges::transform(whole, real.begin(),
                         [](std::int64_t n) { return static_cast<double>(n); });
  const auto agree = [&](std::int64_t count, const auto& draw) {
    const auto from = [&](auto& given) {
      return read_result(draw(placed(strew::borrow(given.data(), {count})), strew::generator{3}))
          .items;
    };
    return from(whole) == from(real);
  };
  CHECK(agree(4, [](const auto& mean, auto gen) { return strew::normal<float>(mean, 1, gen); }));
  CHECK(agree(3, [](const auto& rate, auto gen) { return strew::poisson(rate, {50, 3}, gen); }));
  CHECK(agree(
      3, [](const auto& weights, auto gen) { return strew::multinomial(weights, 99, true, gen); }));
  whole[1] = -1;
  CHECK(message_of<std::invalid_argument>([&] {
          return strew::multinomial(placed(strew::borrow(whole)), 1, true);
        }) == "multinomial: weights must be finite and at least 0, but holds -1");
}

TEST_CASE("a parameter of halves acts as one of floats") {
  shared_vector<half> narrow{half(0.25F), half(-3.0F), half(1000.0F)};
  shared_vector<float> wide{0.25F, -3, 1000};
  const auto around = [](auto& mean) {
    return read_result(strew::normal<float>(placed(strew::borrow(mean)), 1, strew::generator{3}))
        .items;
  };
  CHECK(around(narrow) == around(wide));
}

TEST_CASE("each continuous element depends on its position and parameters alone") {
  const auto normal = [](const auto& x, const auto& mean, const auto& std, auto&& gen) {
    strew::normal_(x, mean, std, gen);
  };
  const auto log_normal = [](const auto& x, const auto& mean, const auto& std, auto&& gen) {
    strew::log_normal_(x, mean, std, gen);
  };
  const auto uniform = [](const auto& x, const auto& low, const auto& /*scale*/, auto&& gen) {
    strew::uniform_(x, low, 3, gen);
  };
  for_all([&](trial& t) {
    switch (t.between(0, 5)) {
    case 0: return check_draws<float, float>(t, true, true, log_normal);
    case 1: return check_draws<double, float>(t, true, true, log_normal);
    case 2: return check_draws<bfloat16, double, true>(t, true, true, normal);
    case 3: return check_draws<double, double>(t, true, true, normal);
    case 4: return check_draws<float, float>(t, true, false, uniform);
    default: return check_draws<double, double>(t, true, false, uniform);
    }
  });
}

TEST_CASE(
    "each element that may be rejected or dropped depends on its position and parameters alone") {
  const auto exponential = [](const auto& x, const auto& rate, const auto& /*scale*/, auto&& gen) {
    strew::exponential_(x, rate, gen);
  };
  const auto truncated = [](const auto& x, const auto& low, const auto& std, auto&& gen) {
    strew::truncated_normal_(x, 0.4, std, low, 1.25, gen);
  };
  const auto within_two = [](const auto& x, const auto& /*location*/, const auto& /*scale*/,
                             auto&& gen) { strew::truncated_normal_(x, 0, 1, -2, 2, gen); };
  const auto integers = [](const auto& x, const auto& /*location*/, const auto& /*scale*/,
                           auto&& gen) {
    strew::randint_(x, -5, (std::int64_t{1} << (8 * sizeof *x.data() - 2)) + 7, gen);
  };
  const auto dropout = [](const auto& x, const auto& p, const auto& /*scale*/, auto&& gen) {
    strew::dropout_(x, p, gen);
  };
  for_all([&](trial& t) {
    switch (t.between(0, 6)) {
    case 0: return check_draws<float, float>(t, true, false, exponential);
    case 1: return check_draws<bfloat16, float, true>(t, true, true, truncated);
    case 2: return check_draws<double, float>(t, false, false, within_two);
    case 3: return check_draws<std::int32_t, float, true>(t, false, false, integers);
    case 4: return check_draws<std::int64_t, float>(t, false, false, integers);
    case 5: return check_draws<bfloat16, float, true>(t, true, false, dropout);
    default: return check_draws<double, double>(t, true, false, dropout);
    }
  });
}

TEST_CASE("each count, gamma and beta sample depends on its position and parameters alone") {
  const auto poisson = [](const auto& x, const auto& rate, const auto& /*scale*/, auto&& gen) {
    strew::poisson_(x, rate, gen);
  };
  const auto binomial = [](const auto& x, const auto& count, const auto& p, auto&& gen) {
    strew::binomial_(x, count, p, gen);
  };
  const auto gamma = [](const auto& x, const auto& concentration, const auto& scale, auto&& gen) {
    strew::gamma_(x, concentration, scale, gen);
  };
  const auto beta = [](const auto& x, const auto& a, const auto& b, auto&& gen) {
    strew::beta_(x, a, b, gen);
  };
  for_all(
      [&](trial& t) {
        switch (t.between(0, 4)) {
        case 0: return check_draws<std::uint8_t, float>(t, true, false, poisson, 80);
        case 1: return check_draws<float, float, true>(t, true, true, binomial, 1000);
        case 2: return check_draws<float, float>(t, true, true, gamma, 3);
        case 3: return check_draws<float, float, true>(t, true, true, beta, 3);
        default: return check_draws<double, float, true>(t, true, true, gamma, 3);
        }
      },
      2);
}

/// `widest` is the most bits of a distance between the bounds.
template <class T, class Low, class High>
void check_bounds(trial& t, std::int64_t least, std::int64_t widest) {
  t.how = form::in_place;
  t.may_capture = false;
  t.uses_scratch = true;
  const ints shape = t.shape();
  const auto x = t.x<T>(shape);
  t.stop_aliasing();
  const auto low = t.tensor_of<Low>(
      t.broadcastable(shape), [&](Low& item) { item = static_cast<Low>(t.between(least, 0)); });
  const std::int64_t narrowest = t.one_in(2) ? 0 : widest - 1;
  const auto high = t.tensor_of<High>(t.broadcastable(shape), [&](High& item) {
    item = static_cast<High>(t.between(1, std::int64_t{1} << t.between(narrowest, widest)));
  });
  const bool spoiled = low.size() > 0 && high.size() > 0 && x.size() > 0 && t.spoil();
  if (spoiled) {
    *low.data() = 0;
    *high.data() = 0;
  }
  const strew::generator start{t.between(0, 99)};
  strew::generator after = start;
  const auto reference = [&] {
    const naive::tensor<Low> lows = read(low);
    const naive::tensor<High> highs = read(high);
    naive::require(!spoiled && naive::common_shape(lows.shape, shape) == shape &&
                   naive::common_shape(highs.shape, shape) == shape);
    naive::tensor<T> result{shape};
    naive::for_each_index(shape, [&](const ints& index) {
      strew::randint_(strew::borrow(&result[index], {}), lows[index], highs[index], after);
    });
    return result;
  };
  strew::generator gen = start;
  t.check<T>(x, reference,
             {[&](const auto& first) { strew::randint_(first, placed(low), placed(high), gen); }});
  REQUIRE((t.succeeded ? gen == after : gen == start || t.deferred));
}

TEST_CASE("integer bounds in tensors give what their scalars would") {
  for_all(
      [](trial& t) {
        t.one_in(3) ? check_bounds<std::int8_t, std::int32_t, std::uint8_t>(t, -128, 7)
                    : check_bounds<std::int64_t, std::int8_t, std::uint64_t>(t, -100,
                                                                             t.one_in(2) ? 33 : 62);
      },
      2);
}

TEST_CASE("a row of multinomial depends on its weights and its first position alone") {
  for_all([](trial& t) {
    using T = std::int64_t;
    t.how = t.one_in(2) ? form::fresh : form::into;
    t.may_capture = false;
    t.uses_scratch = true;
    const ints shape = t.shape(1);
    const std::int64_t zeros = t.between(0, 9);
    const auto weights = t.tensor_of<float>(shape, [&](float& item) {
      item = static_cast<float>(std::max<std::int64_t>(t.between(1, 10) - zeros, 0));
    });
    if (t.spoil() && weights.size() > 0) {
      *weights.data() = -1;
    }
    const naive::tensor<float> given = read(weights);
    const bool replacement = t.one_in(2);
    const std::int64_t length = shape.back();
    ints result = shape;
    const std::int64_t count = result.back() = t.between(0, std::min<std::int64_t>(length + 1, 20));
    t.set_shape_if_refused([&] { return naive::region{result, {}}; });
    const strew::generator start{t.between(0, 99)};
    strew::generator after = start;
    const auto reference = [&] {
      naive::require((count <= length || (replacement && length > 0)) &&
                     std::ranges::none_of(given.items, [](float item) { return item < 0; }));
      naive::tensor<T> drawn{result};
      for (std::int64_t row = 0; row * count < std::ssize(drawn.items); ++row) {
        const std::span own(given.items.data() + row * length, static_cast<std::size_t>(length));
        const std::span indices(drawn.items.data() + row * count, static_cast<std::size_t>(count));
        naive::require(std::ranges::count_if(own, [](float item) { return item > 0; }) >=
                       (replacement ? 1 : count));
        strew::multinomial(strew::into(indices), own, count, replacement, after);
        REQUIRE(std::ranges::all_of(
            indices, [&](T index) { return own[static_cast<std::size_t>(index)] > 0; }));
        REQUIRE((replacement || std::set(indices.begin(), indices.end()).size() == indices.size()));
      }
      return drawn;
    };
    strew::generator gen = start;
    t.check<T>({}, reference,
               {forms<T>::lacking,
                [&](const auto& /*none*/) {
                  return strew::multinomial(placed(weights), count, replacement, gen);
                },
                [&](const auto& out, const auto& /*none*/) {
                  strew::multinomial(out, placed(weights), count, replacement, gen);
                }});
    REQUIRE((t.succeeded ? gen == after : gen == start || t.deferred));
  });
}

TEST_CASE("with scalar parameters, each element depends on its position alone") {
  for_all([](trial& t) {
    check_draws<float, float>(t, false, false, [](const auto& x, auto&&, auto&&, auto&& gen) {
      strew::truncated_normal_(x, 0, 1, 0.5, 2, gen);
    });
  });
}

TEST_CASE("bounds for each row or column give what their scalars would") {
  for_all(
      [](trial& t) {
        const ints shape{t.between(4, 40), t.between(4, t.one_in(4) ? 700 : 70)};
        const ints extents = t.one_in(2) ? ints{shape[0], 1} : ints{shape[1]};
        t.how = form::in_place;
        t.may_capture = false;
        t.uses_scratch = true;
        const auto x = t.x<float>(shape);
        const auto low = t.tensor<float>(extents);
        const naive::tensor<float> lows = read(low);
        const auto reference = [&] {
          naive::tensor<float> result{shape};
          strew::generator gen{0};
          naive::for_each_index(shape, [&](const ints& index) {
            strew::uniform_(strew::borrow(&result[index], {}), lows[index], 20, gen);
          });
          return result;
        };
        t.check<float>(x, reference, {[&](const auto& first) {
                         strew::uniform_(first, placed(low), 20, strew::generator{0});
                       }});
      },
      25);
}

TEST_CASE("a bad parameter is found and named, however late it comes") {
  shared_vector<float> memory(5000);
  shared_vector<float> given(5000, 1);
  given[4900] = -7;
  const auto x = placed(strew::borrow(memory));
  const auto parameter = placed(strew::borrow(given));
  CHECK(message_of<std::invalid_argument>([&] { strew::exponential_(x, parameter); }) ==
        "exponential_: rate must be finite and above 0, but holds -7");
  CHECK(message_of<std::invalid_argument>([&] { strew::uniform_(x, 0, parameter); }) ==
        "uniform_: low and high must be finite and in order, but are 0 and -7");
  given[4900] = 1.5;
  CHECK(message_of<std::invalid_argument>([&] { strew::binomial_(x, parameter, 0.5); }) ==
        "binomial_: count must be a whole number, but is 1.5");
}

TEST_CASE("a bad parameter is reported with its row") {
  shared_vector<float> memory{1, 1, 1, 1, -2, 1};
  const auto message = [&](const ints& shape, const ints& strides) {
    const auto weights = placed(strew::borrow(memory.data(), shape, strides));
    return message_of<std::invalid_argument>(
        [&] { return strew::multinomial(weights, 1, true, strew::generator{0}); });
  };
  CHECK(message({3, 2}, {2, 1}) ==
        "multinomial: weights must be finite and at least 0, but holds -2 in row 2");
  CHECK(message({3, 2}, {1, 3}).ends_with("holds -2 in row 1"));
  CHECK(message({2, 4, 3}, {3, 0, 1}).ends_with("holds -2 in row 4"));
  CHECK(message({6}, {1}).ends_with("holds -2"));
}

} // namespace
} // namespace testing
