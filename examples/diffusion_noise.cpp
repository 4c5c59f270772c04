// One training batch for a diffusion model: images with dropout, and Gaussian noise whose level is
// drawn for each image from a log-normal distribution.

#include <cmath>

#include <strew/strew.hpp>

#include "check.hpp"

namespace {

constexpr int batch = 512;
constexpr int h = 4;
constexpr int w = 4;

struct training_batch {
  xt::xarray<float> dropped;
  xt::xarray<float> sigma;
  xt::xarray<float> noisy;
};

training_batch make_batch(const xt::xarray<float>& images, strew::generator& gen) {
  auto keep = xt::xarray<bool>::from_shape(images.shape());
  strew::bernoulli_(keep, 0.9, gen);
  const auto dropped = strew::masked_fill(images / 0.9F, !keep, 0);

  const auto sigma = strew::log_normal<float>(-1.2, 1.2, {batch, 1, 1, 1}, gen);
  return {dropped, sigma, strew::normal<float>(dropped, sigma, images.shape(), gen)};
}

} // namespace

int main() {
  const xt::xarray<float> images = xt::ones<float>({batch, 3, h, w});
  strew::generator gen{42};
  strew::generator checkpoint = gen;
  const auto [dropped, sigma, noisy] = make_batch(images, gen);

  // Each limit is about five standard errors wide.
  check(std::abs(xt::mean(dropped)() - 1) < 0.011, "dropout keeps the mean");
  check(std::abs(xt::mean(xt::log(sigma))() + 1.2) < 0.27, "log sigma is centred on -1.2");
  const xt::xarray<float> z = (noisy - dropped) / sigma;
  check(std::abs(xt::mean(z * z)() - 1) < 0.045, "each image has its own level of noise");
  check(make_batch(images, checkpoint).noisy == noisy, "a saved generator replays the batch");

  // An inpainting task: hide every second pixel of every second row.
  const auto image = strew::select(images, 0, 0);
  const auto holed = strew::slice_scatter(image, 0.0F, {1, 2}, {0, 0}, {h, w}, {2, 2});
  const xt::xarray<float> grid{{0, 1, 0, 1}, {1, 1, 1, 1}, {0, 1, 0, 1}, {1, 1, 1, 1}};
  check(xt::all(xt::equal(holed, grid)), "each channel has the same holes");
}
