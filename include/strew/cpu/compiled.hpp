#pragma once

// What compiled.cpp holds. These names are outside STREW_BUILD, so that a file with any flags can
// link to them. For a key that is not listed, a file compiles the scalar kernel itself.

#include "strew/core/element.hpp"
#include "strew/engine/engine.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// clang-format off
#define STREW_MOVE_KEYS(KEY, size)                                                                 \
  KEY(copies<size>)                                                                                \
  KEY(moves_masked<size, masked_move::expand>)                                                     \
  KEY(moves_masked<size, masked_move::blend>)                                                      \
  KEY(moves_masked<size, masked_move::compress>)                                                   \
  KEY(moves_indexed<size, indexed_move::gather>)                                                   \
  KEY(moves_indexed<size, indexed_move::scatter>)

#define STREW_TALLY_KEYS(KEY, T)                                                                   \
  KEY(reduces<T, reduction::min>) KEY(reduces<T, reduction::max>)                                  \
  KEY(tallies<T, reduction::min>) KEY(tallies<T, reduction::max>) KEY(tallies<T, reduction::mean>) \
  KEY(tallies<canonical<T>, reduction::add>) KEY(tallies<canonical<T>, reduction::mul>)

#define STREW_IN_PLACE_KEYS(KEY, T) KEY(reduces<T, reduction::add>) KEY(reduces<T, reduction::mul>)

#define STREW_NUMBER_KEYS(KEY, T)                                                                  \
  KEY(sums<T>)                                                                                     \
  KEY(samples<distribution::bernoulli, T, float>)                                                  \
  KEY(samples<distribution::bernoulli, T, double>)

#define STREW_INTEGER_KEYS(KEY, T)                                                                 \
  STREW_NUMBER_KEYS(KEY, T) STREW_IN_PLACE_KEYS(KEY, T) KEY(converts<bool, T>)

#define STREW_FLOAT_KEYS(KEY, T)                                                                   \
  STREW_NUMBER_KEYS(KEY, T) STREW_TALLY_KEYS(KEY, T) KEY(converts<bool, T>)                        \
  KEY(converts<binary16, T>) KEY(converts<bfloat16, T>)                                            \
  KEY(converts<float, T>) KEY(converts<double, T>)                                                 \
  KEY(samples<distribution::normal, T, real_of<T>>)                                                \
  KEY(samples<distribution::log_normal, T, real_of<T>>)                                            \
  KEY(samples<distribution::uniform, T, real_of<T>>) \
  KEY(samples<distribution::exponential, T, real_of<T>>) \
  KEY(samples<distribution::truncated_normal, T, real_of<T>>) \
  KEY(samples<distribution::dropout, T, double>) KEY(draws_categories<T>) \
  KEY(samples_shard<distribution::normal, T, real_of<T>>) \
  KEY(samples_shard<distribution::uniform, T, real_of<T>>) \
  KEY(samples_shard<distribution::truncated_normal, T, real_of<T>>) \
  KEY(samples_shard<distribution::dropout, T, double>)

#define STREW_COMPILED_KEYS(KEY)                                                                   \
  STREW_MOVE_KEYS(KEY, 1) STREW_MOVE_KEYS(KEY, 2) STREW_MOVE_KEYS(KEY, 4)                          \
  STREW_MOVE_KEYS(KEY, 8) STREW_MOVE_KEYS(KEY, 16)                                                 \
  STREW_INTEGER_KEYS(KEY, bool)                                                                    \
  STREW_INTEGER_KEYS(KEY, std::uint8_t) STREW_INTEGER_KEYS(KEY, std::uint16_t)                     \
  STREW_INTEGER_KEYS(KEY, std::uint32_t) STREW_INTEGER_KEYS(KEY, std::uint64_t)                    \
  STREW_TALLY_KEYS(KEY, std::int32_t) STREW_TALLY_KEYS(KEY, std::int64_t)                          \
  STREW_FLOAT_KEYS(KEY, binary16) STREW_FLOAT_KEYS(KEY, bfloat16)                                  \
  STREW_FLOAT_KEYS(KEY, float) STREW_FLOAT_KEYS(KEY, double)                                       \
  STREW_IN_PLACE_KEYS(KEY, float) STREW_IN_PLACE_KEYS(KEY, double)                                 \
  STREW_IN_PLACE_KEYS(KEY, complex_pair<float>) STREW_IN_PLACE_KEYS(KEY, complex_pair<double>)     \
  KEY(converts<std::uint32_t, std::int64_t>) KEY(checks_fit<std::int32_t, std::int64_t>)           \
  KEY(converts<std::uint64_t, std::int32_t>) KEY(lists_nonzero)                                    \
  KEY(samples<distribution::randint, std::uint32_t, std::uint32_t>) \
  KEY(samples<distribution::randint, std::uint64_t, std::uint32_t>) \
  KEY(permutes<std::uint32_t>) KEY(permutes<std::uint64_t>) KEY(fills_words) \
  KEY(replays<samples<distribution::normal, float, float>>) \
  KEY(checks_range<float>) KEY(checks_range<double>)                                               \
  KEY(copies_slowly<4>) KEY(copies_slowly<8>) KEY(copies_slowly<sizeof(integer)>)                  \
  KEY(reads_indices<std::int32_t>) KEY(reads_indices<std::int64_t>)                                \
  KEY(reads_indices<std::uint32_t>) KEY(reads_indices<std::uint64_t>) KEY(reads_indices<integer>)

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

namespace strew::inline STREW_RELEASE::detail {

struct compiled_loops;
extern template struct engine<compiled_loops>;

#define STREW_DECLARE_KERNEL(...) any_kernel compiled_kernel(__VA_ARGS__);
STREW_COMPILED_KEYS(STREW_DECLARE_KERNEL)
#undef STREW_DECLARE_KERNEL

const char* compiled_backend_name();

} // namespace strew::inline STREW_RELEASE::detail
