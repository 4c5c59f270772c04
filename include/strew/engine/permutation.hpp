#pragma once

// randperm.

#include "strew/engine/draws.hpp"
#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct permutation_slot {};

template <class T>
struct permutes : kernel_key<permutation_slot> {
  static constexpr bool is_replayed = true;
};

inline namespace STREW_BUILD {

template <class K>
struct permutation_job : job<K, 1> {
  static constexpr job_traits traits{};

  const draw_spec<K>& draws;
  kernel_in<K, permutation_slot> kernel;
};

} // namespace STREW_BUILD

/// The element type holds all whole numbers up to `greatest`.
struct draws_permutation {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const draw_spec<K>& draws, std::uint64_t greatest,
                  kernel_in<K, permutation_slot> kernel) {
    const layout& shape = call.x.axes;
    if (shape.rank != 1) {
      return fail(error_kind::invalid_argument, call.op, "x must have rank 1, but its shape is {}",
                  {shape.extents()});
    }
    if (shape.size() > 0 && static_cast<std::uint64_t>(shape.size() - 1) > greatest) {
      return fail(error_kind::invalid_argument, call.op,
                  "the element type holds the numbers up to {}, but x has {} elements",
                  {greatest, shape.size()});
    }
    return drive<Loops>(call, permutation_job<K>{{&shape, false}, draws, kernel});
  }
};

} // namespace strew::inline STREW_RELEASE::detail
