#pragma once

// The indexed kernels in which each entry moves its own elements: gathers, assignments, and the
// reductions whose order cannot matter. A thread has a piece of a slice, or if each element has its
// own index, a stripe of them.

#include "strew/core/reducers.hpp"
#include "strew/cuda/loops/indexed_launch.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

// An action says whether an entry `counts`, and what to do with its element. A gather gives zeros
// for one that does not.

struct gathering {
  static constexpr bool gathers = true;

  STREW_ANYWHERE static bool counts(const entry_lists& /*lists*/, isize /*code*/, isize /*at*/,
                                    isize position) {
    return position >= 0;
  }

  template <std::size_t Size>
  STREW_ANYWHERE static void put(isize /*thread*/, std::byte* to, const chunk<Size>& element) {
    element.store(to);
  }
};

struct assigning : gathering {
  static constexpr bool gathers = false;

  STREW_ANYWHERE bool counts(const entry_lists& lists, isize code, isize at, isize position) const {
    return position >= 0 && last.have(lists, code, at, position);
  }

  last_entries last;
};

template <class T, reduction Reduce>
concept has_atomics = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
                      (Reduce == reduction::add || reducer<T, Reduce>::compares);

template <class T, reduction Reduce>
struct combining : gathering {
  static constexpr bool gathers = false;

  STREW_ANYWHERE static void combine(T* to, T term) {
    if constexpr (Reduce == reduction::add) {
      add_to(to, term);
    } else {
      keep_extreme<Reduce == reduction::max>(to, term);
    }
  }

  STREW_ANYWHERE void put(isize thread, std::byte* to, const chunk<sizeof(T)>& term) const {
    combine(reinterpret_cast<T*>(to + (thread >> 5 & last_copy) * pitch), value_of<T>(term));
  }

  isize last_copy;
  isize pitch;
};

template <class Source, class Action>
struct indexed_kernel : indexed_parts<Source> {
  using enum indexed_launch::member;

  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, lanes] = pieces.at(thread);
    const isize position = lanes == 0 ? -1 : this->lists.index.position(at.of[index]);
    if (action.counts(this->lists, at.of[code], at.of[index], position)) {
      const isize bytes = this->shift(position);
      this->src.load(at.of[read] + (Action::gathers ? bytes : 0), pieces.step(read), lanes)
          .store(this->dst + (at.of[written] + (Action::gathers ? 0 : bytes)), pieces.step(written),
                 lanes);
    } else if (Action::gathers && lanes != 0) {
      piece<Source::size>{}.store(this->dst + at.of[written], pieces.step(written), lanes);
    }
  }

  piece_map<members> pieces;
  Action action;
};

template <class Source, class Action>
struct element_kernel : indexed_parts<Source> {
  using enum indexed_launch::member;
  static constexpr int lanes = Source::size <= piece_bytes ? stripe_lanes : 1;

  STREW_ANYWHERE void operator()(isize thread) const {
    const stripe<members> own = stripes.at(thread);
    const auto at = [&](int m, int lane) { return own.first.of[m] + lane * stripes.step(m); };
    isize positions[lanes];
    this->lists.index.read(at(index, 0), stripes.step(index), own.count, positions);
    chunk<Source::size> elements[lanes] = {};
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      if (action.counts(this->lists, at(code, lane), at(index, lane), positions[lane])) {
        const isize bytes = Action::gathers ? this->shift(positions[lane]) : 0;
        elements[lane] = this->src.template load<1>(at(read, lane) + bytes, 0, 1).bits;
      } else {
        positions[lane] = -1;
      }
    }
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < lanes; ++lane) {
      if (Action::gathers ? lane < own.count : positions[lane] >= 0) {
        const isize bytes = Action::gathers ? 0 : this->shift(positions[lane]);
        action.put(thread, this->dst + (at(written, lane) + bytes), elements[lane]);
      }
    }
  }

  stripe_map<members> stripes;
  Action action;
};

template <class Source, class Action>
void start_elements(const indexed_launch& launched, const plan<indexed_launch::members>& nest,
                    std::byte* out, const Action& action) {
  using kernel = element_kernel<Source, Action>;
  const stripe_map<indexed_launch::members> stripes(nest, kernel::lanes);
  launch(stripes.threads(), kernel{indexed_parts<Source>(launched, out), stripes, action});
}

template <class Source, class Action>
void start_moves(const indexed_launch& launched, const device_tensor& out, const Action& action) {
  const auto nest = launched.nest(out, launched.work.source.axes);
  const isize* inner = nest.axes[0].steps;
  if (inner[indexed_launch::index] != 0 || inner[indexed_launch::code] != 0) {
    return start_elements<Source>(launched, nest, out.data, action);
  }
  const piece_map<indexed_launch::members> pieces(nest, out.data, out.item_size,
                                                  lanes_for<Source::size>);
  launch(pieces.threads(),
         indexed_kernel<Source, Action>{indexed_parts<Source>(launched, out.data), pieces, action});
}

template <class Source>
struct gather_way {
  static void ask(indexed_launch& /*launched*/, device_scratch& /*scratch*/) {}
  static bool prepare(const char* /*op*/, indexed_launch& /*launched*/) { return true; }

  static void start(const indexed_launch& launched, const device_tensor& out) {
    start_moves<Source>(launched, out, gathering());
  }
};

template <class Source, class Last = last_entries>
struct assign_way {
  /// Windows have no duplicates, and those with equal values need no order.
  static void ask(indexed_launch& launched, device_scratch& scratch) {
    if (!launched.work.listed.mode.has_windows() &&
        distinct_size(launched.value_along_list()) != 1) {
      launched.number_entries();
      launched.memory = launched.last.ask(scratch, launched.lists, launched.codes.size());
    }
  }

  static bool prepare(const char* /*op*/, indexed_launch& launched) {
    return launched.last.find<Last>(launched.lists, launched.numbered_entries(), launched.memory);
  }

  static void start(const indexed_launch& launched, const device_tensor& out) {
    start_moves<Source>(launched, out, assigning{{}, launched.last});
  }
};

/// Starts the copies as the reduction's neutral element, or combines them into the destination. The
/// gaps of a strided one stay neutral, and so are never touched.
template <class T, reduction Reduce>
struct copies_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    if (dst == nullptr) {
      copies[thread] = neutral;
    } else if (copies[thread] != neutral) {
      auto copy = static_cast<std::uint64_t>(thread);
      combining<T, Reduce>::combine(dst + per_copy.take_remainder(copy), copies[thread]);
    }
  }

  T* dst;
  T* copies;
  divider per_copy;
  T neutral;
};

template <class T, reduction Reduce, class Source>
struct atomic_way {
  static void ask(indexed_launch& launched, device_scratch& scratch) {
    const address_range memory(launched.work.addressed);
    const isize pitch = static_cast<isize>((memory.last - memory.first) / 128 + 1) * 128;
    const isize terms = launched.work.listed.shape.size();
    // Each element of a copy must get enough terms to pay for it, and the call for two launches.
    const isize count = std::min<isize>(terms / (pitch / size_of<T>) / 32, 256);
    if (count >= 8 && terms >= isize{1} << 15) {
      launched.copies = {
          nullptr, static_cast<isize>(std::bit_floor(static_cast<std::uint64_t>(count))), pitch};
      launched.memory = scratch.ask(launched.copies.count, pitch);
    }
  }

  static bool prepare(const char* /*op*/, indexed_launch& launched) {
    launched.copies.data = launched.memory.data();
    return launched.memory.is_empty() || visit_copies(launched.copies, nullptr);
  }

  static void start(const indexed_launch& launched, const device_tensor& out) {
    const spare_copies& copies = launched.copies;
    const auto below =
        static_cast<isize>(reinterpret_cast<std::uintptr_t>(out.data) - address_range(out).first);
    start_elements<Source>(
        launched, launched.nest(out, launched.work.source.axes),
        copies.count == 0 ? out.data : copies.data + below,
        combining<T, Reduce>{{}, std::max<isize>(copies.count - 1, 0), copies.pitch});
    if (copies.count != 0) {
      visit_copies(copies, out.data - below);
    }
  }

private:
  static bool visit_copies(const spare_copies& copies, std::byte* dst) {
    const isize per_copy = copies.pitch / size_of<T>;
    return launch(copies.count * per_copy,
                  copies_kernel<T, Reduce>{reinterpret_cast<T*>(dst),
                                           reinterpret_cast<T*>(copies.data), divider(per_copy),
                                           reducer<T, Reduce>::open_empty()});
  }
};

template <class Source, std::size_t Size, indexed_move Move>
auto choose_kernel(reading<Source> /*from*/, moves_indexed<Size, Move> /*key*/) {
  using from = source_or<Source, Size>;
  return &way_of<
      std::conditional_t<Move == indexed_move::gather, gather_way<from>, assign_way<from>>>;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
