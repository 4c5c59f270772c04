#pragma once

// The loop of the index ops. Each thread has one piece of one listed slice. Its plan treats the
// slot of the list as if it were the position on both sides, and the kernel then moves along that
// axis.

#include "strew/core/sum.hpp"
#include "strew/cuda/loops/index_groups.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The plan's members are the destination, the source and the slot.
template <std::size_t Size>
struct slice_pairs {
  slice_pairs(const indexed_job& work, const operand& out, const index_groups& listed)
      : dst(out.data), src(work.other), groups(listed),
        dst_step(broadcast_stride(out.axes, work.axis, work.slices.rank) * out.item_size),
        src_step(broadcast_stride(work.other.axes, work.axis, work.slices.rank) *
                 work.other.item_size),
        pieces(make_pieces(work, out)) {}

  static piece_map<3> make_pieces(const indexed_job& work, const operand& out) {
    layout slots = broadcast(layout(), work.slices);
    slots.strides[work.axis] = 1;
    const layout written = broadcast(out.axes, work.slices);
    const plan<3> loops(
        order::memory,
        {{written, out.item_size}, {work.other.axes, work.other.item_size}, {slots, 1}});
    return {loops, out.data, out.item_size, loops.axes[0].steps[2] == 0 ? lanes_for<Size> : 1};
  }

  STREW_ANYWHERE std::byte* dst_at(const piece_place<3>& place, isize position) const {
    return dst + (place.first.of[0] + (position - place.first.of[2]) * dst_step);
  }

  STREW_ANYWHERE piece<Size> read(const piece_place<3>& place, isize position) const {
    return src.load(place.first.of[1] + (position - place.first.of[2]) * src_step, pieces.step(1),
                    place.lanes);
  }

  std::byte* dst;
  source<Size> src;
  index_groups groups;
  isize dst_step;
  isize src_step;
  piece_map<3> pieces;
};

template <std::size_t Size, indexed_move Move>
struct indexed_kernel : slice_pairs<Size> {
  STREW_ANYWHERE void operator()(isize thread) const {
    const piece_place<3> place = this->pieces.at(thread);
    if (place.lanes == 0) {
      return;
    }
    const isize slot = place.first.of[2];
    const isize position = this->groups.position(slot);
    constexpr bool gathers = Move == indexed_move::gather;
    if (gathers || this->groups.neighbour(slot, position, 1) < 0) { // the last of a group wins
      this->read(place, gathers ? position : this->groups.entry(slot))
          .store(this->dst_at(place, gathers ? slot : position), this->pieces.step(0), place.lanes);
    }
  }
};

template <class T>
struct add_kernel : slice_pairs<sizeof(T)> {
  using items = piece<sizeof(T)>;
  static constexpr int lanes = lanes_for<sizeof(T)>;

  STREW_ANYWHERE void operator()(isize thread) const {
    const piece_place<3> place = this->pieces.at(thread);
    if (place.lanes == 0) {
      return;
    }
    isize slot = place.first.of[2];
    const isize position = this->groups.position(slot);
    if (this->groups.neighbour(slot, position, -1) >= 0) { // the first of a group adds it all
      return;
    }
    std::byte* to = this->dst_at(place, position);
    items elements = items::load(to, this->pieces.step(0), place.lanes);
    widened_type<T> sums[lanes];
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      sums[lane] = number(elements, lane);
    }
    for (; slot >= 0; slot = this->groups.neighbour(slot, position, 1)) {
      const items terms = this->read(place, this->groups.entry(slot));
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < lanes; ++lane) {
        sums[lane] = plus(sums[lane], number(terms, lane));
      }
    }
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      elements.set(lane, chunk_of(rounded_to<T>(sums[lane])));
    }
    elements.store(to, this->pieces.step(0), place.lanes);
  }

  STREW_ANYWHERE static widened_type<T> number(const items& elements, int lane) {
    return widened(__builtin_bit_cast(T, elements.get(lane)));
  }
};

template <class Kernel>
void start_indexed(const indexed_job& work, const operand& out, const index_groups& groups) {
  const Kernel kernel{{work, out, groups}};
  launch(kernel.pieces.threads(), kernel);
}

template <std::derived_from<indexed_job> Job>
class indexed_loop : public loop {
public:
  explicit indexed_loop(const Job& work) : work_(work), indices_(work.index, work.length) {}

  bool check_data(const char* op) { return indices_.check(op, work_.axis); }

  bool reserve(const char* op) {
    if (!indices_.upload(op)) {
      return false;
    }
    groups_.list = indices_.reader();
    const bool same_values = broadcast_stride(work_.other.axes, work_.axis, work_.slices.rank) == 0;
    return work_.slices.size() == 0 || work_.move == indexed_move::gather ||
           (work_.move == indexed_move::scatter && same_values) ||
           find_groups(op, indices_.size(), work_.slices.size() * work_.other.item_size, memory_,
                       groups_);
  }

  void write(const operand& out) const {
    work_.kernel.template as<void (*)(const indexed_job&, const operand&, const index_groups&)>()(
        work_, out, groups_);
  }

private:
  const Job& work_;
  index_list<index_input> indices_;
  index_groups groups_{};
  device_buffer memory_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
