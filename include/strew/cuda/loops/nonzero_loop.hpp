#pragma once

// nonzero packs its tensor as a mask. The thread of each true element then writes its coordinates.

#include "strew/cuda/loops/packed_mask.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct nonzero_kernel {
  STREW_ANYWHERE void operator()(isize element) const {
    if ((mask.bits_from(element) & 1U) == 0) {
      return;
    }
    isize* row = out + mask.true_before(element) * row_stride;
    auto rest = static_cast<std::uint64_t>(element);
    STREW_KEEP_LOOP
    for (int a = rank - 1; a >= 0; --a) {
      row[a * column_stride] = static_cast<isize>(extents[a].take_remainder(rest));
    }
  }

  mask_words mask;
  isize* out;
  isize row_stride;
  isize column_stride;
  int rank;
  divider extents[max_rank];
};

template <std::same_as<nonzero_job> Job, class Kernel = nonzero_kernel>
class nonzero_loop : public loop {
public:
  explicit nonzero_loop(Job& work) : work_(work) {}

  bool check_data(const char* op) {
    const layout distinct = without_repeats(work_.x.axes);
    const isize repeats = distinct.size() == 0 ? 0 : work_.x.axes.size() / distinct.size();
    packed_mask once;
    packed_mask& counted = repeats == 1 ? mask_ : once;
    isize count = 0;
    return check_may_wait(op) &&
           (repeats == 0 || (counted.pack(op, work_.x, distinct) && counted.read_total(count))) &&
           work_.accept_count(op, count * repeats);
  }

  bool reserve(const char* op) {
    return mask_.is_packed() || work_.shape->size() == 0 || mask_.pack(op, work_.x, work_.x.axes);
  }

  void write(const operand& out) const {
    if (const layout& x = work_.x.axes; out.axes.size() != 0) {
      Kernel kernel{mask_.words(),
                    reinterpret_cast<isize*>(out.data),
                    out.axes.strides[0],
                    out.axes.strides[1],
                    x.rank,
                    {}};
      std::transform(x.shape, x.shape + x.rank, kernel.extents,
                     [](isize extent) { return divider(extent); });
      launch(x.size(), kernel);
    }
  }

private:
  Job& work_;
  packed_mask mask_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
