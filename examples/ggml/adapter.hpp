#pragma once

// Views of ggml's tensors, in host memory.

#include <cstdint>
#include <optional>

#include <ggml.h>
#include <strew/base.hpp>

/// ggml holds a half in a `uint16_t`, which strew would take for an integer.
struct fp16 {
  ggml_fp16_t bits;
};

template <>
struct strew::element_traits<fp16> {
  static constexpr auto format = strew::float16_format::binary16;
};

template <class T>
inline constexpr ggml_type type_of = GGML_TYPE_COUNT;
template <>
inline constexpr ggml_type type_of<fp16> = GGML_TYPE_F16;
template <>
inline constexpr ggml_type type_of<strew::bfloat16> = GGML_TYPE_BF16;
template <>
inline constexpr ggml_type type_of<float> = GGML_TYPE_F32;
template <>
inline constexpr ggml_type type_of<std::int32_t> = GGML_TYPE_I32;

/// A view of rank 4, or nothing if the tensor holds another type. ggml lists its innermost axis
/// first, so its axis k is strew's axis -1 - k.
template <class T>
std::optional<strew::tensor_view<T>> view(const ggml_tensor* x) {
  if (x->type != type_of<T>) {
    return std::nullopt;
  }
  return strew::borrow_bytes<T>(x->data, {x->ne[3], x->ne[2], x->ne[1], x->ne[0]},
                                {x->nb[3], x->nb[2], x->nb[1], x->nb[0]});
}
