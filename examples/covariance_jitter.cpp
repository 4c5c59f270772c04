// A covariance matrix of perfectly correlated variables is singular, so its Cholesky factorisation
// fails. A little jitter on the diagonal cures that.

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

/// Sylvester's criterion, for a batch of 2 x 2 matrices.
int count_positive_definite(const xt::xarray<double>& batch) {
  int count = 0;
  for (std::size_t b = 0; b < batch.shape(0); ++b) {
    const double determinant = batch(b, 0, 0) * batch(b, 1, 1) - batch(b, 0, 1) * batch(b, 1, 0);
    count += batch(b, 0, 0) > 0 && determinant > 0 ? 1 : 0;
  }
  return count;
}

} // namespace

int main() {
  const xt::xarray<double> covariances{{{1, 1}, {1, 1}}, {{4, -6}, {-6, 9}}, {{2, 1}, {1, 2}}};
  const auto variances = strew::as_xtensor(strew::diagonal(covariances, 0, -2, -1));

  auto out = xt::xarray<double>::from_shape(covariances.shape()); // could be reused at each step
  strew::diagonal_scatter(strew::into(out), covariances, variances + 1e-6, 0, -2, -1);

  check(count_positive_definite(covariances) == 1, "two of the three inputs are singular");
  check(count_positive_definite(out) == 3, "all are positive definite with jitter");
  const xt::xarray<double> jitter{{1e-6, 0}, {0, 1e-6}};
  check(out == covariances + jitter, "only the diagonals changed");
}
