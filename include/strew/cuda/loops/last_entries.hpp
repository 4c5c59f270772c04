#pragma once

// When values are assigned, the last entry that names a place wins. Each entry of a long list
// claims its place with its number, and the greatest stays. Every place has a slot for that; or if
// places far outnumber the entries, a hash table has one for each that is named.

#include "strew/core/scrambling.hpp"
#include "strew/cuda/loops/entries.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

class last_entries {
public:
  /// For this many entries.
  scratch_part ask(device_scratch& scratch, const entry_lists& lists, isize entries) {
    if (lists.length <= entry_lists::most_searched) {
      return {};
    }
    const isize places = lists.count * lists.positions;
    slots_ = hashes(lists, entries) ? 2 * entries : places;
    return scratch.ask(slots_, slot_size(lists, entries));
  }

  /// `nest` pairs the entries' codes with the index. The result refers to `memory`.
  template <class Self = last_entries>
  [[nodiscard]] bool find(const entry_lists& lists, const plan<3>& nest, scratch_part memory) {
    if (memory.is_empty()) {
      return true;
    }
    tags_ = hashes(lists, nest.size) ? memory.data<std::uint64_t>() : nullptr;
    winners_ = {memory.data() + (tags_ != nullptr ? 8 * slots_ : 0),
                number_array::size_for(lists.length) == 8};
    return runtime::clear(queue().stream, memory.data(), slots_ * slot_size(lists, nest.size)) &&
           visit_entries(nest, lists.index, claim<Self>{*this, lists});
  }

  /// `at` is where the entry has its index.
  STREW_ANYWHERE bool have(const entry_lists& lists, isize code, isize at, isize position) const {
    const isize number = lists.number_of(code);
    return winners_.data == nullptr
               ? lists.search(at - number * lists.step, static_cast<int>(number) + 1, position) == 0
               : winners_.get(slot_of<false>(lists, code, position)) == number;
  }

  template <class Self>
  struct claim {
    STREW_ANYWHERE void operator()(const offsets<3>& at, isize position) const {
      if (position >= 0) {
        table.winners_.raise(table.template slot_of<true>(lists, at.of[0], position),
                             lists.number_of(at.of[0]));
      }
    }

    Self table;
    entry_lists lists;
  };

private:
  /// Where that takes less memory.
  static bool hashes(const entry_lists& lists, isize entries) {
    return lists.count * lists.positions / 6 > entries;
  }

  static isize slot_size(const entry_lists& lists, isize entries) {
    return number_array::size_for(lists.length) + (hashes(lists, entries) ? 8 : 0);
  }

  template <bool Inserts>
  STREW_ANYWHERE isize slot_of(const entry_lists& lists, isize code, isize position) const {
    const isize place = lists.list_of(code) * lists.positions + position;
    if (tags_ == nullptr) {
      return place;
    }
    const auto tag = static_cast<std::uint64_t>(place) + 1;
    auto slot =
        static_cast<isize>(uint128{scrambled(tag)} * static_cast<std::uint64_t>(slots_) >> 64);
    STREW_KEEP_LOOP
    for (;; slot = slot + 1 < slots_ ? slot + 1 : 0) {
      std::uint64_t seen = Inserts ? peek(tags_ + slot) : tags_[slot];
      if (Inserts && seen == 0) {
        seen = replace(tags_ + slot, seen, tag);
      }
      if (seen == 0 || seen == tag) {
        return slot;
      }
    }
  }

  number_array winners_ = {};
  std::uint64_t* tags_ = nullptr; // of the hash table: a place + 1, or 0 in a free slot
  isize slots_ = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
