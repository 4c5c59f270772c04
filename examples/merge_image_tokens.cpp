// A vision-language model's first step: the embeddings of placeholder tokens are replaced by the
// features of image patches, in a buffer that the inference engine owns.

#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"

int main() {
  constexpr int image_id = 99;
  const xt::xarray<int> ids{{5, image_id, image_id, 8}, {image_id, 3, 4, 6}};
  const std::size_t batch = 2;
  const std::size_t tokens = 4;
  const std::size_t hidden = 2;
  const xt::xarray<float> features{{10, 11}, {20, 21}, {30, 31}}; // one row per patch

  std::vector<float> engine_buffer(batch * tokens * hidden, 1.0F);
  auto embeds = strew::borrow(engine_buffer.data(), {batch, tokens, hidden});
  const xt::xarray<bool> is_image = xt::equal(ids, image_id);
  strew::masked_scatter_(embeds, strew::unsqueeze(is_image, -1), features, strew::exact);

  const std::vector<float> merged{1, 1, 10, 11, 20, 21, 1, 1, 30, 31, 1, 1, 1, 1, 1, 1};
  check(engine_buffer == merged, "each placeholder has the next patch, and the text is untouched");

  // With strew::exact, a tokenizer and an image encoder that disagree are caught.
  const xt::xarray<float> one_patch_too_many = xt::zeros<float>({4, 2});
  bool refused = false;
  try {
    strew::masked_scatter_(embeds, strew::unsqueeze(is_image, -1), one_patch_too_many,
                           strew::exact);
  } catch (const std::invalid_argument& error) {
    std::puts(error.what());
    refused = true;
  }
  check(refused && engine_buffer == merged, "a surplus patch is refused before any write");
}
