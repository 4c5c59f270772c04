#include "support/trial.hpp"

namespace testing {
namespace {

/// Words with a few to spare, or too few if the trial spoils them.
template <class Word>
struct packed_mask {
  static constexpr std::int64_t width = 8 * sizeof(Word);

  packed_mask(trial& t, ints extents) : shape(std::move(extents)), is_inverted(t.one_in(2)) {
    if (shape.empty()) {
      shape.push_back(1);
    }
    ints own = shape;
    own.back() = (shape.back() + width - 1) / width + (t.one_in(4) ? t.between(0, 2) : 0);
    own.back() -= own.back() > 0 && t.spoil() ? 1 : 0;
    const std::int64_t mixed = t.one_of(std::array{1, 1, 10, 1000});
    const auto usual = static_cast<Word>(t.between(-1, 0));
    words = t.tensor_of<Word>(own, [&](Word& word) {
      word = t.one_in(mixed)
                 ? static_cast<Word>(t.between(INT32_MIN, INT32_MAX) * (std::int64_t{1} << 32) +
                                     t.between(0, UINT32_MAX))
                 : usual;
    });
    t.uses_scratch = true;
  }

  naive::mask unpacked() const {
    const naive::tensor<Word> all = read(words);
    naive::require(all.shape.back() * width >= shape.back());
    naive::mask flags{shape};
    naive::for_each_index(shape, [&](const ints& index) {
      ints place = index;
      place.back() /= width;
      flags[index] = ((all[place] >> index.back() % width & 1) != 0) != is_inverted ? 1 : 0;
    });
    return flags;
  }

  auto bits() const {
    auto plain =
        strew::bits(std::remove_cvref_t<decltype(placed(words))>(placed(words)), shape.back());
    return is_inverted ? !plain : plain;
  }

  ints shape;
  bool is_inverted;
  strew::tensor_view<Word> words;
};

/// The forms of an op whose arguments after x are `mask` and `value`.
#define STREW_TEST_WITH_BITS(op)                                                                   \
  {[&](const auto& first) { strew::op##_(first, mask.bits(), placed(value)); },                    \
   [&](const auto& first) { return strew::op(first, mask.bits(), placed(value)); },                \
   [&](const auto& out, const auto& first) { strew::op(out, first, mask.bits(), placed(value)); }}

template <class T, class Word>
void check_fill_by_bits(trial& t) {
  const ints shape = t.one_in(3) ? ints{t.between(1, 3), t.between(200, 900)} : t.shape(1);
  const auto x = t.x<T>(t.how != form::in_place && t.one_in(4) ? t.broadcastable(shape) : shape);
  const auto values = t.tensor<T>(t.one_in(3) ? t.broadcastable(shape) : ints{});
  const packed_mask<Word> mask(t, t.broadcastable(shape));
  const naive::tensor<T> given = read(values);
  const auto check = [&](const auto& value) {
    t.check<T>(
        x, [&] { return naive::masked_fill(read(x), mask.unpacked(), given); },
        STREW_TEST_WITH_BITS(masked_fill));
  };
  given.shape.empty() ? check(given.items[0]) : check(values);
}

TEST_CASE("masked_fill by bits matches the reference") {
  for_all([](trial& t) {
    switch (t.between(0, 3)) {
    case 0: return check_fill_by_bits<std::uint8_t, std::uint16_t>(t);
    case 1: return check_fill_by_bits<std::uint16_t, std::uint64_t>(t);
    case 2: return check_fill_by_bits<std::uint32_t, std::int32_t>(t);
    default: return check_fill_by_bits<std::uint64_t, std::uint8_t>(t);
    }
  });
}

TEST_CASE("masked_scatter by bits matches the reference, with a value that may not fit") {
  for_all(
      [](trial& t) {
        using T = std::int32_t;
        const ints shape = t.shape(1);
        const auto x = t.x<T>(shape);
        const packed_mask<std::uint8_t> mask(t, t.broadcastable(shape));
        t.stop_aliasing();
        std::int64_t needed = 0;
        is_refused([&] {
          needed =
              naive::selected(mask.unpacked(), naive::common_shape(shape, mask.shape)).shape[0];
        });
        naive::tensor<T> narrow{{needed + 1}};
        std::int64_t next = 0;
        const auto value = t.tensor_of<std::int64_t>(
            narrow.shape, [&](std::int64_t& item) { item = next < needed ? next++ : INT64_MAX; });
        const naive::tensor<std::int64_t> wide = read(value);
        const auto reference = [&] {
          naive::require(std::count(wide.items.begin(), wide.items.end() - 1, INT64_MAX) == 0);
          std::ranges::transform(wide.items, narrow.items.begin(),
                                 [](std::int64_t item) { return static_cast<T>(item); });
          return naive::masked_scatter(read(x), mask.unpacked(), narrow, false);
        };
        t.check<T>(x, reference, STREW_TEST_WITH_BITS(masked_scatter));
      },
      2);
}

TEST_CASE("nonzero and count_nonzero of bits match the reference") {
  for_all(
      [](trial& t) {
        using T = std::int64_t;
        t.how = t.one_in(2) ? form::fresh : form::into;
        t.may_defer = false;
        const packed_mask<std::int32_t> mask(t, t.shape(1));
        const auto reference = [&] {
          const naive::region found = naive::selected(mask.unpacked(), mask.shape);
          naive::tensor<T> rows{{found.shape[0], std::ssize(mask.shape)}};
          naive::for_each_index(rows.shape, [&](const ints& index) {
            rows[index] = found.locate({index[0]})[static_cast<std::size_t>(index[1])];
          });
          REQUIRE(strew::count_nonzero(mask.bits()) == found.shape[0]);
          return rows;
        };
        t.check<T>(
            {}, reference,
            {forms<T>::lacking, [&](const auto& /*none*/) { return strew::nonzero(mask.bits()); },
             [&](const auto& out, const auto& /*none*/) { strew::nonzero(out, mask.bits()); }});
      },
      2);
}

} // namespace
} // namespace testing
