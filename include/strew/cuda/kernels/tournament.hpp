#pragma once

// argtopk is a tournament. Each node of a level holds the first of several children on the level
// below, and level 0 is the line itself. The first k elements lie under the first k nodes of every
// level. So from the top down, only the children of those are ranked.

#include "strew/core/index_result.hpp"
#include "strew/core/ranking.hpp"
#include "strew/cuda/kernels/source.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// An element of a line. No two are equal.
struct alignas(16) contestant {
  STREW_ANYWHERE bool beats(const contestant& other) const {
    return order < other.order || (order == other.order && index < other.index);
  }

  std::uint64_t order; // with as many bits as an element
  isize index;
};

/// One level of all the lines. Node g of the next has the children g, g + its count, and so on, so
/// that neighbouring threads read neighbours.
struct tournament_level {
  /// Where a line starts.
  STREW_ANYWHERE isize start_of(isize line) const {
    return nodes != nullptr ? line * count : lines.at(line).of[0];
  }

  /// One that is missing loses to all.
  STREW_ANYWHERE contestant at(isize start, isize node) const {
    const int spare = 64 - 8 * item_size;
    if (node >= count) {
      return {UINT64_MAX >> spare, length};
    }
    if (nodes != nullptr) {
      return nodes[start + node];
    }
    const auto bits =
        static_cast<std::int64_t>(load_word(data + (start + node * step), item_size) << spare);
    std::int64_t key = rule.kind == ranked_as::real ? key_of<ranked_as::real>(bits)
                                                    : key_of<ranked_as::integer>(bits);
    key = rule.kind == ranked_as::truth ? key_of<ranked_as::truth>(bits) : key;
    return {(std::uint64_t{INT64_MAX} - static_cast<std::uint64_t>(key)) >> spare, node};
  }

  template <ranked_as Kind>
  STREW_ANYWHERE std::int64_t key_of(std::int64_t bits) const {
    return scalar::rank_key<std::int64_t, Kind>(bits, rule.infinity, rule.flip);
  }

  const contestant* nodes; // null on level 0
  isize count;             // in each line
  const std::byte* data;
  offset_map<1> lines;
  isize step;
  isize length;
  int item_size;
  ranking rule;
};

struct winners_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto line = static_cast<std::uint64_t>(thread);
    const auto node = static_cast<isize>(by_count.take_remainder(line));
    const isize start = below.start_of(static_cast<isize>(line));
    contestant best = below.at(start, node);
    STREW_KEEP_LOOP
    for (isize child = node + count; child < below.count; child += count) {
      const contestant next = below.at(start, child);
      best = next.beats(best) ? next : best;
    }
    winners[thread] = best;
  }

  tournament_level below;
  contestant* winners;
  isize count;
  divider by_count;
};

/// The nodes of one level that are to be ranked, the same number for each line.
struct candidates {
  /// Takes the result of ranking: the first k are the next round's parents, or else the answer.
  STREW_ANYWHERE void place(isize line, isize rank, isize candidate) const {
    if (rank < k && out == nullptr) {
      chosen[line * k + rank] = nodes[candidate];
    } else if (rank < k) {
      store_index(out + (results.at(line).of[0] + rank * out_step), nodes[candidate], out_size);
    }
  }

  contestant* all;
  isize* nodes;
  isize count; // for each line
  divider by_count;
  isize k;
  isize* chosen;
  std::byte* out; // on level 0
  offset_map<1> results;
  isize out_step;
  isize out_size;
};

struct candidates_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto line = static_cast<std::uint64_t>(thread);
    auto node = static_cast<isize>(list.by_count.take_remainder(line));
    if (parents != 0) {
      const isize parent = list.chosen[static_cast<isize>(line) * list.k + (node >> fan_bits)];
      node = parent + (node & ((isize{1} << fan_bits) - 1)) * parents;
    }
    list.all[thread] = level.at(level.start_of(static_cast<isize>(line)), node);
    list.nodes[thread] = node;
  }

  tournament_level level;
  candidates list;
  isize parents; // nodes of the level above, or 0 if there is none
  int fan_bits;
};

/// Ranks a few candidates by counting.
struct counting_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto line = static_cast<std::uint64_t>(thread);
    const contestant* others =
        list.all + (thread - static_cast<isize>(list.by_count.take_remainder(line)));
    const contestant own = list.all[thread];
    int rank = 0;
    for (int other = 0; other < static_cast<int>(list.count); ++other) {
      rank += others[other].beats(own) ? 1 : 0;
    }
    list.place(static_cast<isize>(line), rank, thread);
  }

  candidates list;
};

/// Many candidates go through stable sorts, by one of these after the other.
enum class sort_stage { index, order, line, done };

/// Readies the keys for a stage, or takes the result after the last.
struct sorting_kernel {
  STREW_ANYWHERE void operator()(isize slot) const {
    const auto candidate = stage == sort_stage::index ? slot : static_cast<isize>(sorted[slot]);
    auto line = static_cast<std::uint64_t>(candidate);
    list.by_count.take_remainder(line);
    switch (stage) {
    case sort_stage::index:
      sorted[slot] = static_cast<std::uint64_t>(slot);
      keys[slot] = static_cast<std::uint64_t>(list.all[candidate].index);
      return;
    case sort_stage::order: keys[slot] = list.all[candidate].order; return;
    case sort_stage::line: keys[slot] = line; return;
    case sort_stage::done:
      list.place(static_cast<isize>(line), slot - static_cast<isize>(line) * list.count, candidate);
    }
  }

  candidates list;
  sort_stage stage;
  std::uint64_t* keys;
  std::uint64_t* sorted;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
