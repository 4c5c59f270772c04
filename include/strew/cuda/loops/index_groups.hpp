#pragma once

// Entries that name one position form a group, which one thread applies in list order. So
// duplicates give the CPU's bits, with no atomics. A long list is sorted by position, which puts
// each group side by side. In a short one, each thread searches, which saves the sort's launches.

#include "strew/cuda/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Threads take the slots of a list. Unless it is sorted, slot i is entry i.
struct index_groups {
  STREW_ANYWHERE isize position(isize slot) const {
    return positions != nullptr ? static_cast<isize>(positions[slot]) : list.position(slot);
  }

  STREW_ANYWHERE isize entry(isize slot) const {
    return positions != nullptr ? static_cast<isize>(entries[slot]) : slot;
  }

  /// The next slot of the group in this direction, 1 or -1; or -1 if there is none.
  STREW_ANYWHERE isize neighbour(isize slot, isize place, int direction) const {
    STREW_KEEP_LOOP
    for (slot += direction; slot >= 0 && slot < count; slot += direction) {
      if (position(slot) == place) {
        return slot;
      }
      if (positions != nullptr) {
        break;
      }
    }
    return -1;
  }

  index_reader list;
  /// 0 where duplicates do not matter, so that each entry is a group.
  isize count;
  const std::uint64_t* positions;
  const std::uint64_t* entries;
};

struct list_keys_kernel {
  STREW_ANYWHERE void operator()(isize entry) const {
    positions[entry] = static_cast<std::uint64_t>(list.position(entry));
    entries[entry] = static_cast<std::uint64_t>(entry);
  }

  index_reader list;
  std::uint64_t* positions;
  std::uint64_t* entries;
};

/// Makes `groups` tell duplicates apart, for a write of this many bytes. They then refer to
/// `memory`.
template <class Kernel = list_keys_kernel>
[[nodiscard]] bool find_groups(const char* op, isize count, isize bytes, device_buffer& memory,
                               index_groups& groups) {
  groups.count = count;
  // So many steps of searching take about as long as the sort's launches.
  if (count <= 256 && bytes / piece_bytes <= (isize{1} << 25) / count) {
    return true;
  }
  if (!memory.allocate(op, count, 4 * size_of<std::uint64_t>)) {
    return false;
  }
  auto* unsorted = memory.data<std::uint64_t>();
  std::uint64_t* sorted = unsorted + 2 * count;
  groups.positions = sorted;
  groups.entries = sorted + count;
  const auto bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(groups.list.length) | 1U));
  return launch(count, Kernel{groups.list, unsorted, unsorted + count}) &&
         runtime::sort_pairs(op, queue().stream, unsorted, sorted, unsorted + count, sorted + count,
                             count, bits);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
