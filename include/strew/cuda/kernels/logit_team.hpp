#pragma once

// The threads of a block on one row of logits. Each function is a few phases, which all of them
// call with the same arguments.

#include "strew/cuda/kernels/piece.hpp"
#include "strew/random/token_law.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Partial results go through 32 groups of threads.
template <int Threads>
struct team_memory {
  static constexpr int groups = 32;
  static constexpr int bin_bits = Threads >= 512 ? 11 : 8;

  std::uint64_t partial[Threads];
  std::uint64_t bins[1 << bin_bits];
  std::uint64_t in_group[groups];
  std::uint64_t in_part[groups]; // of the whole row
  std::uint64_t found[2];
};

template <class Logit, int Threads, class Block>
class logit_team {
public:
  using Real = real_of<Logit>;
  using key = key_of<Real>;

  STREW_ANYWHERE logit_team(const Block& block, team_memory<Threads>& memory,
                            const std::byte* first, isize step, isize length)
      : block_(block), memory_(memory), first_(first), step_(step),
        length_(static_cast<int>(length)) {}

  STREW_INLINE STREW_ANYWHERE Real at(int i) const {
    return rounded_to<Real>(
        value_of<Logit>(*reinterpret_cast<const chunk<sizeof(Logit)>*>(first_ + i * step_)));
  }

  /// Calls `visit(index, logit)` for one thread's share. It loads four at a time, so that they
  /// overlap.
  template <class Visit>
  STREW_INLINE STREW_ANYWHERE void for_each(int i, int end, int stride, const Visit& visit) const {
    STREW_KEEP_LOOP
    for (; i + 3 * stride < end; i += 4 * stride) {
      const Real logits[] = {at(i), at(i + stride), at(i + 2 * stride), at(i + 3 * stride)};
      STREW_OVER_REGISTERS
      for (int k = 0; k < 4; ++k) {
        visit(i + k * stride, logits[k]);
      }
    }
    STREW_KEEP_LOOP
    for (; i < end; i += stride) {
      visit(i, at(i));
    }
  }

  STREW_ANYWHERE void find_greatest(isize* greatest) const {
    const auto greatest_of = [](const std::uint64_t* keys, int count) {
      isize best = -infinite_key<Real>;
      STREW_KEEP_LOOP
      for (int i = 0; i < count; ++i) {
        best = static_cast<isize>(keys[i]) > best ? static_cast<isize>(keys[i]) : best;
      }
      return best;
    };
    block_.phase(Threads, [&](int thread) {
      key best = -infinite_key<Real>;
      for_each(thread, length_, Threads, [&](int /*i*/, Real logit) {
        best = logit_key(logit) > best ? logit_key(logit) : best;
      });
      memory_.partial[thread] = static_cast<std::uint64_t>(isize{best});
    });
    block_.phase(groups, [&](int group) {
      memory_.in_group[group] =
          static_cast<std::uint64_t>(greatest_of(memory_.partial + group * members, members));
    });
    block_.phase(1, [&](int /*thread*/) { *greatest = greatest_of(memory_.in_group, groups); });
  }

  /// The greatest logit from `least` up that `count` logits reach; or for 0, the cut of `top_p`.
  /// Each round sorts the keys that are left into bins, and keeps one bin.
  STREW_ANYWHERE Real select(const token_law<Real>& law, Real least, std::uint64_t count) const {
    using word = bits_of<Real>;
    constexpr int bins = 1 << team_memory<Threads>::bin_bits;
    auto most = static_cast<word>(logit_key(law.greatest));
    word width = most - static_cast<word>(logit_key(least));
    std::uint64_t need = count;
    STREW_KEEP_LOOP
    while (width != 0) {
      int shift = 0;
      STREW_KEEP_LOOP
      while (width >> shift >= bins) {
        ++shift;
      }
      block_.phase(bins, [&](int number) { memory_.bins[number] = 0; });
      block_.phase(Threads, [&](int thread) {
        // Equal logits would otherwise queue up at one bin.
        word last = 0;
        std::uint64_t held = 0;
        for_each(thread, length_, Threads, [&](int /*i*/, Real logit) {
          if (const word depth = most - static_cast<word>(logit_key(logit)); depth <= width) {
            if (depth >> shift != last && held != 0) {
              add_to(memory_.bins + last, held);
              held = 0;
            }
            last = depth >> shift;
            held += count != 0 ? 1 : law.units_of(logit);
          }
        });
        if (held != 0) {
          add_to(memory_.bins + last, held);
        }
      });
      sum_groups(memory_.bins, bins / groups, memory_.in_group);
      block_.phase(1, [&](int /*thread*/) {
        std::uint64_t before =
            (need != 0 ? need : law.limit_of(total_of(memory_.in_group, groups))) - 1;
        const int group = pass_over(memory_.in_group, groups, before);
        const int within = group < groups ? pass_over(memory_.bins + group * (bins / groups),
                                                      bins / groups, before)
                                          : 0;
        const int bin = group * (bins / groups) + within;
        memory_.found[0] = static_cast<std::uint64_t>(bin);
        memory_.found[1] = before + 1;
      });
      const auto bin = static_cast<word>(block_.read(memory_.found[0]));
      need = block_.read(memory_.found[1]);
      if (bin == bins) { // fewer reach it than are needed
        return least;
      }
      most -= bin << shift;
      width -= bin << shift;
      width = width >> shift != 0 ? (word{1} << shift) - 1 : width;
    }
    return logit_with<Real>(static_cast<key>(most));
  }

  /// Returns the units of the logits from `cut` up, and keeps those of each part of the row.
  STREW_ANYWHERE std::uint64_t weigh(const token_law<Real>& law, Real cut) const {
    weigh_parts(law, cut, 0, length_, memory_.in_part);
    block_.phase(1, [&](int /*thread*/) { memory_.found[0] = total_of(memory_.in_part, groups); });
    return block_.read(memory_.found[0]);
  }

  /// After `weigh`: the first token with which the units so far exceed `target`.
  STREW_ANYWHERE int locate(const token_law<Real>& law, Real cut, std::uint64_t target) const {
    int begin = 0;
    int end = length_;
    STREW_KEEP_LOOP
    for (std::uint64_t* parts = memory_.in_part; end - begin > 1; parts = memory_.in_group) {
      if (parts == memory_.in_group) {
        weigh_parts(law, cut, begin, end, parts);
      }
      block_.phase(1, [&](int /*thread*/) {
        std::uint64_t rest = target;
        memory_.found[0] = static_cast<std::uint64_t>(pass_over(parts, groups, rest));
        memory_.found[1] = rest;
      });
      const int size = (end - begin - 1) / groups + 1;
      begin += size * static_cast<int>(block_.read(memory_.found[0]));
      end = begin + size < end ? begin + size : end;
      target = block_.read(memory_.found[1]);
    }
    return begin;
  }

private:
  static constexpr int groups = team_memory<Threads>::groups;
  static constexpr int members = Threads / groups;

  STREW_ANYWHERE static std::uint64_t total_of(const std::uint64_t* amounts, int count) {
    std::uint64_t total = 0;
    STREW_KEEP_LOOP
    for (int i = 0; i < count; ++i) {
      total += amounts[i];
    }
    return total;
  }

  /// Takes amounts off `target` for as long as it reaches them, and returns how many.
  STREW_ANYWHERE static int pass_over(const std::uint64_t* amounts, int count,
                                      std::uint64_t& target) {
    int i = 0;
    STREW_KEEP_LOOP
    for (; i < count && target >= amounts[i]; ++i) {
      target -= amounts[i];
    }
    return i;
  }

  STREW_ANYWHERE void sum_groups(const std::uint64_t* amounts, int each,
                                 std::uint64_t* sums) const {
    block_.phase(groups, [&](int group) { sums[group] = total_of(amounts + group * each, each); });
  }

  /// Each group of threads takes one part of a range.
  STREW_ANYWHERE void weigh_parts(const token_law<Real>& law, Real cut, int begin, int end,
                                  std::uint64_t* sums) const {
    const int size = (end - begin - 1) / groups + 1;
    block_.phase(Threads, [&](int thread) {
      const int first = begin + thread / members * size;
      std::uint64_t units = 0;
      for_each(first + thread % members, first + size < end ? first + size : end, members,
               [&](int /*i*/, Real logit) { units += logit >= cut ? law.units_of(logit) : 0; });
      memory_.partial[thread] = units;
    });
    sum_groups(memory_.partial, members, sums);
  }

  const Block& block_;
  team_memory<Threads>& memory_;
  const std::byte* first_;
  isize step_;
  int length_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
