#pragma once

// argtopk is a tournament. Each node of a level holds the first of several children on the level
// below, and level 0 is the line itself. The first k elements lie under the first k nodes of every
// level. So from the top down, only the children of those are ranked.
//
// Node g has the children g, g + the count of its level, and so on, so that neighbouring threads
// read neighbours.

#include "strew/cuda/loops/line_loop.hpp"
#include "strew/engine/top_k.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// An element of a line. No two are equal.
struct alignas(16) contestant {
  STREW_ANYWHERE bool beats(const contestant& other) const {
    return order < other.order || (order == other.order && index < other.index);
  }

  std::uint64_t order; // with as many bits as an element
  isize index;
};

struct tournament {
  tournament(const top_k_task& task, const line_batch& batch)
      : x(batch.x), out(batch.out), rule(task.rule), k(task.k),
        nodes(reinterpret_cast<contestant*>(batch.scratch)) {
    // More children mean fewer levels, but more to rank on each.
    while (fan_bits < 5 && k <= std::min<isize>(512, x.length / 8) >> (fan_bits + 1)) {
      ++fan_bits;
    }
    for (counts[0] = x.length; (counts[top] - 1) >> fan_bits >= k; ++top) {
      counts[top + 1] = ((counts[top] - 1) >> fan_bits) + 1;
      by_count[top + 1] = divider(counts[top + 1]);
      starts[top + 1] = per_line;
      per_line += counts[top + 1];
    }
  }

  /// How many of a line's nodes on this level are ranked.
  STREW_ANYWHERE isize candidates_on(int level) const {
    return level == top ? counts[top] : k << fan_bits;
  }

  STREW_ANYWHERE void settle(int level, isize line, isize node) const {
    const std::byte* below = start_of(level - 1, line);
    contestant best = at(level - 1, below, node);
    STREW_KEEP_LOOP
    for (isize child = node + counts[level]; child < counts[level - 1]; child += counts[level]) {
      const contestant next = at(level - 1, below, child);
      best = next.beats(best) ? next : best;
    }
    nodes[line * per_line + starts[level] + node] = best;
  }

  /// `chosen` has the indices of the first k on the level above. Past the last, it gives a loser.
  STREW_ANYWHERE contestant candidate(int level, isize line, isize number,
                                      const isize* chosen) const {
    isize node = number < candidates_on(level) ? number : isize_max;
    if (level < top && node != isize_max) {
      auto parent = static_cast<std::uint64_t>(chosen[number >> fan_bits]);
      STREW_KEEP_LOOP
      for (int above = 1; above <= level + 1; ++above) {
        parent = by_count[above].take_remainder(parent);
      }
      node = static_cast<isize>(parent) + (number & ((1 << fan_bits) - 1)) * counts[level + 1];
    }
    return at(level, start_of(level, line), node);
  }

  /// Takes a candidate's rank: the first k are the next round's parents, or else the answer.
  STREW_ANYWHERE void place(int level, isize line, isize rank, isize index, isize* chosen) const {
    if (rank < k && level > 0) {
      chosen[rank] = index;
    } else if (rank < k) {
      store_index(out.line(line) + rank * out.step, index, out.item_size);
    }
  }

  line_side x;
  line_side out;
  ranking rule;
  isize k;
  int fan_bits = 2;
  int top = 0;
  // For each level of one line:
  isize counts[32] = {};
  isize starts[32] = {};
  divider by_count[32];
  isize per_line = 0;
  contestant* nodes;

private:
  STREW_ANYWHERE const std::byte* start_of(int level, isize line) const {
    return level == 0
               ? x.line(line)
               : reinterpret_cast<const std::byte*>(nodes + (line * per_line + starts[level]));
  }

  /// One that is missing loses to all.
  STREW_ANYWHERE contestant at(int level, const std::byte* start, isize node) const {
    const int spare = 64 - 8 * x.item_size;
    if (node >= counts[level]) {
      return {UINT64_MAX >> spare, x.length};
    }
    if (level > 0) {
      return reinterpret_cast<const contestant*>(start)[node];
    }
    const auto bits =
        static_cast<std::int64_t>(load_word(start + node * x.step, x.item_size) << spare);
    std::int64_t key = rule.kind == ranked_as::real ? key_of<ranked_as::real>(bits)
                                                    : key_of<ranked_as::integer>(bits);
    key = rule.kind == ranked_as::truth ? key_of<ranked_as::truth>(bits) : key;
    return {(std::uint64_t{INT64_MAX} - static_cast<std::uint64_t>(key)) >> spare, node};
  }

  template <ranked_as Kind>
  STREW_ANYWHERE std::int64_t key_of(std::int64_t bits) const {
    return one_lane::rank_key<std::int64_t, Kind>(bits, rule.infinity, rule.flip);
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
