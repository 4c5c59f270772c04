// Loops over rows of logits. With -ffast-math, they take the C library's vector `exp`.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "loops.hpp"

namespace hand {
namespace {

#ifdef __AVX512F__
constexpr size lanes = 16;
#else
constexpr size lanes = 8;
#endif

using floats [[gnu::vector_size(4 * lanes)]] = float;
using words [[gnu::vector_size(4 * lanes)]] = std::uint32_t;

floats load(const float* from) {
  floats loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

} // namespace

void list_candidates(candidate* __restrict out, const float* __restrict logits, size count) {
  for (size i = 0; i < count; ++i) {
    out[i] = {static_cast<std::int32_t>(i), logits[i], 0};
  }
}

float greatest(const float* x, size count) {
  constexpr size chains = 4;
  floats best[chains] = {load(x), load(x), load(x), load(x)};
  size i = 0;
  for (; i + chains * lanes <= count; i += chains * lanes) {
    for (size k = 0; k < chains; ++k) {
      const floats next = load(x + i + k * lanes);
      best[k] = next > best[k] ? next : best[k];
    }
  }
  float result = x[0];
  for (size lane = 0; lane < lanes; ++lane) {
    result = std::max({result, best[0][lane], best[1][lane], best[2][lane], best[3][lane]});
  }
  for (; i < count; ++i) {
    result = std::max(result, x[i]);
  }
  return result;
}

void softmax(float* __restrict out, const float* __restrict x, size rows, size length) {
  for (size row = 0; row < rows; ++row, out += length, x += length) {
    const float most = greatest(x, length);
    float sum = 0;
    for (size i = 0; i < length; ++i) {
      out[i] = std::exp(x[i] - most);
      sum += out[i];
    }
    for (size i = 0; i < length; ++i) {
      out[i] *= 1 / sum;
    }
  }
}

void fill_unless_bit(float* x, const std::uint32_t* allowed, size count, float value) {
  words own_bits;
  for (size lane = 0; lane < lanes; ++lane) {
    own_bits[lane] = 1U << lane;
  }
  for (size word = 0; word < count; ++word) {
    const std::uint32_t bits = allowed[word];
    for (size i = 0; bits != UINT32_MAX && i < 32; i += lanes) {
      const floats made =
          ((bits >> i) & own_bits) != 0 ? load(x + 32 * word + i) : value - floats{};
      std::memcpy(x + 32 * word + i, &made, sizeof made);
    }
  }
}

} // namespace hand
