#pragma once

// Checks that the integers of a value that an op uses fit the destination's type.

#include "strew/cuda/loops/indexed_loop.hpp"
#include "strew/cuda/loops/packed_mask.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Which row-major positions of a shape an op uses. By default, all.
struct used_places {
  STREW_ANYWHERE bool have(isize at) const {
    if (true_cells != nullptr) {
      return at < static_cast<isize>(*true_cells) * per_cell;
    }
    if (joined != nullptr) {
      return joined[places.at(at).of[0]] >= 0;
    }
    return flags.data == nullptr || flags.at(places.at(at).of[0]);
  }

  /// The bytes that a gather's indices move by.
  STREW_ANYWHERE isize shift(isize at) const {
    return scale == 0 ? 0 : origin + joined[places.at(at).of[0]] * scale;
  }

  // Either as many of the first as a packed mask selects,
  const std::uint64_t* true_cells = nullptr;
  isize per_cell = 0;
  // or those with a flag,
  truth_source flags = {};
  offset_map<1> places = {};
  // or those with a position.
  const isize* joined = nullptr;
  isize origin = 0;
  isize scale = 0;
};

template <class To, class From>
struct fit_check {
  STREW_ANYWHERE From element(isize at) const {
    return load_as<From>(data + (places.at(at).of[0] + used.shift(at)));
  }
  STREW_ANYWHERE bool is_bad(isize at) const {
    return used.have(at) && excess_bits<To>(element(at)) != 0;
  }
  STREW_ANYWHERE void record(isize at, std::byte* found) const {
    chunk_of(element(at)).store(found);
  }

  const std::byte* data;
  offset_map<1> places;
  used_places used;
};

struct fit_facts {
  void report(const std::byte* found) const { refuse(op, found); }

  const char* op;
  bool (*refuse)(const char* op, const std::byte* element);
};

template <class To, class From>
bool start_fit_check(const char* op, const device_tensor& value, const used_places& used) {
  return verify(op, value.axes.size(),
                fit_check<To, From>{value.data, element_map(value.axes, value.item_size), used},
                fit_facts{op, value.conversion->refuse});
}

template <class To, class From>
auto choose_kernel(reading<void> /*from*/, finds_misfit<To, From> /*key*/) {
  return &start_fit_check<To, From>;
}

template <std::same_as<used_elements<gpu_kernels>> Used>
[[nodiscard]] bool check_used_fit(const char* op, const device_tensor& value, const Used& used) {
  layout axes = broadcast(value.axes, used.shape);
  const auto start = [&](const used_places& places) {
    return value.conversion->find_misfit()(op, value.with(axes), places);
  };
  if (const auto* mask = used.mask) {
    return start({.flags = truth_source(*mask),
                  .places = element_map(broadcast(mask->axes, used.shape), mask->item_size)});
  }
  device_scratch scratch;
  if (const auto* work = used.expanding) {
    counted_mask<Used> mask(work->mask, work->masked, true);
    return work->masked.size() == 0 ||
           (mask.start_count(op, scratch) && start({mask.true_cells(), mask.per_cell()}));
  }
  if (const auto* work = used.indexed;
      work != nullptr && (work->gathers || work->listed.mode.negatives == negative::skip)) {
    axes = work->gathers ? work->listed.unindexed(value.axes) : axes;
    if (work->listed.is_idle()) {
      return true;
    }
    indexed_loop indices(*work);
    indices.ask_for_positions(scratch, true);
    return scratch.allocate(op) && indices.find_positions() &&
           start({.places = element_map(broadcast(indices.launched().entries, used.shape), 1),
                  .joined = indices.joined(),
                  .origin = indices.launched().origin,
                  .scale = work->gathers ? indices.launched().scale : 0});
  }
  axes = without_repeats(axes);
  return start({});
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
