#include "support/common.hpp"

namespace testing {
namespace {

// The stream is a stored format, so these hashes must never change. They pin the numbers that
// tests/stream checks against the documented definition, and statistics_test.cpp against theory.

/// FNV-1a over enough samples to include ties and far tails, from a place off every vector
/// boundary.
template <class T>
std::uint64_t hash_of(const auto& op) {
  strew::generator gen{0x0123456789ABCDEF, 5};
  gen.discard((std::uint64_t{1} << 34) - 30003);
  shared_vector<T> samples(70001);
  const auto view = placed(strew::borrow(samples));
  op(view, gen);
  settle();
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::byte byte : std::as_bytes(std::span(samples))) {
    hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
  }
  return hash;
}

using hashes = std::vector<std::uint64_t>;

hashes hashes_of(const auto& op) {
  return {hash_of<half>(op), hash_of<bfloat16>(op), hash_of<float>(op), hash_of<double>(op)};
}

TEST_CASE("the stream has its golden hashes") {
  CHECK(hashes_of([](auto& x, auto& gen) { strew::bernoulli_(x, 0.3, gen); }) ==
        hashes{0xBEC25B71317E664D, 0x0EE9D92CA7F5C7BD, 0x51C14483FD55D295, 0x538EDC46AB6DD605});
  CHECK(hashes_of([](auto& x, auto& gen) { strew::normal_(x, 0.1, 3, gen); }) ==
        hashes{0x3A36C74388146071, 0x565188974CF72E2F, 0xED447CB2381D2EF8, 0xD5E8C7CDDB3C4413});
  CHECK(hashes_of([](auto& x, auto& gen) { strew::log_normal_(x, -1.2, 30, gen); }) ==
        hashes{0x59533BD2B47247E0, 0xB10371B666FDD0C3, 0x3F45BDFDC360F6B5, 0xFA8598F189C11007});
  CHECK(hashes_of([](auto& x, auto& gen) { strew::uniform_(x, -0.7, 2.1, gen); }) ==
        hashes{0x534E9E94064C0442, 0x21713EA5DA068A74, 0x625D02DFAD7141F0, 0x654A2D70E0B63BA3});
}

TEST_CASE("the stream's integers, exponentials, truncated normals and categories have their golden "
          "hashes") {
  CHECK(hashes_of([](auto& x, auto& gen) { strew::exponential_(x, 0.7, gen); }) ==
        hashes{0x35E3CF13D597E9BD, 0xED5038D6957DD88C, 0x64C1F47ABE4B3A7E, 0x6387C205FC7A9569});
  const auto truncated = [](double low, double high) {
    return [=](auto& x, auto& gen) { strew::truncated_normal_(x, 0.1, 3, low, high, gen); };
  };
  CHECK(hashes{hash_of<bfloat16>(truncated(-5, 6)), hash_of<bfloat16>(truncated(1, 2)),
               hash_of<double>(truncated(90, HUGE_VAL)), hash_of<double>(truncated(-1, 2))} ==
        hashes{0x4630334AE81BBFB6, 0xF46DF3087D3D1AD3, 0x1A153676928AC5FE, 0xF966CB2E37A9C437});
  const auto below = [](std::int64_t high) {
    return [=](auto& x, auto& gen) { strew::randint_(x, -9, high, gen); };
  };
  CHECK(hashes{hash_of<std::int64_t>(below(3000000000)),
               hash_of<std::int64_t>(below(INT64_MAX / 3 * 2))} ==
        hashes{0x112CFDB6AF0CE552, 0x8800932D05C49618});
  const auto dropout = [](auto& x, auto& gen) {
    strew::dropout_(strew::normal_(x, gen), 0.3, gen);
  };
  shared_vector<float> weights(80000);
  strew::uniform_(weights, 0, 1, strew::generator{1});
  const auto categories = [&](bool replacement) {
    return [&, replacement](auto& x, auto& gen) {
      strew::multinomial(strew::into(x), placed(strew::borrow(weights)), x.size(), replacement,
                         gen);
    };
  };
  CHECK(hashes{hash_of<double>(dropout), hash_of<std::int64_t>(categories(true)),
               hash_of<std::int64_t>(categories(false))} ==
        hashes{0x0916D42081CB8461, 0x7452538C9E3DC716, 0x1967270F4477F7B6});
#ifndef STREW_TEST_GPU
  CHECK(hash_of<std::int32_t>([](auto& x, auto& gen) { strew::randperm_(x, gen); }) ==
        0xA67B3AC7F109CA6F);
  CHECK(hash_of<std::uint64_t>([](auto& x, auto& gen) {
          strew::generator own = gen.derive(7);
          std::generate_n(x.data(), x.size(), strew::bit_generator{own});
        }) == 0x92859B89C4FF5E41);
#endif
}

TEST_CASE("the stream's gamma samples and counts have their golden hashes") {
  const auto gamma = [](double concentration) {
    return [=](auto& x, auto& gen) { strew::gamma_(x, concentration, 1.7, gen); };
  };
  CHECK(hashes{hash_of<float>(gamma(0.3)), hash_of<float>(gamma(2.5)), hash_of<double>(gamma(0.3)),
               hash_of<double>(gamma(2.5))} ==
        hashes{0x1A20561277E0B902, 0x4CF0BCE83C54476C, 0xA902BC93958BD912, 0x8AC1E57B4DA30593});
  const auto poisson = [](double rate) {
    return hash_of<std::int64_t>([=](auto& x, auto& gen) { strew::poisson_(x, rate, gen); });
  };
  CHECK(hashes{poisson(31.9), poisson(32.1), poisson(1e15)} ==
        hashes{0x2BAD78987BB16B01, 0xF39127289CFFB2AC, 0xAD0EB47D023CEEA7});
  const auto binomial = [](double count, double p) {
    return hash_of<std::int64_t>([=](auto& x, auto& gen) { strew::binomial_(x, count, p, gen); });
  };
  CHECK(hashes{binomial(100, 0.7), binomial(100, 0.4), binomial(1e15, 0.9)} ==
        hashes{0x9C1D90AB9398FF7C, 0x9A0B9AEF9AE3AFC4, 0x4A8D5490AE94896F});
}

TEST_CASE("the stream's shares and tokens have their golden hashes") {
  const auto beta = [](auto& x, auto& gen) { strew::beta_(x, 0.3, 2.5, gen); };
  const auto dirichlet = [](auto& x, auto& gen) {
    strew::dirichlet_(strew::reshape(strew::slice(x, {.stop = 70000}), {-1, 70}), 0.3, gen);
  };
  CHECK(hashes{hash_of<float>(beta), hash_of<double>(beta), hash_of<float>(dirichlet),
               hash_of<double>(dirichlet)} ==
        hashes{0x18B741D6449B0274, 0xB5670CF25A016C07, 0x160C13823F15BC6D, 0xC952C0B2522CD69F});
  const auto tokens = [](auto type) {
    shared_vector<decltype(type)> memory(6000);
    strew::normal_(memory, 0, 2, strew::generator{1});
    const std::array<strew::sampling_options, 5> options{
        {{0.8}, {0.8, 40, 0.95, 0.05}, {1, 0, 0.9}, {2, 3000, 0.3}, {0}}};
    return hash_of<std::int64_t>([&](auto& x, auto& gen) {
      const auto windows = placed(strew::borrow(memory.data(), {5, 8, 5000}, {200, 25, 1}));
      strew::categorical(strew::into(strew::reshape(strew::slice(x, {.stop = 40}), {5, 8})),
                         windows, options, gen);
    });
  };
  CHECK(hashes{tokens(float{}), tokens(double{})} ==
        hashes{0x881FFB1C1A5396CE, 0xD52BEFDA02BCA0A3});
}

} // namespace
} // namespace testing
