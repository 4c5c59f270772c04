#pragma once

// The law of `categorical` by a sort and the C library's exp, sharing no code with the library.

#include <cmath>
#include <utility>

#include "support/naive.hpp"

namespace naive {

struct cuts {
  double temperature;
  std::int64_t top_k;
  double top_p;
  double min_p;
};

/// A token so near a cut that it may fall either way `may_stay`, but need not.
struct token_fate {
  double weight = 0;
  bool may_stay = false;
  bool must_stay = false;
};

inline constexpr double relative_error = 1e-4;
inline constexpr double absolute_error = 1e-12;

inline std::vector<token_fate> fates_of(const std::vector<double>& logits, const cuts& given) {
  std::vector<token_fate> fates(logits.size());
  std::vector<std::size_t> order(logits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return logits[a] > logits[b] || (logits[a] == logits[b] && a < b);
  });
  if (given.temperature == 0) {
    fates[order[0]] = {1, true, true};
    return fates;
  }
  const bool has_top_k = given.top_k > 0 && given.top_k < std::ssize(logits);
  const double least =
      logits[has_top_k ? order[static_cast<std::size_t>(given.top_k - 1)] : order.back()];
  std::erase_if(order, [&](std::size_t i) { return logits[i] < least || std::isinf(logits[i]); });
  double total = 0;
  for (const std::size_t i : order) {
    const double gap = logits[i] - logits[order[0]];
    total += fates[i].weight = std::exp(std::isinf(gap) ? logits[i] / given.temperature -
                                                              logits[order[0]] / given.temperature
                                                        : gap / given.temperature);
  }
  double passed = 0;
  double above = 0;
  double last = logits[order[0]];
  for (const std::size_t i : order) {
    above = std::exchange(last, logits[i]) > logits[i] ? passed : above;
    passed += fates[i].weight;
    const auto stays = [&](double slack) {
      return above == 0 || ((given.top_p == 1 || above < given.top_p * total * slack) &&
                            fates[i].weight * slack >= given.min_p);
    };
    fates[i].may_stay = stays(1 + relative_error);
    fates[i].must_stay = stays(1 - relative_error);
  }
  return fates;
}

/// The first token whose probability is wrong, or -1.
inline std::int64_t first_wrong(const std::vector<token_fate>& fates,
                                const std::vector<double>& probabilities) {
  std::vector<double> weights(fates.size());
  for (std::size_t i = 0; i < fates.size(); ++i) {
    weights[i] = fates[i].must_stay || probabilities[i] > 0 ? fates[i].weight : 0;
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t i = 0; i < fates.size(); ++i) {
    const double due = weights[i] / total;
    const bool is_right = fates[i].may_stay ? std::abs(probabilities[i] - due) <=
                                                  std::max(due * relative_error, absolute_error)
                                            : probabilities[i] == 0;
    if (!is_right) {
      return static_cast<std::int64_t>(i);
    }
  }
  return -1;
}

} // namespace naive
