#include "support/naive_logits.hpp"
#include "support/trial.hpp"

namespace testing {
namespace {

using strew::sampling_options;

/// A batch of logits with its options, either of which the trial may spoil.
template <class T>
class decoding_step {
public:
  explicit decoding_step(trial& t) : shape(shape_for(t)), logits(logits_for(t, shape)) {
    t.uses_scratch = true;
    const bool has_rows = shape.size() > 1 && t.one_in(2);
    options.resize(static_cast<std::size_t>(has_rows ? shape[0] : 1));
    for (sampling_options& own : options) {
      own = options_for(t);
    }
    is_valid = !shape.empty();
    if (logits.size() > 0 && t.spoil()) {
      const std::array members{&sampling_options::temperature, &sampling_options::top_p,
                               &sampling_options::min_p};
      options.back().*t.one_of(members) = t.one_of(std::array<double, 3>{-0.5, NAN, INFINITY});
      is_valid = false;
    }
    option_view = has_rows ? strew::borrow(options) : strew::borrow(options.data(), {});
    if (has_rows && t.one_in(3)) {
      option_view = strew::slice(option_view, {.step = -1});
    }
  }

  std::int64_t rows() const { return naive::count(rows_shape()); }
  ints rows_shape() const { return {shape.begin(), shape.end() - (shape.empty() ? 0 : 1)}; }

  /// Calls `visit(row, logits, options, fates)` for each row that has logits, unless the call must
  /// be refused.
  void for_each_row(callback<void(std::size_t, std::span<const T>, const sampling_options&,
                                  const std::vector<naive::token_fate>&)>
                        visit) const {
    naive::require(is_valid);
    const naive::tensor<T> all = read(logits);
    const auto length = static_cast<std::size_t>(shape.back());
    for (std::size_t row = 0; row * length < all.items.size(); ++row) {
      const std::span own(all.items.data() + row * length, length);
      const reals wide = values(own);
      naive::require(std::ranges::all_of(wide, [](double x) { return x < HUGE_VAL; }) &&
                     std::ranges::any_of(wide, [](double x) { return x > -HUGE_VAL; }));
      const auto entry = static_cast<std::int64_t>(row) * std::ssize(options) / rows();
      const sampling_options& given = option_view.rank() == 0 ? options[0] : option_view(entry);
      visit(row, own, given,
            naive::fates_of(wide, {given.temperature, given.top_k, given.top_p, given.min_p}));
    }
  }

  ints shape;
  strew::tensor_view<T> logits;
  shared_vector<sampling_options> options;
  strew::tensor_view<sampling_options> option_view;
  bool is_valid;

private:
  static ints shape_for(trial& t) {
    const std::int64_t longest = t.one_in(on_gpu ? 12 : 4) ? 45000 : 5000;
    return t.one_in(3) ? ints{t.between(1, 2), t.between(300, longest)} : t.shape();
  }

  /// Random, with ties, rising or constant; of any size; and with few or many of -inf.
  static strew::tensor_view<T> logits_for(trial& t, const ints& shape) {
    const std::int64_t spread = t.one_of(std::array{0, 2, 1000, 1000000});
    const std::int64_t slope = t.one_in(4) ? t.between(-1, 1) : 0;
    const double extreme = t.one_of(std::array{1e-42, 1e-30, 1e30, sizeof(T) == 8 ? 1e308 : 3e38});
    const double size = t.one_in(6) ? extreme : t.one_of(std::array{0.01, 4.0, 10.0, 100.0});
    const std::int64_t masked = t.one_of(std::array{0, 0, 30, 99});
    const std::int64_t count = naive::count(shape);
    const std::int64_t wrong = count > 0 && t.spoil() ? t.between(0, count - 1) : -1;
    std::int64_t next = 0;
    return t.tensor_of<T>(
        shape,
        [&](T& item) {
          const auto share = static_cast<double>(slope * next + t.between(-spread, spread)) /
                             static_cast<double>(spread + std::abs(slope) * count + 1);
          const bool is_masked =
              !shape.empty() && next % shape.back() != wrong + 1 && t.between(0, 99) < masked;
          item = static_cast<T>(is_masked ? -HUGE_VAL : share * size);
          if (next++ == wrong) {
            item = static_cast<T>(t.one_of(std::array{NAN, -NAN, INFINITY}));
          }
        },
        t.how != form::in_place);
  }

  sampling_options options_for(trial& t) const {
    const auto share = [&] { return static_cast<double>(t.between(0, 100)) / 100; };
    const double extreme = t.one_of(std::array{0.0, 1e-320, 1e-42, 1e-30, 1e30, 3e38, 1e308});
    const std::int64_t length = shape.empty() ? 0 : shape.back();
    return {.temperature = t.one_in(5) ? extreme : 0.05 + 2 * share(),
            .top_k = t.one_in(2) ? 0 : t.between(-1, t.one_in(2) ? 50 : length + 1),
            .top_p = t.one_in(2) ? 1 : share(),
            .min_p = t.one_in(2) ? 0 : std::pow(share(), 4)};
  }
};

/// Each row alone, in contiguous memory on the CPU, must agree with a sort. The batch must then
/// have its bits.
template <class T>
void check_softmax(trial& t) {
  const decoding_step<T> step(t);
  const auto reference = [&] {
    naive::tensor<T> result{step.shape};
    step.for_each_row([&](std::size_t row, auto logits, const auto& options, const auto& fates) {
      const std::span own(result.items.data() + row * logits.size(), logits.size());
      strew::softmax(strew::into(own), logits, options);
      REQUIRE(naive::first_wrong(fates, values(own)) == -1);
    });
    return result;
  };
  const auto check = [&](const auto& options) {
    t.check<T>(step.logits, reference,
               {[&](const auto& x) { strew::softmax_(x, options); },
                [&](const auto& x) { return strew::softmax(x, options); },
                [&](const auto& out, const auto& x) { strew::softmax(out, x, options); }});
  };
  t.one_in(2) ? check(step.option_view) : check(placed(step.option_view));
}

TEST_CASE("softmax matches a sort") {
  for_all([](trial& t) { t.one_in(3) ? check_softmax<double>(t) : check_softmax<float>(t); }, 2);
}

TEST_CASE("softmax rounds to a narrower type once, and keeps to its elements") {
  constexpr std::int64_t length = 1000;
  shared_vector<float> logits(length);
  shared_vector<bfloat16> memory(2 * length, 7);
  strew::normal_(placed(strew::borrow(logits)), strew::generator{1});
  strew::softmax(strew::into(placed(strew::borrow(memory.data(), {length}, {2}))),
                 placed(strew::borrow(logits)));
  strew::softmax_(placed(strew::borrow(logits)));
  settle();
  reals expected;
  for (const float share : logits) {
    expected.insert(expected.end(), {static_cast<double>(bfloat16(share)), 7});
  }
  CHECK(values(memory) == expected);
}

/// `T` is the type of the tokens. A row alone has its logits widened, and -inf appended.
template <class Logit, class T>
void check_categorical(trial& t) {
  t.how = std::is_same_v<T, std::int64_t> && t.one_in(2) ? form::fresh : form::into;
  t.may_capture = false;
  const decoding_step<Logit> step(t);
  ints shape = step.rows_shape();
  if (t.how == form::into && t.one_in(2) && !step.shape.empty()) {
    shape.push_back(1);
  }
  t.set_shape_if_refused([&] { return naive::region{shape, {}}; });
  const bool per_row = step.shape.size() > 1 && t.one_in(2);
  std::vector<strew::generator> start;
  while (std::ssize(start) < (per_row ? step.shape[0] : 1)) {
    start.emplace_back(t.between(0, 1 << 30), t.between(0, 2))
        .discard(static_cast<std::uint64_t>(t.between(-3, 3)));
  }
  std::vector<strew::generator> after = start;
  const auto padding = static_cast<std::size_t>(t.between(0, 1) * t.between(0, 600));
  const auto reference = [&] {
    naive::require(!step.shape.empty() && step.shape.back() - 1 <= std::numeric_limits<T>::max() &&
                   (step.shape.back() > 0 || step.rows() == 0));
    naive::tensor<T> tokens{shape};
    step.for_each_row([&](std::size_t row, auto logits, const auto& options, const auto& fates) {
      std::vector<std::conditional_t<sizeof(Logit) == 8, double, float>> wide(
          logits.size() + padding, -INFINITY);
      std::ranges::copy(logits, wide.begin());
      strew::categorical(strew::into(strew::borrow(&tokens.items[row], {})), wide, options,
                         after[row * after.size() / tokens.items.size()]);
      const naive::token_fate& fate = fates.at(static_cast<std::size_t>(tokens.items[row]));
      REQUIRE((fate.may_stay && fate.weight > 1e-9));
    });
    return tokens;
  };
  std::vector<strew::generator> gens = start;
  const auto draw = [&](const auto&... out) {
    return per_row
               ? strew::categorical(out..., placed(step.logits), step.option_view,
                                    strew::per_row(gens))
               : strew::categorical(out..., placed(step.logits), placed(step.option_view), gens[0]);
  };
  const auto fresh = [&](const auto& /*none*/) -> fresh_result<T> {
    if constexpr (std::is_same_v<T, std::int64_t>) {
      return draw();
    } else {
      std::abort();
    }
  };
  t.check<T>({}, reference,
             {forms<T>::lacking, fresh, [&](const auto& out, const auto& /*none*/) { draw(out); }});
  REQUIRE((t.succeeded ? gens == after : gens == start || t.deferred));
}

TEST_CASE("a token depends on its row's values, its options and its generator alone") {
  for_all(
      [](trial& t) {
        switch (t.between(0, 2)) {
        case 0: return check_categorical<float, std::int64_t>(t);
        case 1: return check_categorical<bfloat16, std::int16_t>(t);
        default: return check_categorical<double, std::int64_t>(t);
        }
      },
      2);
}

TEST_CASE("bad logits and options are reported with their row") {
  shared_vector<float> memory{0, 1, 2, 3, NAN, 5};
  shared_vector<sampling_options> options(3);
  const auto message = [&] {
    return message_of<std::invalid_argument>([&] {
      strew::softmax_(placed(strew::borrow(memory.data(), {3, 2})), placed(strew::borrow(options)));
    });
  };
  CHECK(message() == "softmax_: row 2 holds NaN, but a logit must be finite or -inf");
  options[1].min_p = 3;
  CHECK(message() == "softmax_: min_p must be in [0, 1], but is 3 for row 1");
}

} // namespace
} // namespace testing
