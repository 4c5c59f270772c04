#pragma once

// nonzero packs its tensor as a mask. The thread of each true element then writes its coordinates.

#include "strew/cuda/loops/packed_mask.hpp"
#include "strew/engine/nonzero.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The loop has the one kernel that serves all types.
auto kernel_in_slot(gpu_kernels, nonzero_slot) -> std::nullptr_t;

inline auto choose_kernel(reading<void> /*from*/, finds_nonzero /*key*/) { return nullptr; }

struct nonzero_kernel {
  STREW_ANYWHERE void operator()(isize element) const {
    if ((mask.bits_from(element) & 1U) == 0) {
      return;
    }
    std::byte* row = out + mask.true_before(element) * row_stride;
    auto rest = static_cast<std::uint64_t>(element);
    STREW_KEEP_LOOP
    for (int a = rank - 1; a >= 0; --a) {
      store_index(row + a * column_stride, static_cast<isize>(extents[a].take_remainder(rest)),
                  item_size);
    }
  }

  mask_words mask;
  std::byte* out;
  isize item_size;
  isize row_stride;
  isize column_stride;
  int rank;
  divider extents[max_rank];
};

template <std::same_as<nonzero_job<gpu_kernels>> Job, class Kernel = nonzero_kernel>
class nonzero_loop : public loop {
public:
  explicit nonzero_loop(Job& work) : work_(work), mask_(work.x, work.x.axes, false) {}

  static bool check_state(const char* op) { return check_may_wait(op); }

  bool check_data(const char* op, device_scratch& scratch) {
    isize selected = 0;
    return mask_.count(op, scratch, selected) && work_.accept_count(op, selected);
  }

  void ask(device_scratch& scratch) {
    if (work_.shape->size() != 0) {
      mask_.ask(scratch);
    }
  }

  bool ready(const char* op) const { return mask_.pack(op); }

  void write(const device_tensor& out) const {
    if (const layout& x = work_.x.axes; out.axes.size() != 0) {
      Kernel kernel{mask_.words(),
                    out.data,
                    out.item_size,
                    broadcast_stride(out.axes, 0, 2) * out.item_size,
                    broadcast_stride(out.axes, 1, 2) * out.item_size,
                    x.rank,
                    {}};
      std::transform(x.shape, x.shape + x.rank, kernel.extents,
                     [](isize extent) { return divider(extent); });
      launch(x.size(), kernel);
    }
  }

private:
  Job& work_;
  counted_mask<Job> mask_;
};

template <std::same_as<nonzero_job<gpu_kernels>> Job>
nonzero_loop<Job> loop_for(Job& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
