#pragma once

// Entries that name one place form a group, which one thread combines in list order. So duplicates
// give the CPU's bits, with no atomics. A long list is sorted by position, with each entry's place
// in the value. A thread then stands for a slot of the sorted list, and leads the group that starts
// there:
//
//     index    5 2 5 0 2 5
//     sorted   0 2 2 5 5 5
//     leads    1 2 . 3 . .     entries

#include "strew/cuda/loops/entries.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The entries of a group that are still to be taken.
struct group {
  isize position;
  isize left;
  isize slot;       // of the next, in a sorted list
  unsigned members; // a bit for each, in a list that was searched
};

class index_groups {
public:
  /// For this many entries. `terms` has the value along the list.
  scratch_part ask(device_scratch& scratch, const entry_lists& lists, isize entries,
                   const plan<1>& terms) {
    spread_ = term_step_ = terms.axes[0].steps[0];
    if (lists.length <= entry_lists::most_searched && terms.axes[1].extent == 1) {
      return {};
    }
    isize reach = 0;
    for (int a = 0; a < terms.rank; ++a) {
      const isize bytes = (terms.axes[a].extent - 1) * terms.axes[a].steps[0];
      lowest_ += std::min<isize>(bytes, 0);
      reach += magnitude(bytes);
      spread_ |= bytes != 0 ? terms.axes[a].steps[0] : 0;
    }
    position_bits_ = bits_for(lists.positions);
    const isize size =
        number_array::size_for(std::max({(lists.count << position_bits_) - 1, reach, entries}));
    keys_.is_wide = terms_.is_wide = size == 8;
    return scratch.ask(entries, (is_counted(lists) ? 2 : 4) * size);
  }

  /// `nest` has the entries' codes, the index, and the value along the list. The result refers to
  /// `memory`.
  template <class Self = index_groups>
  [[nodiscard]] bool find(const char* op, const entry_lists& lists, const plan<3>& nest,
                          scratch_part memory) {
    if (memory.is_empty()) {
      return true;
    }
    keys_.data = memory.data();
    terms_.data = memory.data() + nest.size * (keys_.is_wide ? 8 : 4);
    const bool counts = is_counted(lists);
    const int bits = bits_for((lists.count << position_bits_) - 1);
    return visit_entries(nest, lists.index, fill<Self>{*this, lists, counts},
                         counts ? 1 : stripe_lanes) &&
           (counts || (keys_.is_wide ? sort<std::uint64_t, Self>(op, nest.size, bits)
                                     : sort<std::uint32_t, Self>(op, nest.size, bits)));
  }

  /// The group that this entry's thread leads. It is empty if there is none. `at` is where the
  /// entry has its index.
  STREW_ANYWHERE group led_by(const entry_lists& lists, isize code, isize at) const {
    const isize number = lists.number_of(code);
    if (!is_sorted()) {
      const isize position = lists.index.position(at);
      const unsigned members = lists.search(at - number * lists.step, 0, position);
      const bool leads = position >= 0 && (members & (0 - members)) == 1U << number;
      return {position, leads ? count_bits(members) : 0, 0, members};
    }
    const isize slot = lists.list_of(code) * lists.length + number;
    const isize key = keys_.get(slot);
    const isize position = key & ((isize{1} << position_bits_) - 1);
    if (position == lists.positions || (number > 0 && keys_.get(slot - 1) == key)) {
      return {};
    }
    return {position, run_length(slot, key, lists.length - number), slot, 0};
  }

  /// The bytes from the first value of the list to that of the group's next entry.
  STREW_ANYWHERE isize take(group& rest) const {
    --rest.left;
    if (is_sorted()) {
      return lowest_ + terms_.get(rest.slot++);
    }
    const unsigned lowest = rest.members & (0 - rest.members);
    rest.members ^= lowest;
    return count_bits(lowest - 1) * term_step_;
  }

  /// The same for several entries of a sorted list, beyond `lowest()`.
  template <int Count>
  STREW_ANYWHERE void take(group& rest, isize (&bytes)[Count]) const {
    const auto load_all = [&](const auto* from) {
      STREW_OVER_REGISTERS
      for (int k = 0; k < Count; ++k) {
        bytes[k] = static_cast<isize>(from[rest.slot + k]);
      }
    };
    terms_.is_wide ? load_all(terms_.as<std::uint64_t>()) : load_all(terms_.as<std::uint32_t>());
    rest.slot += Count;
    rest.left -= Count;
  }

  STREW_ANYWHERE bool is_sorted() const { return keys_.data != nullptr; }
  STREW_ANYWHERE isize lowest() const { return lowest_; }
  /// The bits of all the value's steps along the list.
  STREW_ANYWHERE isize spread() const { return spread_; }

  /// Puts each entry in its own slot, or in the sorted one by counting those that come before it.
  /// Skipped entries come last.
  template <class Self>
  struct fill {
    STREW_ANYWHERE void operator()(const offsets<3>& at, isize position) const {
      const isize list = lists.list_of(at.of[0]);
      const isize number = lists.number_of(at.of[0]);
      const isize own = position < 0 ? lists.positions : position;
      isize before = counts ? 0 : number;
      STREW_KEEP_LOOP
      for (isize entry = 0; counts && entry < lists.length; ++entry) {
        const isize other = lists.index.position(at.of[1] + (entry - number) * lists.step);
        before += (other < 0 ? lists.positions : other) < own + (entry < number ? 1 : 0) ? 1 : 0;
      }
      groups.keys_.set(list * lists.length + before, list << groups.position_bits_ | own);
      groups.terms_.set(list * lists.length + before, at.of[2] - groups.lowest_);
    }

    Self groups;
    entry_lists lists;
    bool counts;
  };

private:
  /// So many steps of counting take about as long as the launches of a sort.
  static bool is_counted(const entry_lists& lists) { return lists.length <= 64; }

  template <class Word, class Self>
  bool sort(const char* op, isize count, int bits) {
    Word* keys = keys_.as<Word>();
    Word* terms = terms_.as<Word>();
    const bool sorted =
        runtime::sort_pairs(op, queue().stream, keys, terms, keys + 2 * count, count, bits);
    keys_.data = reinterpret_cast<std::byte*>(keys);
    terms_.data = reinterpret_cast<std::byte*>(terms);
    return sorted;
  }

  /// How many of `most` slots from `first` on have this key, by steps that double and then halve.
  STREW_ANYWHERE isize run_length(isize first, isize key, isize most) const {
    isize length = 1;
    bool grows = true;
    STREW_KEEP_LOOP
    for (isize step = 1; step > 0; step = grows ? step << 1 : step >> 1) {
      const bool belongs = length + step <= most && keys_.get(first + length + step - 1) == key;
      length += belongs ? step : 0;
      grows = grows && belongs;
    }
    return length;
  }

  number_array keys_ = {}; // the list in the high bits, and the position in the low ones
  number_array terms_ = {};
  int position_bits_ = 0;
  isize lowest_ = 0;
  isize spread_ = 0;
  isize term_step_ = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
