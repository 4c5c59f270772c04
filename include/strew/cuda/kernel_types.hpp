#pragma once

// The GPU's kernels as the engine sees them. Each is the host function that starts the threads.

#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct gpu_kernels;
struct used_places;
struct mask_words;
struct indexed_launch;
struct draw_target;
struct stream_start;
struct forest;

using device_tensor = typed_operand<gpu_kernels>;
using device_draws = draw_spec<gpu_kernels>;
using device_parameter = parameter<gpu_kernels>;

struct indexed_way {
  /// Gets the scratch memory, and tells duplicates apart if they matter.
  bool (*prepare)(const char* op, indexed_launch&);
  void (*start)(const indexed_launch&, const device_tensor& out);
};

template <class Way>
inline constexpr indexed_way way_of{Way::prepare, Way::start};

struct gpu_kernels {
  static constexpr bool is_host = false;

  using copy = void (*)(const device_tensor& dst, const device_tensor& src);
  using fit = bool (*)(const char* op, const device_tensor& value, const used_places&);

  using blend = void (*)(const blend_job<gpu_kernels>&, const device_tensor& out);
  using masked = void (*)(const masked_job<gpu_kernels>&, const device_tensor& out, mask_words);
  /// One serves all types.
  using nonzero = std::nullptr_t;

  /// Kernels read an index of any size, and need only know this.
  struct index {
    bool is_signed;
  };

  using indexed = const indexed_way*;
  using tally = indexed;
  using sum = void (*)(const sum_job<gpu_kernels>&, const device_tensor& out);

  /// One serves all types.
  using selection = std::nullptr_t;

  using range = bool (*)(const char* op, const parameter_rule&, const device_parameter&);
  using joint = bool (*)(const char* op, const device_draws&, const layout& shape);
  using sampler = void (*)(const device_draws&, const device_tensor& out, const draw_target&);

  struct categories {
    bool (*build)(const char* op, const forest&, isize rows, isize needed);
    void (*draw)(const forest&, const stream_start&, const device_tensor& out, isize count);
  };

  /// It has none.
  using permutation = std::nullptr_t;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
