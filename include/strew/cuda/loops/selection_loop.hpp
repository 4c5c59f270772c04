#pragma once

// The loop of argtopk: it builds the levels of a tournament, and then ranks on each from the top
// down.

#include "strew/cuda/kernels/tournament.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <std::same_as<selection_job<gpu_kernels>> Job>
class selection_loop : public loop {
public:
  explicit selection_loop(const Job& work)
      : work_(work), lines_(work.k == 0 ? 0 : work.shape->size() / work.k) {
    // More children mean fewer levels, but more to rank on each.
    while (fan_bits_ < 5 &&
           work.k <= std::min(most_counted, work.length() / 8) >> (fan_bits_ + 1)) {
      ++fan_bits_;
    }
    for (counts_[0] = work.length(); lines_ > 0 && (counts_[top_] - 1) >> fan_bits_ >= work.k;
         ++top_) {
      counts_[top_ + 1] = ((counts_[top_] - 1) >> fan_bits_) + 1;
      starts_[top_ + 2] = starts_[top_ + 1] + counts_[top_ + 1];
    }
    most_ranked_ = top_ == 0 ? work.length() : work.k << fan_bits_;
  }

  bool reserve(const char* op) {
    return levels_.allocate(op, lines_ * starts_[top_ + 1], size_of<contestant>) &&
           ranked_.allocate(op, lines_ * most_ranked_, is_counted(most_ranked_) ? 32 : 64);
  }

  void write(const device_tensor& out) const {
    if (lines_ == 0) {
      return;
    }
    for (int number = 1; number <= top_; ++number) {
      start<winners_kernel>(lines_ * counts_[number], level(number - 1), nodes_of(number),
                            counts_[number], divider(counts_[number]));
    }
    const isize room = lines_ * most_ranked_;
    auto* all = ranked_.data<contestant>();
    auto* numbers = reinterpret_cast<isize*>(all + room);
    for (int number = top_; number >= 0; --number) {
      const isize count = number == top_ ? counts_[number] : most_ranked_;
      const candidates list{all,
                            numbers,
                            count,
                            divider(count),
                            work_.k,
                            numbers + room,
                            number == 0 ? out.data : nullptr,
                            offset_map<1>(work_.lines_of(out)),
                            work_.step_of(out),
                            out.item_size};
      start<candidates_kernel>(lines_ * count, level(number), list,
                               number == top_ ? 0 : counts_[number + 1], fan_bits_);
      if (is_counted(count)) {
        start<counting_kernel>(lines_ * count, list);
      } else {
        sort(list, reinterpret_cast<std::uint64_t*>(numbers + 2 * room));
      }
    }
  }

private:
  static constexpr isize most_counted = 512;

  /// From about 128 on, counting is more work than a sort. It still saves the sort's launches while
  /// the card has threads to spare.
  bool is_counted(isize count) const {
    return count <= 128 || (count <= most_counted && lines_ * count <= isize{1} << 15);
  }

  /// A template, so that only a file that calls the op compiles its kernels.
  template <class Kernel>
  static bool start(isize threads, const auto&... members) {
    return launch(threads, Kernel{members...});
  }

  contestant* nodes_of(int number) const {
    return levels_.data<contestant>() + lines_ * starts_[number];
  }

  tournament_level level(int number) const {
    const device_tensor& x = work_.x;
    return {number == 0 ? nullptr : nodes_of(number),
            counts_[number],
            x.data,
            offset_map<1>(work_.lines_of(x)),
            work_.step_of(x),
            work_.length(),
            static_cast<int>(x.item_size),
            work_.rule};
  }

  /// `memory` has four numbers for each candidate.
  template <class Number>
  void sort(const candidates& list, Number* memory) const {
    const isize count = lines_ * list.count;
    // A line that is ranked whole is in the order of its indices already.
    const int bits[] = {top_ == 0 ? 0 : bits_for(work_.length()),
                        8 * static_cast<int>(work_.x.item_size), bits_for(lines_ - 1), 0};
    Number* keys = memory;
    Number* sorted = keys + count;
    for (int stage = 0; stage < 4; ++stage) {
      Number* spare = keys == memory ? memory + 2 * count : memory;
      if (!start<sorting_kernel>(count, list, static_cast<sort_stage>(stage), keys, sorted) ||
          (bits[stage] != 0 && !runtime::sort_pairs("argtopk", queue().stream, keys, sorted, spare,
                                                    count, bits[stage]))) {
        return;
      }
    }
  }

  const Job& work_;
  isize lines_;
  int fan_bits_ = 2;
  int top_ = 0;
  isize counts_[32] = {}; // of a line's nodes on each level
  isize starts_[33] = {}; // of each level above 0, among those
  isize most_ranked_ = 0;
  device_buffer levels_;
  device_buffer ranked_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
