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

} // namespace
} // namespace testing
