#pragma once

// The kernels of the indexed ops. Each thread has one piece of the listed shape, and so one entry.

#include "strew/core/reducers.hpp"
#include "strew/cuda/loops/index_groups.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// What a launch needs, for any element type.
struct indexed_launch {
  /// The members are a guide to the order, the source, the destination and the entry.
  plan<4> nest;
  std::byte* dst;
  const device_tensor& src;
  index_groups groups;
  /// A position moves the addressed side by `origin` + position * `scale` bytes.
  isize origin;
  isize scale;
  bool include_self;
};

template <class Source>
struct indexed_pieces {
  explicit indexed_pieces(const indexed_launch& work)
      : dst(work.dst), src(work.src), groups(work.groups), origin(work.origin), scale(work.scale),
        include_self(work.include_self),
        pieces(work.nest, work.dst, isize{Source::size},
               work.nest.axes[0].steps[3] == 0 ? lanes_for<Source::size> : 1) {}

  STREW_ANYWHERE piece<Source::size> read(const piece_place<4>& place, isize shift) const {
    return src.load(place.first.of[1] + shift, pieces.step(1), place.lanes);
  }

  std::byte* dst;
  Source src;
  index_groups groups;
  isize origin;
  isize scale;
  bool include_self;
  piece_map<4> pieces;
};

template <class Source, indexed_move Move>
struct indexed_kernel : indexed_pieces<Source> {
  STREW_ANYWHERE void operator()(isize thread) const {
    const piece_place<4> place = this->pieces.at(thread);
    if (place.lanes == 0) {
      return;
    }
    constexpr bool gathers = Move == indexed_move::gather;
    const isize entry = place.first.of[3];
    const index_groups::entry_place own = this->groups.place_of(entry);
    // The last of a group wins.
    if (gathers || (own.position >= 0 && this->groups.neighbour(entry, own.key, 1) < 0)) {
      const isize shift = this->origin + own.position * this->scale;
      this->read(place, gathers ? shift : 0)
          .store(this->dst + (place.first.of[2] + (gathers ? 0 : shift)), this->pieces.step(2),
                 place.lanes);
    }
  }
};

template <class T, reduction Reduce, class Source>
struct reduce_kernel : indexed_pieces<Source> {
  using rule = reducer<T, Reduce>;
  using items = piece<sizeof(T)>;
  static constexpr int lanes = lanes_for<sizeof(T)>;

  STREW_ANYWHERE void operator()(isize thread) const {
    const piece_place<4> place = this->pieces.at(thread);
    if (place.lanes == 0) {
      return;
    }
    isize entry = place.first.of[3];
    const index_groups::entry_place own = this->groups.place_of(entry);
    if (own.position < 0 || this->groups.neighbour(entry, own.key, -1) >= 0) {
      return; // the first of a group combines it all
    }
    std::byte* to = this->dst + (place.first.of[2] + this->origin + own.position * this->scale);
    items elements = this->include_self ? items::load(to, this->pieces.step(2), place.lanes)
                                        : this->read(place, 0);
    entry = this->include_self ? entry : this->groups.neighbour(entry, own.key, 1);
    typename rule::tally tallies[lanes];
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      tallies[lane] = rule::open(number(elements, lane));
    }
    isize count = 1;
    for (; entry >= 0; entry = this->groups.neighbour(entry, own.key, 1), ++count) {
      const items terms = this->read(place, this->groups.entries.at(entry).of[2] - own.in_value);
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < lanes; ++lane) {
        tallies[lane] = rule::take(tallies[lane], number(terms, lane));
      }
    }
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      elements.set(lane, chunk_of(rule::close(tallies[lane], count)));
    }
    elements.store(to, this->pieces.step(2), place.lanes);
  }

  STREW_ANYWHERE static T number(const items& elements, int lane) {
    return __builtin_bit_cast(T, elements.get(lane));
  }
};

template <class Kernel, class Source>
void start_indexed(const indexed_launch& work) {
  const Kernel kernel{indexed_pieces<Source>(work)};
  launch(kernel.pieces.threads(), kernel);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
