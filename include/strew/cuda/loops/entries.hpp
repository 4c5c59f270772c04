#pragma once

// An entry is a step of the axes of the list, and of those along which an index changes. Each step
// of the latter has a list of its own: `put_along_axis` on rows has one for each row. Only the
// entries of one list can name the same place.

#include "strew/cuda/kernels/stripe_map.hpp"
#include "strew/cuda/loops/index_list.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// An entry's code has the number of its list in the high bits, and its own number in the low ones.
struct entry_lists {
  /// In a list this short, each thread finds its duplicates itself, which saves a launch.
  static constexpr isize most_searched = 8;

  STREW_ANYWHERE isize list_of(isize code) const { return code >> shift; }
  STREW_ANYWHERE isize number_of(isize code) const { return code & ((isize{1} << shift) - 1); }

  /// For a short list, whose first index is at `start`: a bit for each entry from number `first` on
  /// that has this position.
  STREW_ANYWHERE unsigned search(isize start, int first, isize position) const {
    unsigned found = 0;
    STREW_KEEP_LOOP
    for (int entry = first; entry < static_cast<int>(length); ++entry) {
      found |= index.position(start + entry * step) == position ? 1U << entry : 0U;
    }
    return found;
  }

  index_reader index;
  isize step; // of the index along a list, in bytes
  isize length;
  isize count;
  /// Positions are below this.
  isize positions;
  int shift;
};

/// Calls `visit(at, position)` for each step of a plan whose second member is the index. The last
/// come first, so that in a contest for the greatest number few threads have to write.
template <class Visit>
struct entry_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    const stripe<3> own = stripes.at(stripes.threads() - 1 - thread);
    isize positions[stripe_lanes];
    index.read(own.first.of[1], stripes.step(1), own.count, positions);
    STREW_OVER_REGISTERS
    for (int lane = stripe_lanes - 1; lane >= 0; --lane) {
      if (lane < own.count) {
        offsets<3> at = own.first;
        for (int m = 0; m < 3; ++m) {
          at.of[m] += lane * stripes.step(m);
        }
        visit(at, positions[lane]);
      }
    }
  }

  index_reader index;
  stripe_map<3> stripes;
  Visit visit;
};

template <class Visit>
[[nodiscard]] bool visit_entries(const plan<3>& nest, const index_reader& index, const Visit& visit,
                                 int per_thread = stripe_lanes) {
  const stripe_map<3> stripes(nest, per_thread);
  return launch(stripes.threads(), entry_kernel<Visit>{index, stripes, visit});
}

/// Numbers in scratch memory, of 32 bits unless one needs more.
struct number_array {
  static isize size_for(isize greatest) { return greatest <= INT32_MAX ? 4 : 8; }

  template <class Word>
  STREW_ANYWHERE Word* as() const {
    return reinterpret_cast<Word*>(data);
  }

  STREW_ANYWHERE isize get(isize at) const {
    return is_wide ? static_cast<isize>(as<std::uint64_t>()[at]) : as<std::uint32_t>()[at];
  }

  STREW_ANYWHERE void set(isize at, isize number) const {
    if (is_wide) {
      as<std::uint64_t>()[at] = static_cast<std::uint64_t>(number);
    } else {
      as<std::uint32_t>()[at] = static_cast<std::uint32_t>(number);
    }
  }

  STREW_ANYWHERE void raise(isize at, isize number) const {
    is_wide ? keep_extreme<true>(as<std::uint64_t>() + at, static_cast<std::uint64_t>(number))
            : keep_extreme<true>(as<std::uint32_t>() + at, static_cast<std::uint32_t>(number));
  }

  std::byte* data;
  bool is_wide;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
