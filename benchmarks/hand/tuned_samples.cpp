// Samples as fast as a careful author gets them: a cheap generator in vector lanes, and with
// -ffast-math the C library's vector functions. Their bits differ between machines, and their tails
// end where 24 bits, or 53, do.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "loops.hpp"

namespace hand {
namespace {

constexpr size block = 1024;

template <class T>
using buffer = std::array<T, block>;

/// Blackman and Vigna's xoshiro128++, once for each lane.
class word_source {
public:
  word_source() {
    std::mt19937 seeds(1);
    for (auto& lanes : state_) {
      std::ranges::generate(lanes, [&] { return static_cast<std::uint32_t>(seeds()); });
    }
  }

  const std::uint32_t* next_block() {
    auto [a, b, c, d] = state_;
    for (std::size_t at = 0; at < words_.size(); at += width) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < width; ++i) {
        words_[at + i] = std::rotl(a[i] + d[i], 7) + a[i];
        const std::uint32_t shifted = b[i] << 9;
        c[i] ^= a[i];
        d[i] ^= b[i];
        b[i] ^= c[i];
        a[i] ^= d[i];
        c[i] ^= shifted;
        d[i] = std::rotl(d[i], 11);
      }
    }
    state_ = {a, b, c, d};
    return words_.data();
  }

  /// In (0, 1].
  template <class Real>
  void fill_units(Real* __restrict out) {
    const std::uint32_t* words = next_block();
    for (size i = 0; i < block; ++i) {
      out[i] = static_cast<Real>(static_cast<std::int32_t>(words[i] >> 8) + 1) * Real{0x1p-24};
    }
    if constexpr (sizeof(Real) == 8) {
      words = next_block();
      for (size i = 0; i < block; ++i) {
        out[i] -= static_cast<std::int32_t>(words[i] >> 3) * 0x1p-53;
      }
    }
  }

  template <class Real>
  void fill_normals(Real* __restrict out) {
    fill_units(out);
    for (size i = 0; i < block / 2; ++i) {
      const Real radius = std::sqrt(-2 * std::log(out[i]));
      const Real turn = out[block / 2 + i] - Real{0.5};
      const Real cosine = std::cos(2 * std::numbers::pi_v<Real> * turn);
      out[i] = radius * cosine;
      out[block / 2 + i] = std::copysign(radius * std::sqrt(1 - cosine * cosine), turn);
    }
  }

private:
  static constexpr std::size_t width = 16;

  std::array<std::array<std::uint32_t, width>, 4> state_{};
  buffer<std::uint32_t> words_{};
};

/// `fill(source, out, first)` writes one block.
template <class T>
std::function<void()> by_blocks(const tensor& x, size count, auto fill) {
  return [=, out = static_cast<T*>(const_cast<void*>(x.data)), source = word_source()]() mutable {
    for (size first = 0; first < count; first += block) {
      fill(source, out + first, first);
    }
  };
}

/// `propose(source, values, stands)` makes a block of tries.
std::function<void()> by_rejection(const tensor& x, size count, auto propose) {
  return
      [=, out = static_cast<float*>(const_cast<void*>(x.data)), source = word_source()]() mutable {
        buffer<float> values;
        buffer<std::int32_t> stands;
        for (size done = 0; done < count;) {
          propose(source, values.data(), stands.data());
          const auto tries = static_cast<std::size_t>(std::min(block, count - done));
          for (std::size_t i = 0; i < tries; done += stands[i++]) {
            out[done] = values[i];
          }
        }
      };
}

template <class Real>
void log_normals(word_source& source, Real* __restrict out, size /*first*/) {
  source.fill_normals(out);
  for (size i = 0; i < block; ++i) {
    out[i] = std::exp(static_cast<Real>(1.2) * (out[i] - 1));
  }
}

/// Marsaglia and Tsang's method.
std::function<void()> gammas(const tensor& x, size count, float shape) {
  const float d = shape + (shape < 1 ? 2.0F : -1.0F) / 3;
  return by_rejection(
      x, count,
      [=](word_source& source, float* __restrict values, std::int32_t* __restrict stands) {
        buffer<float> units;
        source.fill_normals(values);
        source.fill_units(units.data());
        for (size i = 0; i < block; ++i) {
          const float z = values[i];
          const float root = std::max(1 + z / std::sqrt(9 * d), 1e-9F);
          const float v = root * root * root;
          stands[i] =
              std::log(units[static_cast<std::size_t>(i)]) < z * z / 2 + d * (1 - v + std::log(v))
                  ? 1
                  : 0;
          values[i] = d * v;
        }
        if (shape < 1) {
          source.fill_units(units.data());
          for (size i = 0; i < block; ++i) {
            values[i] *= std::exp(std::log(units[static_cast<std::size_t>(i)]) / shape);
          }
        }
      });
}

/// Walker's table, built by Vose's method. A draw picks an entry, and then one of its two numbers.
class alias_table {
public:
  void build(std::vector<double>& weights) {
    const double scale =
        static_cast<double>(weights.size()) / std::reduce(weights.begin(), weights.end());
    entries_.resize(weights.size());
    order_.resize(weights.size());
    std::size_t light = 0;
    std::size_t heavy = weights.size();
    for (std::uint32_t k = 0; k < weights.size(); ++k) {
      const bool is_light = (weights[k] *= scale) < 1;
      entries_[k] = {UINT32_MAX, k};
      order_[light] = order_[heavy - 1] = k;
      light += is_light ? 1 : 0;
      heavy -= is_light ? 0 : 1;
    }
    // A heavy entry that has become light is then the last of the light ones.
    for (std::size_t next = 0; next < heavy && heavy < order_.size(); ++next) {
      const std::uint32_t own = order_[next];
      const std::uint32_t other = order_[heavy];
      entries_[own] = {static_cast<std::uint32_t>(std::max(weights[own], 0.0) * UINT32_MAX), other};
      heavy += (weights[other] -= 1 - weights[own]) < 1 ? 1U : 0U;
    }
  }

  void draw(word_source& source, std::int64_t* __restrict out, size count) const {
    const std::uint32_t* words = source.next_block();
    for (size i = 0; i < count; ++i) {
      out[i] = static_cast<std::int64_t>(std::uint64_t{words[i]} * entries_.size() >> 32);
    }
    words = source.next_block();
    for (size i = 0; i < count; ++i) {
      const entry picked = entries_[static_cast<std::size_t>(out[i])];
      out[i] += (picked.other - out[i]) & -std::int64_t{words[i] > picked.threshold};
    }
  }

private:
  struct entry {
    std::uint32_t threshold;
    std::uint32_t other;
  };

  std::vector<entry> entries_;
  std::vector<std::uint32_t> order_;
};

/// `log_weight(k)` is for each count below `end`.
std::function<void()> counts(const tensor& x, size count, double end, auto log_weight) {
  std::vector<double> weights;
  while (static_cast<double>(weights.size()) < end) {
    weights.push_back(std::exp(log_weight(static_cast<double>(weights.size()))));
  }
  alias_table table;
  table.build(weights);
  return by_blocks<std::int64_t>(x, count,
                                 [table](word_source& source, std::int64_t* out, size /*first*/) {
                                   table.draw(source, out, block);
                                 });
}

/// Each parameter is one number, of type double.
std::function<void()> with_numbers(const std::string& op, const tensor& x, size count,
                                   const std::vector<tensor>& given) {
  const double first = *static_cast<const double*>(given[0].data);
  if (op == "gamma_") {
    return gammas(x, count, static_cast<float>(first));
  }
  if (op == "poisson_") {
    return counts(x, count, first + 12 * std::sqrt(first) + 40,
                  [=](double k) { return k * std::log(first) - first - std::lgamma(k + 1); });
  }
  const double p = *static_cast<const double*>(given[1].data);
  return counts(x, count, first + 1, [=](double k) {
    return std::lgamma(first + 1) - std::lgamma(k + 1) - std::lgamma(first - k + 1) +
           k * std::log(p) + (first - k) * std::log1p(-p);
  });
}

/// `chance(i)` is that of element i.
template <class T>
std::function<void()> coins(const tensor& x, size count, auto chance) {
  return by_blocks<T>(x, count, [=](word_source& source, T* __restrict out, size first) {
    const std::uint32_t* words = source.next_block();
    for (size i = 0; i < block; ++i) {
      out[i] = static_cast<std::int32_t>(words[i] >> 8) <
                       static_cast<std::int32_t>(chance(first + i) * 0x1p24F)
                   ? 1
                   : 0;
    }
  });
}

std::function<void()> with_tensor(const std::string& op, const tensor& x, size count,
                                  const float* given) {
  if (op == "bernoulli_") {
    return coins<float>(x, count, [=](size i) { return given[i]; });
  }
  return by_blocks<float>(x, count, [=](word_source& source, float* __restrict out, size first) {
    const std::uint32_t* words = source.next_block();
    for (size i = 0; i < block; ++i) {
      out[i] = given[first + i] * (words[i] < UINT32_MAX / 10 ? 0 : 1 / 0.9F);
    }
  });
}

std::function<void()> of_floats(const std::string& op, const tensor& x, size count) {
  if (op == "bernoulli_") {
    return coins<float>(x, count, [](size /*i*/) { return 0.3F; });
  }
  if (op == "log_normal_") {
    return by_blocks<float>(x, count, log_normals<float>);
  }
  if (op == "truncated_normal_") {
    return by_rejection(
        x, count,
        [](word_source& source, float* __restrict values, std::int32_t* __restrict stands) {
          source.fill_normals(values);
          std::transform(values, values + block, stands,
                         [](float z) { return std::abs(z) <= 2 ? 1 : 0; });
        });
  }
  return by_blocks<float>(x, count,
                          [normal = op == "normal_", exponential = op == "exponential_"](
                              word_source& source, float* out, size /*first*/) {
                            normal ? source.fill_normals(out) : source.fill_units(out);
                            if (exponential) {
                              std::transform(out, out + block, out,
                                             [](float unit) { return -std::log(unit); });
                            }
                          });
}

} // namespace

std::function<void()> tuned_sampler(const std::string& op, const tensor& x,
                                    const std::vector<tensor>& parameters) {
  const size count = std::reduce(x.shape.begin(), x.shape.end(), size{1}, std::multiplies());
  if (count % block != 0 || x.strides.back() != 1 || x.strides[0] * x.shape[0] != count) {
    return {};
  }
  if (op == "gamma_" || op == "poisson_" || op == "binomial_") {
    return parameters[0].strides[0] == 0 ? with_numbers(op, x, count, parameters) : nullptr;
  }
  if (op == "randint_") {
    return by_blocks<std::int64_t>(
        x, count, [](word_source& source, std::int64_t* __restrict out, size /*first*/) {
          const std::uint32_t* words = source.next_block();
          for (size i = 0; i < block; ++i) { // biased by 1 in 10^5, as it rejects none
            out[i] = static_cast<std::int64_t>(std::uint64_t{words[i]} * 50257 >> 32);
          }
        });
  }
  if (op == "log_normal_" && x.dtype == "float64") {
    return by_blocks<double>(x, count, log_normals<double>);
  }
  if (x.dtype != "float32" || parameters.size() > 1) {
    return {};
  }
  return parameters.empty()
             ? of_floats(op, x, count)
             : with_tensor(op, x, count, static_cast<const float*>(parameters[0].data));
}

void draw_by_alias(std::int64_t* out, size count, const float* weights, size length) {
  static word_source source;
  static alias_table table;
  static std::vector<double> shares;
  shares.assign(weights, weights + length);
  table.build(shares);
  for (size first = 0; first < count; first += block) {
    table.draw(source, out + first, std::min(block, count - first));
  }
}

} // namespace hand
