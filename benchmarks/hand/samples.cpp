// Samples as the standard library draws them.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include <strew/core/bfloat16.hpp>

#include "loops.hpp"

namespace hand {
namespace {

/// A tensor of rank 2 or less, or a dense one.
template <class T>
struct matrix {
  explicit matrix(const tensor& given)
      : data(static_cast<T*>(const_cast<void*>(given.data))), rows(given.shape[0]),
        columns(given.shape.size() == 2 ? given.shape[1] : 1),
        strides{given.strides[0], given.shape.size() == 2 ? given.strides[1] : 0} {}

  void transpose() {
    std::swap(rows, columns);
    std::swap(strides.row, strides.column);
  }

  T& operator()(size r, size c) const { return data[r * strides.row + c * strides.column]; }

  T* data;
  size rows;
  size columns;
  steps strides;
};

template <class T, class Parameter = float>
std::function<void()> filler(const tensor& x, auto draw, const auto&... parameters) {
  return [draw, engine = std::mt19937_64(1), to = matrix<T>(x),
          ... from = matrix<Parameter>(parameters)]() mutable {
    if (to.rows > 1 && (to.columns == 1 || to.strides.row < to.strides.column)) {
      (to.transpose(), ..., from.transpose());
    }
    for (size r = 0; r < to.rows; ++r) {
      for (size c = 0; c < to.columns; ++c) {
        to(r, c) = static_cast<T>(draw(engine, from(r, c)...));
      }
    }
  };
}

std::function<void()> any_filler(const tensor& x, auto draw) {
  if (x.dtype == "uint8") {
    return filler<std::uint8_t>(x, draw);
  }
  if (x.dtype == "bfloat16") {
    return filler<strew::bfloat16>(x, draw);
  }
  return x.dtype == "float64" ? filler<double>(x, draw) : filler<float>(x, draw);
}

/// Sets a distribution up once, unless its parameters differ between elements.
template <class Distribution>
std::function<void()> filler_from(const tensor& x, auto make, const auto&... parameters) {
  using T = typename Distribution::result_type;
  if (((parameters.strides[0] == 0) && ...)) {
    return filler<T>(x, make(matrix<double>(parameters)(0, 0)...));
  }
  return filler<T, double>(
      x, [make](auto& engine, auto... given) { return make(given...)(engine); }, parameters...);
}

std::function<void()> with_parameters(const std::string& op, const tensor& x,
                                      const std::vector<tensor>& given) {
  if (op == "poisson_") {
    using law = std::poisson_distribution<std::int64_t>;
    return filler_from<law>(x, [](double rate) { return law(rate); }, given[0]);
  }
  if (op == "binomial_") {
    using law = std::binomial_distribution<std::int64_t>;
    return filler_from<law>(
        x, [](double count, double p) { return law(static_cast<std::int64_t>(count), p); },
        given[0], given[1]);
  }
  if (op == "gamma_") {
    using law = std::gamma_distribution<float>;
    return filler_from<law>(
        x, [](double shape) { return law(static_cast<float>(shape)); }, given[0]);
  }
  if (op == "bernoulli_") {
    return filler<float>(
        x, [](auto& engine, float p) { return std::bernoulli_distribution(p)(engine); }, given[0]);
  }
  if (op == "dropout") {
    return filler<float>(
        x,
        [drops = std::bernoulli_distribution(0.1)](auto& engine, float kept) mutable {
          return drops(engine) ? 0 : kept * (1 / 0.9F);
        },
        given[0]);
  }
  return filler<float>(
      x,
      [z = std::normal_distribution<float>()](auto& engine, float mean, float deviation) mutable {
        return std::exp(mean + deviation * z(engine));
      },
      given[0], given[1]);
}

} // namespace

std::function<void()> sampler(const std::string& op, const tensor& x,
                              const std::vector<tensor>& parameters) {
  if (!parameters.empty()) {
    return with_parameters(op, x, parameters);
  }
  if (op == "bernoulli_") {
    return any_filler(x, std::bernoulli_distribution(0.3));
  }
  if (op == "log_normal_") {
    return x.dtype == "float64" ? filler<double>(x, std::lognormal_distribution(-1.2, 1.2))
                                : any_filler(x, std::lognormal_distribution(-1.2F, 1.2F));
  }
  if (op == "normal_") {
    return filler<float>(x, std::normal_distribution<float>());
  }
  if (op == "uniform_") {
    return filler<float>(x, std::uniform_real_distribution<float>());
  }
  if (op == "exponential_") {
    return filler<float>(x, std::exponential_distribution<float>());
  }
  if (op == "randint_") {
    return filler<std::int64_t>(x, std::uniform_int_distribution<std::int64_t>(0, 50256));
  }
  if (op == "truncated_normal_") {
    return filler<float>(x, [normal = std::normal_distribution<float>()](auto& engine) mutable {
      for (;;) {
        if (const float z = normal(engine); std::abs(z) <= 2) {
          return z;
        }
      }
    });
  }
  if (op == "randperm_") {
    return [to = matrix<std::int64_t>(x), engine = std::mt19937_64(1)]() mutable {
      std::iota(to.data, to.data + to.rows, 0);
      std::shuffle(to.data, to.data + to.rows, engine);
    };
  }
  return filler<std::int64_t>(x, [](auto& engine) { return engine(); });
}

void search_sums(std::int64_t* __restrict out, size count, const float* __restrict weights,
                 double* __restrict sums, size length) {
  static std::mt19937_64 engine(1);
  double total = 0;
  for (size i = 0; i < length; ++i) {
    sums[i] = total += weights[i];
  }
  for (size k = 0; k < count; ++k) {
    const double wanted = static_cast<double>(engine() >> 11) * 0x1p-53 * total;
    size first = 0;
    for (size left = length; left > 1; left -= left / 2) {
      first += sums[first + left / 2 - 1] <= wanted ? left / 2 : 0;
    }
    out[k] = first;
  }
}

} // namespace hand
