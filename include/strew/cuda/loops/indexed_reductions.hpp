#pragma once

// The indexed kernel for reductions in list order. A thread has one piece of the listed shape. If
// it leads a group, it combines that piece of all the group's entries.

#include "strew/core/reducers.hpp"
#include "strew/cuda/loops/indexed_launch.hpp"
#include "strew/cuda/loops/indexed_moves.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <class T, reduction Reduce, class Source>
struct reduce_kernel : indexed_parts<Source> {
  using enum indexed_launch::member;
  using rule = reducer<T, Reduce>;
  static constexpr int lanes = lanes_for<sizeof(T)>;

  /// How many terms are loaded at once. The registers hold that many, and the sum waits only once.
  template <int Lanes>
  static constexpr int ahead = Lanes <= 4 ? 8 : 32 / Lanes;

  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, used] = pieces.at(thread);
    const group own = used == 0 ? group{} : groups.led_by(this->lists, at.of[code], at.of[index]);
    if (own.left == 0) {
      return;
    }
    std::byte* to = this->dst + (at.of[written] + this->shift(own.position));
    if (lanes > 1 && used != 1 &&
        (own.left < 2 * ahead<1> || loads_ahead<lanes>(at.of[read], used))) {
      return combine<lanes>(own, to, at.of[read], used);
    }
    STREW_KEEP_LOOP
    for (int lane = 0; used >> lane != 0; ++lane) {
      combine<1>(own, to + lane * pieces.step(written), at.of[read] + lane * pieces.step(read), 1);
    }
  }

  template <int Lanes>
  STREW_ANYWHERE bool loads_ahead(isize from, unsigned used) const {
    return groups.is_sorted() &&
           this->src.template is_whole<Lanes>(from, groups.spread(), pieces.step(read), used);
  }

  template <int Lanes>
  STREW_ANYWHERE void combine(group rest, std::byte* to, isize from, unsigned used) const {
    using items = piece<sizeof(T), Lanes>;
    const isize terms = rest.left + (include_self ? 1 : 0);
    const auto next = [&] {
      return this->src.template load<Lanes>(from + groups.take(rest), pieces.step(read), used);
    };
    items elements = include_self ? items::load(to, pieces.step(written), used) : next();
    typename rule::tally tallies[Lanes];
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      tallies[lane] = rule::open(value_of<T>(elements.get(lane)));
    }
    const auto take = [&](const items& term) {
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < Lanes; ++lane) {
        tallies[lane] = rule::take(tallies[lane], value_of<T>(term.get(lane)));
      }
    };
    if (rest.left >= ahead<Lanes> && groups.spread() == 0) { // all terms are the same
      const items term = next();
      STREW_KEEP_LOOP
      for (take(term); rest.left >= 2; rest.left -= 2) {
        take(term);
        take(term);
      }
    } else if (rest.left >= ahead<Lanes> && loads_ahead<Lanes>(from, used)) {
      take_ahead<Lanes>(rest, from + groups.lowest(), take);
    }
    STREW_KEEP_LOOP
    while (rest.left > 0) {
      take(next());
    }
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      elements.set(lane, chunk_of(rule::close(tallies[lane], terms)));
    }
    elements.store(to, pieces.step(written), used);
  }

  template <int Lanes, class Take>
  STREW_ANYWHERE void take_ahead(group& rest, isize from, const Take& take) const {
    STREW_KEEP_LOOP
    while (rest.left >= ahead<Lanes>) {
      isize bytes[ahead<Lanes>];
      groups.take(rest, bytes);
      piece<sizeof(T), Lanes> terms[ahead<Lanes>];
      this->src.load_whole(from, bytes, terms);
      STREW_OVER_REGISTERS
      for (const auto& term : terms) {
        take(term);
      }
    }
  }

  piece_map<members> pieces;
  index_groups groups;
  bool include_self;
};

template <class T, reduction Reduce, class Source, class Groups = index_groups>
struct reduce_way {
  static void ask(indexed_launch& launched, device_scratch& scratch) {
    const plan<1> terms(order::logical,
                        {{launched.value_along_list(), launched.work.source.item_size}});
    launched.number_entries();
    launched.memory = launched.groups.ask(scratch, launched.lists, launched.codes.size(), terms);
  }

  static bool prepare(const char* op, indexed_launch& launched) {
    return launched.groups.find<Groups>(op, launched.lists, launched.numbered_entries(),
                                        launched.memory);
  }

  static void start(const indexed_launch& launched, const device_tensor& out) {
    using kernel = reduce_kernel<T, Reduce, Source>;
    const listing& listed = launched.work.listed;
    layout first_of_list = listed.shape;
    for (int a = 0; a < first_of_list.rank; ++a) {
      first_of_list.strides[a] =
          listed.is_list_axis(a)
              ? 0
              : broadcast_stride(launched.work.source.axes, a, first_of_list.rank);
    }
    const auto nest = launched.nest(out, first_of_list);
    const piece_map<indexed_launch::members> pieces(
        nest, out.data, out.item_size,
        nest.axes[0].steps[indexed_launch::code] == 0 ? kernel::lanes : 1);
    launch(pieces.threads(), kernel{indexed_parts<Source>(launched, out.data), pieces,
                                    launched.groups, launched.include_self});
  }
};

template <class Source, class T, reduction Reduce>
  requires has_arithmetic<T>
auto choose_kernel(reading<Source> /*from*/, tallies<T, Reduce> /*key*/) {
  return &way_of<reduce_way<T, Reduce, source_or<Source, sizeof(T)>>>;
}

template <class Source, class T, reduction Reduce>
auto choose_kernel(reading<Source> /*from*/, reduces<T, Reduce> /*key*/) {
  if constexpr (has_atomics<T, Reduce>) {
    return &way_of<atomic_way<T, Reduce, source_or<Source, sizeof(T)>>>;
  } else {
    return choose_kernel(reading<Source>(), tallies<T, Reduce>());
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
