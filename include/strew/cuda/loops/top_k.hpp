#pragma once

// The kernels of argtopk. A wide level of the tournament has a launch, with a thread for each node.
// One block then takes a line, or several short ones, through all the rest. If a level has too many
// candidates for that, they are sorted in device memory.

#include "strew/cuda/loops/tournament.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct winners_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    auto line = static_cast<std::uint64_t>(thread);
    const auto node = static_cast<isize>(rounds.by_count[level].take_remainder(line));
    rounds.settle(level, static_cast<isize>(line), node);
  }

  tournament rounds;
  int level;
};

struct final_rounds_kernel {
  static constexpr int threads = 256;
  static constexpr int capacity = 2048;

  struct shared {
    contestant all[capacity];
    isize chosen[capacity / 4];
  };

  template <class Block>
  STREW_ANYWHERE void operator()(isize number, const Block& block, shared& memory) const {
    const isize first = number * per_block;
    const auto count = static_cast<int>(lines - first < per_block ? lines - first : per_block);
    STREW_KEEP_LOOP
    for (int level = settled + 1; level <= rounds.top; ++level) {
      block.phase(count * static_cast<int>(rounds.counts[level]), [&](int i) {
        auto line = static_cast<std::uint32_t>(i);
        const std::uint32_t node = rounds.by_count[level].take_remainder(line);
        rounds.settle(level, first + line, node);
      });
    }
    STREW_KEEP_LOOP
    for (int level = rounds.top; level >= 0; --level) {
      const int bits = level == rounds.top ? top_bits : slot_bits;
      const int last = (1 << bits) - 1;
      const auto chosen = [&](int i) {
        return memory.chosen + (rounds.top > 0 ? (i >> bits) * rounds.k : 0);
      };
      block.phase(count << bits, [&](int i) {
        memory.all[i] = rounds.candidate(level, first + (i >> bits), i & last, chosen(i));
      });
      sort(block, memory.all, count << bits, last);
      block.phase(count << bits, [&](int i) {
        rounds.place(level, first + (i >> bits), i & last, memory.all[i].index, chosen(i));
      });
    }
  }

  /// Batcher's bitonic sort, of each run of `last` + 1 slots.
  template <class Block>
  STREW_ANYWHERE static void sort(const Block& block, contestant* all, int slots, int last) {
    STREW_KEEP_LOOP
    for (int half = 1; half <= last; half *= 2) {
      STREW_KEEP_LOOP
      for (int gap = half; gap > 0; gap >>= 1) {
        block.phase(slots >> 1, [&](int pair) {
          const int low = 2 * pair - (pair & (gap - 1));
          const contestant one = all[low];
          const contestant other = all[low + gap];
          if (other.beats(one) == ((low & 2 * half & last) == 0)) {
            all[low] = other;
            all[low + gap] = one;
          }
        });
      }
    }
  }

  tournament rounds;
  isize lines;
  int per_block;
  int settled; // the last level that an earlier launch has made
  // A line has a power of two of slots: on the top level, and on the others.
  int top_bits;
  int slot_bits;
};

/// Many candidates go through stable sorts, by one of these after the other.
enum class sort_stage { index, order, line, done };

/// Readies the keys for a stage, or takes the result after the last.
struct sorting_kernel {
  STREW_ANYWHERE void operator()(isize slot) const {
    const auto candidate = stage == sort_stage::index ? slot : static_cast<isize>(sorted[slot]);
    auto quotient = static_cast<std::uint64_t>(candidate);
    const auto number = static_cast<isize>(by_candidates.take_remainder(quotient));
    const auto line = static_cast<isize>(quotient);
    switch (stage) {
    case sort_stage::index:
      all[slot] = rounds.candidate(level, line, number, chosen + line * rounds.k);
      sorted[slot] = static_cast<std::uint64_t>(slot);
      keys[slot] = static_cast<std::uint64_t>(all[slot].index);
      return;
    case sort_stage::order: keys[slot] = all[candidate].order; return;
    case sort_stage::line: keys[slot] = quotient; return;
    case sort_stage::done:
      rounds.place(level, line, slot - line * rounds.candidates_on(level), all[candidate].index,
                   chosen + line * rounds.k);
    }
  }

  tournament rounds;
  int level;
  divider by_candidates;
  sort_stage stage;
  contestant* all;
  isize* chosen;
  std::uint64_t* keys;
  std::uint64_t* sorted;
};

inline bool fits_a_block(const tournament& rounds) {
  return rounds.candidates_on(0) <= final_rounds_kernel::capacity;
}

/// After the nodes, a sort has a contestant and four numbers for each candidate, and the chosen
/// ones.
inline isize needs_of_top_k(const top_k_task& task, const line_batch& batch) {
  const tournament rounds(task, batch);
  return 16 * rounds.per_line +
         (fits_a_block(rounds) ? 0 : 48 * rounds.candidates_on(0) + 8 * task.k);
}

template <class Kernel, class Number = std::uint64_t>
void sort_level(const tournament& rounds, isize lines, int level) {
  const isize count = lines * rounds.candidates_on(level);
  const isize room = lines * rounds.candidates_on(0);
  contestant* all = rounds.nodes + lines * rounds.per_line;
  auto* memory = reinterpret_cast<Number*>(all + room);
  // A line that is ranked whole is in the order of its indices already.
  const int bits[] = {rounds.top == 0 ? 0 : bits_for(rounds.x.length), 8 * rounds.x.item_size,
                      bits_for(lines - 1), 0};
  auto* keys = memory;
  auto* sorted = keys + count;
  for (int stage = 0; stage < 4; ++stage) {
    auto* spare = keys == memory ? memory + 2 * count : memory;
    if (!launch(count, Kernel{rounds, level, divider(rounds.candidates_on(level)),
                              static_cast<sort_stage>(stage), all,
                              reinterpret_cast<isize*>(memory + 4 * room), keys, sorted}) ||
        (bits[stage] != 0 && !runtime::sort_pairs("argtopk", queue().stream, keys, sorted, spare,
                                                  count, bits[stage]))) {
      return;
    }
  }
}

/// A template, so that only a file that calls the op compiles its kernels.
template <class Winners, class Final = final_rounds_kernel, class Sorting = sorting_kernel>
void start_top_k(const top_k_task& task, const line_batch& batch) {
  const tournament rounds(task, batch);
  const int slot_bits = bits_for(rounds.candidates_on(0) - 1);
  const int per_block = fits_a_block(rounds) ? std::max(2 * Final::threads >> slot_bits, 1) : 0;
  int settled = 0;
  while (settled < rounds.top &&
         (per_block == 0 || rounds.counts[settled] > 32 * Final::threads / per_block)) {
    ++settled;
    launch(batch.count * rounds.counts[settled], Winners{rounds, settled});
  }
  if (per_block > 0) {
    launch_blocks((batch.count - 1) / per_block + 1,
                  Final{rounds, batch.count, per_block, settled,
                        bits_for(rounds.counts[rounds.top] - 1), slot_bits});
  }
  for (int level = rounds.top; per_block == 0 && level >= 0; --level) {
    sort_level<Sorting>(rounds, batch.count, level);
  }
}

template <std::size_t Size, ranked_as Kind, class Winners = winners_kernel>
line_kernels<top_k_task> choose_kernel(reading<void> /*from*/, ranks<Size, Kind> /*key*/) {
  return {needs_of_top_k, start_top_k<Winners>};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
