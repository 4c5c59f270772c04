#pragma once

// Turns the indices of a box into one position for each of its entries, which are the steps of the
// loops along which an index changes. Several indices join into one: in a matrix with rows of 10,
// (2, 3) is position 23. A negative position is skipped.
//
// The members of a box are the destination, the source, and the index or the entries' codes.

#include "strew/cpu/loops/index_list.hpp"
#include "strew/platform/tuning.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class entry_map;

inline bool has_entries(const plan_axis<3>& axis) { return axis.steps[2] != 0; }

struct position_reader {
  using word = std::uint64_t; // as a skipped index may be any number

  /// For each of the two indices that `join` stages, so that an op stays within 64 KiB of stack.
  static constexpr isize part_chunk = index_list::chunk / 2;

  /// `weights` has the bytes that each index moves by. Takes their common factor out.
  void find_unit() {
    const isize* scales = weights;
    unit = scales[count - 1];
    for (int k = 0; k < count - 1; ++k) {
      unit = unit != 0 && scales[k] % unit == 0 ? unit : 1;
    }
    for (int k = 0; k < count; ++k) {
      weights[k] = count == 1 ? 1 : scales[k] / unit;
    }
  }

  /// Whether kernels can take the index as it lies.
  bool is_in_place() const { return map == nullptr && lists[0].are_positions && owners == 1; }

  bool has_skips() const {
    return owners > 1 ||
           std::any_of(lists, lists + count, [](const index_list& list) { return list.has_skips; });
  }

  /// A position p stands for (`lowest()` + p) `unit` bytes, and is below `limit()`.
  isize lowest() const {
    isize sum = 0;
    for (int k = 0; k < count; ++k) {
      sum += std::min<isize>(weights[k], 0) * (lists[k].rule.length - 1);
    }
    return sum;
  }

  isize limit() const {
    isize highest = 0;
    for (int k = 0; k < count; ++k) {
      highest += magnitude(weights[k]) * (lists[k].rule.length - 1);
    }
    return highest + 1;
  }

  /// The most steps that a box of `nest` can have, for its entries to fit a buffer.
  isize box_size(const plan<3>& nest) const {
    const bool stages_parts =
        map != nullptr && !std::all_of(lists, lists + count,
                                       [](const index_list& list) { return list.are_positions; });
    const isize most = stages_parts ? part_chunk : index_list::chunk;
    isize entries = 1;
    isize steps = 1;
    for (int a = 0; !is_in_place() && a < nest.rank; steps *= nest.axes[a++].extent) {
      if (has_entries(nest.axes[a])) {
        if (entries * nest.axes[a].extent > most) {
          return steps * (most / entries);
        }
        entries *= nest.axes[a].extent;
      }
    }
    return isize_max;
  }

  /// Keeps one of `shares` of the positions. They are dealt out in blocks, so that no two threads
  /// write close together, and by a hash, so that indices in a narrow range are shared too.
  void keep_share(isize share, isize shares) {
    const isize block =
        std::min(4 * tile_bytes / std::max<isize>(magnitude(unit), 1), limit() / (8 * shares));
    block_shift = 63 - std::countl_zero(static_cast<word>(block) | 1);
    owners = static_cast<word>(shares);
    owner = static_cast<word>(share);
  }

  /// Returns the positions, which the third member of `box` then addresses.
  STREW_NOINLINE const std::byte* read(plan<3>& box, isize* buffer) const {
    if (is_in_place()) {
      return lists[0].data;
    }
    isize entries = owners > 1 ? 1 : 0; // that a thread may not own
    for (int a = 0; entries != 0 && a < box.rank; ++a) {
      entries *= has_entries(box.axes[a]) ? box.axes[a].extent : 1;
    }
    if (map == nullptr) {
      lists[0].stage(box, 2, buffer);
    } else {
      join(*this, redirect_to_buffer(box, 2, size_of<isize>), buffer);
    }
    for (isize i = 0; i < entries; ++i) {
      const word hash = (static_cast<word>(buffer[i]) >> block_shift) * 0x9E3779B97F4A7C15 >> 32;
      buffer[i] |= -isize{(hash * owners >> 32) != owner};
    }
    return reinterpret_cast<const std::byte*>(buffer);
  }

  int count;
  const index_list* lists;
  /// Null for a single index that is not circular.
  const entry_map* map;
  isize unit;
  isize weights[max_rank];
  /// With a `map`: adds up the indices. `codes` pairs the places in `out` with the entries' codes.
  void (*join)(const position_reader& self, const plan<2>& codes, isize* out) = nullptr;

  // If threads own the positions, those of the others are skipped.
  word owners = 1;
  word owner = 0;
  int block_shift = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
