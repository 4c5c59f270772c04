// Writes float keys into a cache of halves that ggml owns, in a program without exceptions.

#include <cstddef>
#include <cstdio>
#include <string>

#include "../check.hpp"
#include "adapter.hpp"

namespace {

/// Reads by ggml's own rules.
float half_at(const ggml_tensor* x, std::size_t i0, std::size_t i1) {
  return ggml_fp16_to_fp32(static_cast<const ggml_fp16_t*>(x->data)[i1 * x->nb[1] / 2 + i0]);
}

/// Returns the error's message, or "".
std::string store(const ggml_tensor* cache, const ggml_tensor* keys, int position) {
  const strew::error_scope errors;
  const auto to = view<fp16>(cache);
  const auto from = view<float>(keys);
  if (!to || !from) {
    return "the cache must be F16, and the keys F32";
  }
  strew::tensor_scatter_(*to, *from, {position});
  return std::string(errors.message());
}

} // namespace

int main() {
  ggml_context* context =
      ggml_init({.mem_size = 1 << 20, .mem_buffer = nullptr, .no_alloc = false});
  ggml_tensor* cache = ggml_new_tensor_2d(context, GGML_TYPE_F16, 4, 8); // 8 positions of 4
  ggml_tensor* keys = ggml_new_tensor_2d(context, GGML_TYPE_F32, 4, 2);
  ggml_set_zero(cache);
  for (int i = 0; i < 8; ++i) {
    ggml_get_data_f32(keys)[i] = 0.5F * static_cast<float>(i + 1);
  }

  check(store(cache, keys, 5).empty() && half_at(cache, 0, 5) == 0.5F && half_at(cache, 3, 6) == 4,
        "two tokens are converted and stored");
  const std::string error = store(cache, keys, 7);
  std::printf("%s\n", error.c_str());
  check(!error.empty() && half_at(cache, 0, 7) == 0, "a write past the end changes nothing");
  check(!store(keys, keys, 0).empty(), "another element type is refused");

  if (const auto transposed = view<fp16>(ggml_transpose(context, cache))) {
    strew::index_fill_(*transposed, {1}, -2, -3);
  }
  check(half_at(cache, 1, 7) == -3 && half_at(cache, 0, 1) == 0,
        "a transposed view keeps its strides");
  ggml_free(context);
}
