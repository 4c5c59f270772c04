// Infinities and NaNs as values. These tests also run under -ffast-math, where a compiler assumes
// that there are none, so they are made and compared as bits.

#include "support/common.hpp"

namespace testing {
namespace {

using names = std::vector<std::string>;

/// The top 16 bits of a floating type's infinity, and where they lie.
template <class T>
struct top_bits {
  static constexpr bool is_x87 = std::numeric_limits<T>::digits == 64;
  static constexpr std::size_t offset = is_x87 ? 8 : sizeof(T) - 2;
  static constexpr unsigned narrow = sizeof(T) == 2 && !std::same_as<T, bfloat16> ? 0x7C00 : 0x7F80;
  static constexpr unsigned wide = sizeof(T) == 8 ? 0x7FF0 : 0x7FFF;
  static constexpr unsigned infinity = sizeof(T) <= 4 ? narrow : wide;
};

/// "inf", "-inf", "nan" or a whole number.
template <class T>
[[gnu::noinline]] std::vector<T> from_names(const names& given) {
  std::vector<T> items(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] != "nan" && !given[i].ends_with("inf")) {
      items[i] = static_cast<T>(static_cast<float>(std::stoi(given[i])));
      continue;
    }
    std::array<std::uint8_t, sizeof(T)> bits{};
    std::fill_n(bits.begin(), top_bits<T>::offset, given[i] == "nan" ? 0xFF : 0);
    if (top_bits<T>::is_x87) {
      bits[7 % sizeof(T)] |= 0x80;
    }
    const unsigned sign = given[i][0] == '-' ? 0x8000 : 0;
    const auto top =
        static_cast<std::uint16_t>(given[i] == "nan" ? 0x7FFF : top_bits<T>::infinity | sign);
    std::memcpy(&bits[top_bits<T>::offset], &top, 2);
    std::memcpy(static_cast<void*>(&items[i]), &bits, sizeof(T));
  }
  return items;
}

template <class T>
[[gnu::noinline]] names names_of(const std::vector<T>& items) {
  names found;
  for (const T& item : items) {
    const volatile auto* bits = reinterpret_cast<const volatile std::uint8_t*>(&item);
    const unsigned top = bits[top_bits<T>::offset] + 256U * bits[top_bits<T>::offset + 1];
    bool has_payload = (top & 0x7FFFU) > top_bits<T>::infinity;
    for (std::size_t at = 0; at < top_bits<T>::offset; ++at) {
      has_payload |= (bits[at] & (top_bits<T>::is_x87 && at == 7 ? 0x7F : 0xFF)) != 0;
    }
    if ((top & top_bits<T>::infinity) != top_bits<T>::infinity) {
      found.push_back(std::to_string(static_cast<int>(static_cast<float>(item))));
    } else {
      found.emplace_back(has_payload ? "nan" : std::array{"inf", "-inf"}.at(top >> 15));
    }
  }
  return found;
}

/// Long enough for the vector kernels, and for their ends.
names repeated(const names& pattern) {
  names all;
  for (int turn = 0; turn < 23; ++turn) {
    all.insert(all.end(), pattern.begin(), pattern.end());
  }
  return all;
}

#define STREW_TEST_FLOATS half, bfloat16, float, double

TEST_CASE_TEMPLATE("min and max take infinities and NaNs", T, STREW_TEST_FLOATS, long double) {
  using enum strew::reduction;
  const auto reduced = [](const names& value, strew::scatter_options options) {
    auto x = from_names<T>({"9", "9", "9"});
    strew::index_reduce_(x, {0, 0, 1}, 0, from_names<T>(value), options);
    return names_of(x);
  };
  CHECK(reduced({"-5", "-3", "-7"}, {max, false}) == names{"-3", "-7", "9"});
  CHECK(reduced({"5", "3", "17"}, {min, false}) == names{"3", "17", "9"});
  CHECK(reduced({"-inf", "-3", "-inf"}, {max, false}) == names{"-3", "-inf", "9"});
  CHECK(reduced({"inf", "3", "inf"}, {min, false}) == names{"3", "inf", "9"});
  CHECK(reduced({"1", "nan", "inf"}, {max}) == names{"nan", "inf", "9"});
  CHECK(reduced({"nan", "1", "-inf"}, {min}) == names{"nan", "-inf", "9"});

  for (const auto& [reduce, expected] :
       {std::pair(max, names{"nan", "nan", "inf", "2", "inf"}),
        std::pair(min, names{"nan", "nan", "1", "-inf", "-inf"})}) {
    auto row = from_names<T>(repeated({"nan", "1", "inf", "-inf", "-inf"}));
    strew::index_reduce_(strew::unsqueeze(row, 0), {0}, 0,
                         from_names<T>(repeated({"inf", "nan", "1", "2", "inf"})), {reduce});
    CHECK(names_of(row) == repeated(expected));
  }
}

TEST_CASE_TEMPLATE("infinities and NaNs are added, and are not zero", T, STREW_TEST_FLOATS,
                   long double) {
  const auto special = from_names<T>(repeated({"inf", "0", "-inf", "nan"}));
  CHECK(strew::count_nonzero(special) == 3 * 23);
  auto row = from_names<T>(repeated({"1", "2", "3", "4"}));
  strew::index_add_(strew::unsqueeze(row, 0), {0}, 0, special);
  CHECK(names_of(row) == repeated({"inf", "2", "-inf", "nan"}));
}

template <class To, class From>
void check_special_conversions() {
  const names pattern{"inf", "-inf", "nan"};
  std::vector<To> x(3 * 23);
  strew::slice_scatter_(x, from_names<From>(repeated(pattern)), {.axis = 0});
  CHECK(names_of(x) == repeated(pattern));

  x.assign(3, To{});
  const auto scalars = from_names<From>(pattern);
  for (std::size_t i = 0; i < 3; ++i) {
    strew::select_scatter_(x, scalars[i], 0, i);
  }
  CHECK(names_of(x) == pattern);
}

TEST_CASE_TEMPLATE("infinities and NaNs convert", T, STREW_TEST_FLOATS, long double) {
  check_special_conversions<T, half>();
  check_special_conversions<T, bfloat16>();
  check_special_conversions<T, float>();
  check_special_conversions<T, double>();
  check_special_conversions<T, long double>();
}

TEST_CASE_TEMPLATE("an infinity that the compiler can see is written", T, STREW_TEST_FLOATS) {
  static constexpr auto lowest = __builtin_bit_cast(float, 0xFF800000U);
  std::vector<T> x(2);
  strew::masked_fill_(x, std::array{true, false}, lowest);
  CHECK(names_of(x) == names{"-inf", "0"});
}

TEST_CASE_TEMPLATE("a sample may overflow, and a bound be infinite", T, STREW_TEST_FLOATS) {
  std::vector<T> x(99);
  strew::log_normal_(x, 1000, 1);
  CHECK(names_of(x) == names(99, "inf"));

  const auto ends = from_names<double>({"-inf", "inf"});
  const auto lies_in = [&](double low, double high) {
    return std::ranges::all_of(values(x), [&](double item) { return low <= item && item <= high; });
  };
  strew::truncated_normal_(x, 0, 1, ends[0], ends[1]);
  CHECK(lies_in(-10, 10));
  strew::truncated_normal_(x, 0, 1, 3, ends[1]);
  CHECK(lies_in(3, 10));
  strew::truncated_normal_(x, 0, 1, from_names<float>({"-inf"}), -3);
  CHECK(lies_in(-10, -3));
  CHECK_THROWS_AS(strew::truncated_normal_(x, 0, 1, ends[1], ends[1]), std::invalid_argument);
  CHECK_THROWS_AS(strew::truncated_normal_(x, 0, 1, from_names<double>({"nan"})[0], 1),
                  std::invalid_argument);
}

TEST_CASE_TEMPLATE("dropout keeps or drops an infinity or a NaN", T, STREW_TEST_FLOATS) {
  const names given = repeated({"inf", "-inf", "nan", "2"});
  auto x = from_names<T>(given);
  strew::dropout_(x, 0);
  CHECK(names_of(x) == given);
  strew::dropout_(x, 1);
  CHECK(names_of(x) == names(given.size(), "0"));
}

TEST_CASE("a logit of -inf is never drawn, and NaN and inf are refused") {
  for (const std::size_t length : {std::size_t{3}, std::size_t{5000}}) {
    names given(length, "-inf");
    const auto message = [&] {
      return message_of<std::invalid_argument>(
          [&] { strew::softmax_(strew::borrow(from_names<float>(given).data(), {length})); });
    };
    CHECK(message() == "softmax_: row 0 has no logit above -inf");
    given[1] = given.back() = "7";
    const auto shares = strew::softmax(from_names<float>(given), {.top_p = 0.3});
    CHECK((std::abs(shares(1) - 0.5F) < 1e-6F && strew::count_nonzero(shares) == 2));
    CHECK(strew::categorical(from_names<float>(given), {.temperature = 0})() == 1);
    given[0] = "inf";
    CHECK(message().starts_with("softmax_: row 0 holds inf"));
    given[1] = "nan";
    CHECK(message().starts_with("softmax_: row 0 holds NaN"));
  }
}

} // namespace
} // namespace testing
