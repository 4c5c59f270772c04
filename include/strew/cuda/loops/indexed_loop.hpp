#pragma once

// The loop of the indexed ops. Its kernels take one index. Several, or a circular one, are first
// joined into a list with one position for each entry.

#include "strew/cuda/loops/fit.hpp"
#include "strew/cuda/loops/indexed_kernels.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Adds one index to the joined positions.
struct join_kernel {
  STREW_ANYWHERE void operator()(isize entry) const {
    const offsets<3> at = entries.at(entry);
    isize position = list.position(at.of[1]);
    if (list.rule.mode == index_mode::circular) {
      auto rest = static_cast<std::uint64_t>(position);
      position = static_cast<isize>(by_length.take_remainder(rest)) + at.of[2];
      position -= position < list.rule.length ? 0 : list.rule.length;
    }
    const isize so_far = start >= 0 ? start : joined[entry];
    joined[entry] = so_far < 0 || position < 0 ? -1 : so_far + position * stride;
  }

  index_reader list;
  offset_map<3> entries; // the entry, the index and a circular window's ramp
  divider by_length;
  isize stride;
  isize start; // -1 after the first index
  isize* joined;
};

template <int Most, class Join = join_kernel>
class indexed_loop : public loop {
public:
  indexed_loop(const indexed_job<Most>& work, bool include_self)
      : work_(work), include_self_(include_self) {}

  bool check_data(const char* op) {
    for (int k = 0; k < work_.index_count(); ++k) {
      if (!lists_[k].check(op, work_.index(k), work_.rule(k))) {
        return false;
      }
    }
    if (!work_.other.may_not_fit() || work_.is_idle()) {
      return true;
    }
    used_elements used;
    if (work_.how.mode == index_mode::skip) {
      if (!join(op)) {
        return false;
      }
      used.flags = truth_source({joined_.data(), size_of<isize>, {}, {}});
      used.flags.bits = std::uint64_t{1} << 63;
      used.flag_of_used = false;
      used.places = element_map(broadcast(entries_, work_.how.shape), size_of<isize>);
    }
    return gpu::check_fit(op, work_.other, work_.how.shape, used);
  }

  bool reserve(const char* op) {
    const indexing& how = work_.how;
    if (work_.is_idle()) {
      return true;
    }
    if (!(Most > 1 || joined_.data() != nullptr ? join(op) : take_sole_index(op))) {
      return false;
    }
    layout keys = entries_;
    layout in_value = broadcast(layout(), entries_);
    bool values_differ = false;
    groups_.places = positions_;
    for (int a = keys.rank - 1; a >= 0; --a) {
      keys.strides[a] = is_listed(a) ? 0 : groups_.places;
      groups_.places *= is_listed(a) ? 1 : keys.shape[a];
      in_value.strides[a] = gathers() ? 0 : broadcast_stride(work_.other.axes, a, keys.rank);
      values_differ |= is_listed(a) && in_value.strides[a] != 0;
    }
    groups_.entries = offset_map<3>(
        plan<3>(order::logical,
                {{keys, 1}, {index_axes_, groups_.list.size}, {in_value, work_.other.item_size}}));
    const bool order_matters =
        how.mode < index_mode::window && (values_differ || !work_.is_assignment());
    return !order_matters ||
           find_groups(op, entries_.size(), how.shape.size() * work_.other.item_size, memory_,
                       groups_);
  }

  void write(const operand& out) const {
    if (work_.is_idle()) {
      return;
    }
    const operand& other = work_.other;
    const layout unindexed = work_.unindexed(work_.addressed.axes);
    const layout& written = gathers() ? out.axes : unindexed;
    // Threads follow the destination's memory as if the list were in order.
    layout guide = written;
    for (int a = 0; a < guide.rank && !gathers(); ++a) {
      guide.strides[a] =
          is_listed(a) ? magnitude(work_.scale(0, out)) / out.item_size : guide.strides[a];
    }
    const plan<4> loops(order::memory, {{guide, out.item_size},
                                        {gathers() ? unindexed : other.axes, other.item_size},
                                        {written, out.item_size},
                                        {entries_, 1}});
    work_.kernel.template as<void (*)(const indexed_launch&)>()(
        {loops, out.data, other, groups_, origin_, scale_, include_self_});
  }

private:
  bool gathers() const { return work_.move == indexed_move::gather; }

  bool is_listed(int axis) const {
    return axis >= work_.how.axis && axis < work_.how.list_end &&
           work_.how.mode != index_mode::window;
  }

  bool find_entries(const char* op) {
    const layout& shape = work_.how.shape;
    for (int a = 0; a < shape.rank; ++a) {
      // Only an op with one index lets it change along other axes.
      const bool varies =
          is_listed(a) || broadcast_stride(work_.aligned(lists_[0].axes()), a, shape.rank) != 0;
      entries_.push(varies ? shape.shape[a] : 1, 0);
    }
    entries_ = dense(entries_);
    return std::all_of(lists_, lists_ + work_.index_count(),
                       [&](auto& list) { return list.upload(op); });
  }

  bool take_sole_index(const char* op) {
    if (!find_entries(op)) {
      return false;
    }
    groups_.list = lists_[0].reader();
    index_axes_ = work_.aligned(lists_[0].axes());
    positions_ = work_.rule(0).length;
    scale_ = work_.scale(0, work_.addressed);
    return true;
  }

  /// A joined position counts elements from the lowest one that the indices can reach.
  bool join(const char* op) {
    if (joined_.data() != nullptr) {
      return true;
    }
    scale_ = work_.addressed.item_size;
    for (int k = 0; k < work_.index_count(); ++k) {
      const isize reach =
          work_.scale(k, work_.addressed) * std::max<isize>(work_.rule(k).length - 1, 0);
      origin_ += std::min<isize>(reach, 0);
      positions_ += magnitude(reach) / scale_;
    }
    bool fine = find_entries(op) && joined_.allocate(op, entries_.size(), size_of<isize>);
    const layout ramp = work_.how.mode == index_mode::circular ? work_.ramp() : layout();
    for (int k = 0; fine && k < work_.index_count(); ++k) {
      const index_reader list = lists_[k].reader();
      const plan<3> loops(order::logical,
                          {{entries_, 1}, {work_.aligned(lists_[k].axes()), list.size}, {ramp, 1}});
      fine = launch(loops.size,
                    Join{list, offset_map<3>(loops), divider(std::max<isize>(list.rule.length, 1)),
                         work_.scale(k, work_.addressed) / scale_, k == 0 ? -origin_ / scale_ : -1,
                         joined_.data<isize>()});
    }
    groups_.list = {joined_.data(), sizeof(isize), true, {index_mode::skip, 0, positions_, 1}, {}};
    index_axes_ = entries_;
    return fine;
  }

  const indexed_job<Most>& work_;
  bool include_self_;
  index_list<index_input> lists_[Most];
  layout entries_; // numbers them, and broadcasts to the listed shape

  // The one index that the kernels take:
  index_groups groups_{};
  layout index_axes_;
  isize positions_ = 1;
  isize origin_ = 0;
  isize scale_ = 0;

  device_buffer joined_;
  device_buffer memory_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
