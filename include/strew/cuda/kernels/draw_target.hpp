#pragma once

// A thread takes one Philox counter at a time, and the elements that its four words serve. In the
// stream's layout, neighbouring counters serve neighbouring elements. The formulas are those of
// random/.

#include "strew/cuda/kernels/source.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

enum class stored_as : std::uint8_t {
  binary16,
  bfloat16,
  binary32,
  binary64,
  signed_integer,
  unsigned_integer
};

/// A scalar or a tensor, read as a `Real`.
template <class Real>
struct parameter_reader {
  STREW_ANYWHERE Real at(isize element) const {
    if constexpr (std::same_as<Real, std::uint32_t>) {
      return scalar;
    } else {
      return data == nullptr ? scalar : read(address(element));
    }
  }

  STREW_ANYWHERE const std::byte* address(isize element) const {
    return data + elements.at(element).of[0];
  }

  STREW_ANYWHERE Real read(const std::byte* from) const {
    if (std::integral<Real> || kind >= stored_as::signed_integer) {
      using wide = exact_type<Real>;
      const bool is_signed = kind == stored_as::signed_integer;
      const isize value = load_integer(from, size, is_signed);
      return static_cast<Real>(is_signed ? static_cast<wide>(value)
                                         : static_cast<wide>(static_cast<std::uint64_t>(value)));
    }
    switch (kind) {
    case stored_as::binary16:
      return rounded_to<Real>(binary16{*reinterpret_cast<const std::uint16_t*>(from)});
    case stored_as::bfloat16:
      return rounded_to<Real>(
          __builtin_bit_cast(bfloat16, *reinterpret_cast<const chunk<2>*>(from)));
    case stored_as::binary32: return rounded_to<Real>(*reinterpret_cast<const float*>(from));
    default: return rounded_to<Real>(*reinterpret_cast<const double*>(from));
    }
  }

  const std::byte* data;
  Real scalar;
  stored_as kind;
  int size;
  offset_map<1> elements;
};

/// A counter, and the first element that it serves, which may lie before or after the result.
struct counter_place {
  /// Whether the thread writes this element.
  STREW_ANYWHERE bool has(isize other) const { return begin <= other && other < end; }

  /// Whether it may write these elements as contiguous, aligned memory.
  STREW_ANYWHERE bool is_plain(isize first, isize last) const {
    return first >= begin && last < plain_end;
  }

  const one_lane::philox_source& source;
  std::uint64_t counter;
  std::uint64_t position;
  isize element;
  isize begin;
  isize end;
  isize plain_end;
};

/// Counter `number` of those that serve the elements from `begin` to before `end`, the first of
/// which has the position `start`. Each word serves `PerWord` neighbouring elements.
template <isize PerGroup, isize PerWord>
STREW_ANYWHERE counter_place place_in_run(const one_lane::philox_source& source,
                                          std::uint64_t start, std::uint64_t number, isize begin,
                                          isize end, isize plain_end) {
  // The counter wraps with the position.
  constexpr std::uint64_t last_counter = counter_of<PerGroup, PerWord>(UINT64_MAX);
  const std::uint64_t element =
      number / group_counters * PerGroup + number % group_counters * PerWord - start % PerGroup;
  return {source,          (start / PerGroup * group_counters + number) & last_counter,
          start + element, begin + static_cast<isize>(element),
          begin,           end,
          plain_end};
}

/// Enough for a run of `count` elements that starts anywhere within a group.
inline isize counters_for(isize count, isize per_group) {
  return (count + 2 * per_group - 2) / per_group * group_counters;
}

struct element_stream {
  one_lane::philox_source source;
  std::uint64_t position;
};

/// Where a call starts in the stream, or each of its rows in its own.
struct stream_start {
  STREW_ANYWHERE std::uint64_t position() const {
    return offset + (on_device != nullptr ? *on_device : 0);
  }

  STREW_ANYWHERE stream_point of_row(std::uint64_t row) const {
    const std::uint64_t* own = rows + 3 * row;
    return {own[0], static_cast<std::uint32_t>(own[1]), own[2]};
  }

  /// Where an element of the result draws.
  STREW_ANYWHERE element_stream of_element(isize element, const divider& by_row) const {
    auto own = static_cast<std::uint64_t>(element);
    if (rows == nullptr) {
      return {source, position() + own};
    }
    const std::uint64_t within = by_row.take_remainder(own);
    const stream_point first = of_row(own);
    return {one_lane::philox_source(first.seed, first.stream), first.position + within};
  }

  one_lane::philox_source source;
  std::uint64_t offset;
  const std::uint64_t* on_device;
  const std::uint64_t* rows; // null, or a seed, a stream and a position for each
  isize row_size;            // in elements of the result
};

/// What all samplers are given. In a shard whose positions are not one run, each element has a
/// thread of its own.
struct draw_target : stream_start {
  template <isize PerGroup, isize PerWord>
  STREW_ANYWHERE counter_place place_of(std::uint64_t start, isize thread) const {
    if (is_scattered) {
      const std::uint64_t own = start + static_cast<std::uint64_t>(places.at(thread).of[0]);
      const std::uint64_t first = own - own % PerGroup + own / PerWord % group_counters * PerWord;
      return {source, counter_of<PerGroup, PerWord>(own),
              first,  thread - static_cast<isize>(own - first),
              thread, thread + 1,
              0};
    }
    return place_in_run<PerGroup, PerWord>(source, start, static_cast<std::uint64_t>(thread), 0,
                                           count, plain_count);
  }

  STREW_ANYWHERE std::byte* address(isize element) const {
    return out + elements.at(element).of[0];
  }

  std::byte* out;
  isize count;
  offset_map<1> elements;
  bool is_scattered;
  offset_map<1> places;
  /// `count` if the result is contiguous and aligned, for one run of positions; and else 0.
  isize plain_count;
};

// A sampler has `per_group`, `per_word`, its `target()`, and `fill(place)`. These give it threads.

template <class Sampler>
struct from_one_stream {
  STREW_ANYWHERE void operator()(isize thread) const {
    const draw_target& target = sampler.target();
    const std::uint64_t start = target.position();
    STREW_KEEP_LOOP
    do {
      sampler.fill(target.place_of<Sampler::per_group, Sampler::per_word>(start, thread));
    } while (Sampler::per_word == 1 && (thread += threads) < counters);
  }

  Sampler sampler;
  isize counters;
  isize threads;
};

template <class Sampler>
struct from_row_streams {
  STREW_ANYWHERE void operator()(isize thread) const {
    const draw_target& target = sampler.target();
    auto row = static_cast<std::uint64_t>(thread);
    const std::uint64_t number = by_row.take_remainder(row);
    const stream_point start = target.of_row(row);
    const one_lane::philox_source source(start.seed, start.stream);
    const isize begin = static_cast<isize>(row) * target.row_size;
    const isize end = begin + target.row_size;
    sampler.fill(place_in_run<Sampler::per_group, Sampler::per_word>(
        source, start.position, number, begin, end, target.plain_count != 0 ? end : 0));
  }

  Sampler sampler;
  divider by_row; // counters
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
