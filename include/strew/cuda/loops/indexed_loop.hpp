#pragma once

// The loop of the indexed ops. Its kernels take one index, which has one step along a list. Any
// others are first joined into such a one, with a position for each entry.

#include "strew/cuda/loops/copy.hpp"
#include "strew/cuda/loops/indexed_reductions.hpp"

#include <numeric>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Adds one index to the joined positions. The members are the entry, the index and a circular
/// window's ramp.
struct join_index {
  STREW_ANYWHERE void operator()(const offsets<3>& at, isize position) const {
    if (circle != 0 && position >= 0) {
      auto rest = static_cast<std::uint64_t>(position);
      position = static_cast<isize>(by_circle.take_remainder(rest)) + at.of[2];
      position -= position < circle ? 0 : circle;
    }
    const isize so_far = start >= 0 ? start : joined[at.of[0]];
    joined[at.of[0]] = so_far < 0 || position < 0 ? -1 : so_far + position * stride;
  }

  isize circle; // its length, or 0
  divider by_circle;
  isize stride;
  isize start; // -1 after the first index
  isize* joined;
};

template <std::derived_from<indexed_job<gpu_kernels>> Job, class Join = join_index>
class indexed_loop : public loop {
public:
  explicit indexed_loop(const Job& work)
      : work_(work), listed_(work.listed), launched_{work, true}, way_(work.kernel) {
    if constexpr (std::same_as<Job, tally_job<gpu_kernels>>) {
      launched_.include_self = work.include_self;
      way_ = work.kernels;
    }
    for (int k = 0; k < listed_.index_count; ++k) {
      lists_[k].open(work.indices[k], listed_.rule(k));
    }
  }

  bool check_data(const char* op, device_scratch& /*scratch*/) const {
    return std::all_of(lists_, lists_ + listed_.index_count,
                       [&](auto& list) { return list.check(op); });
  }

  void ask(device_scratch& scratch) {
    if (!listed_.is_idle()) {
      ask_for_positions(scratch,
                        listed_.joins() ||
                            (!work_.gathers &&
                             along_list(listed_.aligned(lists_[0].axes())).axes[1].extent != 1));
      way_->ask(launched_, scratch);
    }
  }

  bool ready(const char* op) {
    return listed_.is_idle() || (find_positions() && way_->prepare(op, launched_));
  }

  void write(const device_tensor& out) const {
    if (!listed_.is_idle()) {
      way_->start(launched_, out);
    } else if (work_.gathers) {
      clear_elements(out);
    }
  }

  /// If it `joins` them, all the indices become one list.
  void ask_for_positions(device_scratch& scratch, bool joins) {
    find_entries();
    std::for_each(lists_, lists_ + listed_.index_count, [&](auto& list) { list.ask(scratch); });
    if (joins) {
      measure_joined();
      joined_ = scratch.ask(launched_.entries.size(), size_of<isize>);
      launched_.index_axes = launched_.entries;
    } else {
      launched_.lists.positions = listed_.rule(0).length;
      launched_.index_axes = listed_.aligned(lists_[0].axes());
      launched_.scale = listed_.scale(0, work_.addressed);
    }
  }

  bool find_positions() {
    const bool fine = std::all_of(lists_, lists_ + listed_.index_count,
                                  [](auto& list) { return list.upload(); }) &&
                      (joined_.is_empty() || join());
    launched_.lists.index = joined_.is_empty()
                                ? lists_[0].reader()
                                : index_reader(joined_.data(), size_of<isize>, true,
                                               {{negative::skip, index_reach::single}, 0, 1, 1});
    launched_.lists.step =
        along_list(launched_.index_axes).axes[0].steps[0] * launched_.lists.index.size;
    return fine;
  }

  // After that:
  const isize* joined() const { return joined_.data<isize>(); }
  const indexed_launch& launched() const { return launched_; }

private:
  /// A joined position counts, from the lowest place that the indices can reach, the longest steps
  /// that all of theirs are made of.
  void measure_joined() {
    isize unit = 0;
    for (int k = 0; k < listed_.index_count; ++k) {
      unit = std::gcd(unit, listed_.scale(k, work_.addressed));
    }
    launched_.scale = unit = std::max<isize>(unit, 1);
    for (int k = 0; k < listed_.index_count; ++k) {
      const isize reach =
          listed_.scale(k, work_.addressed) * std::max<isize>(listed_.rule(k).length - 1, 0);
      launched_.origin += std::min<isize>(reach, 0);
      launched_.lists.positions += magnitude(reach) / unit;
    }
  }

  bool join() const {
    const layout& entries = launched_.entries;
    const isize unit = launched_.scale;
    bool fine = true;
    const bool is_circular = listed_.mode.reach == index_reach::circular;
    const layout ramp = is_circular ? listed_.ramp() : layout();
    for (int k = 0; fine && k < listed_.index_count; ++k) {
      const index_reader list = lists_[k].reader();
      const isize length = std::max<isize>(listed_.rule(k).length, 1);
      const plan<3> nest(order::logical,
                         {{entries, 1}, {listed_.aligned(lists_[k].axes()), list.size}, {ramp, 1}});
      fine = visit_entries(nest, list,
                           Join{is_circular ? length : 0, divider(length),
                                listed_.scale(k, work_.addressed) / unit,
                                k == 0 ? -launched_.origin / unit : -1, joined_.data<isize>()});
    }
    return fine;
  }

  plan<1> along_list(const layout& index) const {
    layout axes;
    for (int a = listed_.axis; a < listed_.list_end; ++a) {
      axes.push(listed_.shape.shape[a], broadcast_stride(index, a, listed_.shape.rank));
    }
    return {order::logical, {{axes, 1}}};
  }

  void find_entries() {
    const layout& shape = listed_.shape;
    layout entries;
    for (int a = 0; a < shape.rank; ++a) {
      // Only an op with one index lets it change along other axes.
      const bool varies = listed_.is_list_axis(a) ||
                          broadcast_stride(listed_.aligned(lists_[0].axes()), a, shape.rank) != 0;
      entries.push(varies ? shape.shape[a] : 1, 0);
    }
    launched_.entries = dense(entries);
  }

  const Job& work_;
  const listing& listed_;
  index_list<std::remove_cvref_t<decltype(*Job::indices)>> lists_[max_rank];
  scratch_part joined_;
  indexed_launch launched_;
  const indexed_way* way_;
};

indexed_loop<indexed_job<gpu_kernels>> loop_for(indexed_job<gpu_kernels>& work);
indexed_loop<tally_job<gpu_kernels>> loop_for(tally_job<gpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
