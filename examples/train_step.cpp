// One step of gradient descent through the merge of image features into text embeddings.

#include <strew/strew.hpp>

#include "check.hpp"

int main() {
  xt::xarray<float> embeds{{1, 2}, {9, 9}, {9, 9}, {3, 4}}; // rows 1 and 2 are placeholders
  xt::xarray<float> features{{5, 6}, {7, 8}};
  const xt::xarray<bool> is_placeholder{false, true, true, false};
  const auto is_image = strew::unsqueeze(is_placeholder, -1);
  const xt::xarray<float> target{{3, 0}, {1, 2}, {3, 0}, {1, 2}};

  // The loss is half the squared error, so its gradient is the error itself.
  const auto error = [&]() -> xt::xarray<float> {
    return strew::masked_scatter(embeds, is_image, features) - target;
  };
  const xt::xarray<float> grad = error();
  const auto grads = strew::masked_scatter_grad(grad, embeds.shape(), is_image, features.shape());

  check(grads.x == xt::xarray<float>{{-2, 2}, {0, 0}, {0, 0}, {2, 2}},
        "no gradient reaches the placeholders");
  check(grads.value == xt::xarray<float>{{4, 4}, {4, 8}}, "the features get their rows' gradient");

  const float learning_rate = 0.5F;
  embeds -= learning_rate * grads.x;
  features -= learning_rate * grads.value;
  check(error() == grad / 2.0F, "the step halves every error");
}
