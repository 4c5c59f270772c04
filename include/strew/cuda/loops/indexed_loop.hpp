#pragma once

// The loop of the indexed ops. Its kernels take one index. Several, or a circular one, are first
// joined into a list with one position for each entry.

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

template <std::derived_from<indexed_job<gpu_kernels>> Job, class Join = join_kernel>
class indexed_loop : public loop {
public:
  indexed_loop(const Job& work, bool include_self)
      : work_(work), listed_(work.listed), include_self_(include_self) {
    for (int k = 0; k < listed_.index_count; ++k) {
      lists_[k].open(work.indices[k], listed_.rule(k));
    }
  }

  bool check_data(const char* op) const {
    return std::all_of(lists_, lists_ + listed_.index_count,
                       [&](auto& list) { return list.check(op); });
  }

  bool reserve(const char* op) {
    const bool joins = listed_.joins();
    if (listed_.is_idle()) {
      return true;
    }
    if (!(joins ? join(op) : take_sole_index(op))) {
      return false;
    }
    layout keys = entries_;
    layout in_value = broadcast(layout(), entries_);
    bool values_differ = false;
    groups_.places = positions_;
    for (int a = keys.rank - 1; a >= 0; --a) {
      keys.strides[a] = listed_.is_list_axis(a) ? 0 : groups_.places;
      groups_.places *= listed_.is_list_axis(a) ? 1 : keys.shape[a];
      in_value.strides[a] = work_.gathers ? 0 : broadcast_stride(work_.source.axes, a, keys.rank);
      values_differ |= listed_.is_list_axis(a) && in_value.strides[a] != 0;
    }
    groups_.entries = offset_map<3>(
        plan<3>(order::logical,
                {{keys, 1}, {index_axes_, groups_.list.size}, {in_value, work_.source.item_size}}));
    const bool order_matters =
        listed_.mode < index_mode::window && (values_differ || work_.reduce != reduction::assign);
    return !order_matters ||
           find_groups(op, entries_.size(), listed_.shape.size() * work_.source.item_size, memory_,
                       groups_);
  }

  void write(const device_tensor& out) const {
    if (listed_.is_idle()) {
      return;
    }
    const device_tensor& other = work_.source;
    const layout unindexed = listed_.unindexed(work_.addressed.axes);
    const layout& written = work_.gathers ? out.axes : unindexed;
    // Threads follow the destination's memory as if the list were in order.
    layout guide = written;
    for (int a = 0; a < guide.rank && !work_.gathers; ++a) {
      guide.strides[a] = listed_.is_list_axis(a) ? magnitude(listed_.scale(0, out)) / out.item_size
                                                 : guide.strides[a];
    }
    const plan<4> nest(order::memory, {{guide, out.item_size},
                                       {work_.gathers ? unindexed : other.axes, other.item_size},
                                       {written, out.item_size},
                                       {entries_, 1}});
    const indexed_launch launched{nest, out.data, other, groups_, origin_, scale_, include_self_};
    if constexpr (requires { work_.kernels; }) {
      work_.kernels(launched);
    } else {
      work_.kernel(launched);
    }
  }

  /// Makes one list of all the indices. A position in it counts elements from the lowest one that
  /// they can reach.
  bool join(const char* op) {
    scale_ = work_.addressed.item_size;
    for (int k = 0; k < listed_.index_count; ++k) {
      const isize reach =
          listed_.scale(k, work_.addressed) * std::max<isize>(listed_.rule(k).length - 1, 0);
      origin_ += std::min<isize>(reach, 0);
      positions_ += magnitude(reach) / scale_;
    }
    bool fine = find_entries(op) && joined_.allocate(op, entries_.size(), size_of<isize>);
    const layout ramp = listed_.mode == index_mode::circular ? listed_.ramp() : layout();
    for (int k = 0; fine && k < listed_.index_count; ++k) {
      const index_reader list = lists_[k].reader();
      const plan<3> nest(
          order::logical,
          {{entries_, 1}, {listed_.aligned(lists_[k].axes()), list.size}, {ramp, 1}});
      fine = launch(nest.size,
                    Join{list, offset_map<3>(nest), divider(std::max<isize>(list.rule.length, 1)),
                         listed_.scale(k, work_.addressed) / scale_,
                         k == 0 ? -origin_ / scale_ : -1, joined_.data<isize>()});
    }
    groups_.list = {joined_.data(), sizeof(isize), true, {index_mode::skip, 0, positions_, 1}, {}};
    index_axes_ = entries_;
    return fine;
  }

  // After `join`:
  const isize* joined() const { return joined_.data<isize>(); }
  const layout& entries() const { return entries_; }
  isize origin() const { return origin_; }

private:
  bool find_entries(const char* op) {
    const layout& shape = listed_.shape;
    for (int a = 0; a < shape.rank; ++a) {
      // Only an op with one index lets it change along other axes.
      const bool varies = listed_.is_list_axis(a) ||
                          broadcast_stride(listed_.aligned(lists_[0].axes()), a, shape.rank) != 0;
      entries_.push(varies ? shape.shape[a] : 1, 0);
    }
    entries_ = dense(entries_);
    return std::all_of(lists_, lists_ + listed_.index_count,
                       [&](auto& list) { return list.upload(op); });
  }

  bool take_sole_index(const char* op) {
    if (!find_entries(op)) {
      return false;
    }
    groups_.list = lists_[0].reader();
    index_axes_ = listed_.aligned(lists_[0].axes());
    positions_ = listed_.rule(0).length;
    scale_ = listed_.scale(0, work_.addressed);
    return true;
  }

  const Job& work_;
  const listing& listed_;
  bool include_self_;
  index_list<std::remove_cvref_t<decltype(*Job::indices)>> lists_[max_rank];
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
