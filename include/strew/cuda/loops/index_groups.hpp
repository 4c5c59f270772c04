#pragma once

// An entry is a step of the axes of the list, and of those along which an index changes. Entries
// that name one place form a group, which one thread applies in list order. So duplicates give the
// CPU's bits, with no atomics. A long list is sorted by place, to link each entry to the next of
// its group. In a short one, each thread searches, which saves the sort's launches.

#include "strew/cuda/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct index_groups {
  struct entry_place {
    isize position; // negative if it is skipped
    isize key;      // equal within a group
    isize in_value; // bytes
  };

  STREW_ANYWHERE entry_place place_of(isize entry) const {
    const offsets<3> at = entries.at(entry);
    const isize position = list.position(at.of[1]);
    return {position, position < 0 ? places : at.of[0] + position, at.of[2]};
  }

  /// The next entry of the group in this direction, 1 or -1; or -1 if there is none.
  STREW_ANYWHERE isize neighbour(isize entry, isize key, int direction) const {
    if (links != nullptr) {
      return links[2 * entry + (direction > 0 ? 1 : 0)];
    }
    STREW_KEEP_LOOP
    for (entry += direction; entry >= 0 && entry < count; entry += direction) {
      if (place_of(entry).key == key) {
        return entry;
      }
    }
    return -1;
  }

  index_reader list;
  /// From an entry to its key at position 0, its index, and its place in the value.
  offset_map<3> entries;
  isize places; // the number of keys
  /// 0 where duplicates do not matter, so that each entry is a group.
  isize count;
  const isize* links; // the entry before, and the one after
};

struct list_keys_kernel {
  STREW_ANYWHERE void operator()(isize entry) const {
    keys[entry] = static_cast<std::uint64_t>(groups.place_of(entry).key);
    entries[entry] = static_cast<std::uint64_t>(entry);
  }

  index_groups groups;
  std::uint64_t* keys;
  std::uint64_t* entries;
};

struct link_kernel {
  STREW_ANYWHERE void operator()(isize slot) const {
    for (int side = 0; side < 2; ++side) {
      const isize other = slot + 2 * side - 1;
      const bool is_linked = other >= 0 && other < count && keys[other] == keys[slot];
      links[2 * static_cast<isize>(entries[slot]) + side] =
          is_linked ? static_cast<isize>(entries[other]) : -1;
    }
  }

  const std::uint64_t* keys; // sorted
  const std::uint64_t* entries;
  isize count;
  isize* links;
};

/// Makes `groups` tell duplicates apart, for a write of this many bytes. They then refer to
/// `memory`.
template <class ListKeys = list_keys_kernel, class Link = link_kernel>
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
  groups.links = memory.data<isize>(); // in place of the unsorted lists
  const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(groups.places) | 1));
  return launch(count, ListKeys{groups, unsorted, unsorted + count}) &&
         runtime::sort_pairs(op, queue().stream, unsorted, sorted, unsorted + count, sorted + count,
                             count, bits) &&
         launch(count, Link{sorted, sorted + count, count, memory.data<isize>()});
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
