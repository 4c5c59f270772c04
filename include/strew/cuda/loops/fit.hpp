#pragma once

// Checks that the integers of a value that an op uses fit the destination's type.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/loops/verify.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Which row-major positions of a shape an op uses. By default, all.
struct used_elements {
  STREW_ANYWHERE bool have(isize at) const {
    if (true_cells != nullptr) {
      return at < static_cast<isize>(*true_cells) * per_cell;
    }
    return flags.data == nullptr || flags.at(places.at(at).of[0]) == flag_of_used;
  }

  // Either as many of the first as a packed mask selects,
  const std::uint64_t* true_cells = nullptr;
  isize per_cell = 0;
  // or those with a flag.
  truth_source flags = {};
  offset_map<1> places = {};
  bool flag_of_used = true;
};

template <class To, class From>
struct fit_check {
  STREW_ANYWHERE From element(isize at) const { return load_as<From>(data + places.at(at).of[0]); }
  STREW_ANYWHERE bool is_bad(isize at) const {
    return excess_bits<To>(element(at)) != 0 && used.have(at);
  }
  STREW_ANYWHERE void record(isize at, std::byte* found) const {
    chunk_of(element(at)).store(found);
  }

  const std::byte* data;
  offset_map<1> places;
  used_elements used;
};

struct fit_facts {
  void report(const std::byte* found) const { converts->refuse(op, found); }

  const char* op;
  const conversion* converts;
};

template <class To, class From>
bool start_fit_check(const char* op, const operand& value, const used_elements& used) {
  return verify(op, value.axes.size(),
                fit_check<To, From>{value.data, element_map(value.axes, value.item_size), used},
                fit_facts{op, value.converts});
}

/// `value` may not fit, and broadcasts to `shape`.
[[nodiscard]] inline bool check_fit(const char* op, const operand& value, const layout& shape,
                                    const used_elements& used = {}) {
  const bool uses_all = used.true_cells == nullptr && used.flags.data == nullptr;
  const layout axes = broadcast(value.axes, shape);
  return value.converts->check().as<bool (*)(const char*, const operand&, const used_elements&)>()(
      op, value.with(uses_all ? without_repeats(axes) : axes), used);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
