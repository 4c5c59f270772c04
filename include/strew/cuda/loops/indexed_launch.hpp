#pragma once

// What the loop of the indexed ops hands to its kernels.

#include "strew/cuda/loops/index_groups.hpp"
#include "strew/cuda/loops/last_entries.hpp"
#include "strew/engine/indexed.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct indexed_launch;

struct indexed_way {
  void (*ask)(indexed_launch&, device_scratch&);
  /// Fills the scratch memory, as to tell duplicates apart.
  bool (*prepare)(const char* op, indexed_launch&);
  void (*start)(const indexed_launch&, const device_tensor& out);
};

template <class Way>
inline constexpr indexed_way way_of{Way::ask, Way::prepare, Way::start};

auto kernel_in_slot(gpu_kernels, indexed_slot) -> const indexed_way*;
auto kernel_in_slot(gpu_kernels, tally_slot) -> const indexed_way*;

/// Where many atomics would queue for few addresses, warps work on copies of the destination's
/// memory, which are then combined into it.
struct spare_copies {
  std::byte* data;
  isize count; // a power of two, or 0
  isize pitch;
};

struct indexed_launch {
  /// The members of `nest`.
  enum member : int { guide, read, written, index, code, members };

  /// The listed shape, with extents of 1 outside the list, and the value's strides.
  layout value_along_list() const {
    layout axes;
    for (int a = 0; a < work.listed.shape.rank; ++a) {
      axes.push(work.listed.is_list_axis(a) ? work.listed.shape.shape[a] : 1,
                broadcast_stride(work.source.axes, a, work.listed.shape.rank));
    }
    return axes;
  }

  /// Gives the entries their codes, for a kernel that tells duplicates apart.
  void number_entries() {
    const listing& listed = work.listed;
    codes = entries;
    for (int a = listed.list_end - 1; a >= listed.axis; --a) {
      codes.strides[a] = std::exchange(lists.length, lists.length * codes.shape[a]);
    }
    lists.shift = bits_for(lists.length - 1);
    for (int a = codes.rank - 1; a >= 0; --a) {
      if (!listed.is_list_axis(a)) {
        codes.strides[a] = std::exchange(lists.count, lists.count * codes.shape[a]) << lists.shift;
      }
    }
  }

  /// The codes, the index, and the value along the list.
  plan<3> numbered_entries() const {
    return {
        order::logical,
        {{codes, 1}, {index_axes, lists.index.size}, {value_along_list(), work.source.item_size}}};
  }

  /// The loops over the listed shape, for a value with these axes. Threads follow the destination's
  /// memory as if the list were in order.
  plan<members> nest(const device_tensor& out, const layout& value) const {
    const listing& listed = work.listed;
    const layout unindexed = listed.unindexed(work.addressed.axes);
    const layout& to = work.gathers ? out.axes : unindexed;
    // An axis of length 1 has no step, and its list then goes outermost.
    const address_range all(out);
    const isize step = listed.scale(0, work.addressed);
    const isize list_step = step != 0 ? magnitude(step) / out.item_size
                                      : static_cast<isize>((all.last - all.first) | 15) + 1;
    layout in_order = to;
    for (int a = 0; a < to.rank && !work.gathers; ++a) {
      in_order.strides[a] = listed.is_list_axis(a) ? list_step : to.strides[a];
    }
    return {order::memory,
            {{in_order, out.item_size},
             {work.gathers ? unindexed : value, work.source.item_size},
             {to, out.item_size},
             {index_axes, lists.index.size},
             {codes, 1}}};
  }

  const indexed_job<gpu_kernels>& work;
  bool include_self;

  // From the loop:
  layout entries = {}; // numbers them, and broadcasts to the listed shape
  layout index_axes = {};
  entry_lists lists = {{}, 0, 1, 1, 1, 0};
  /// A position moves the addressed side by `origin` + position * `scale` bytes.
  isize origin = 0;
  isize scale = 0;

  // From a way, which sets what it needs:
  layout codes = {};
  last_entries last = {};
  index_groups groups = {};
  spare_copies copies = {};
  scratch_part memory = {};
};

/// What all the kernels have.
template <class Source>
struct indexed_parts {
  indexed_parts(const indexed_launch& launched, std::byte* out)
      : dst(out), src(launched.work.source), lists(launched.lists), origin(launched.origin),
        scale(launched.scale) {}

  STREW_ANYWHERE isize shift(isize position) const { return origin + position * scale; }

  std::byte* dst;
  Source src;
  entry_lists lists;
  isize origin;
  isize scale;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
