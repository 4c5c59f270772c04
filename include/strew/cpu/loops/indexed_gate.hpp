#pragma once

#include "strew/cpu/kernels/indexed.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Takes a dense `x` as (outer, indexed, inner), and a dense listed tensor or a scalar as (outer,
/// entries, inner). All of `outer` shares the entries, or each step of it has its own.
template <bool Joins>
class indexed_gate {
public:
  indexed_gate(const indexed_job<cpu_kernels>& work, const operand& /*out*/) : work_(work) {}

  STREW_INLINE bool accepts(const dense_sizes& sizes) {
    const listing& listed = work_.listed;
    const isize outer = product(0, listed.axis);
    const isize entries = product(listed.axis, listed.list_end);
    const isize inner = product(listed.list_end, listed.shape.rank);
    const isize size = work_.source.item_size;
    const isize values = work_.gathers ? sizes.out : sizes.inputs[0];
    const isize count = sizes.inputs[1];
    // An index that has the rank of x follows the listed shape only if it is all of it.
    const bool is_shared = listed.index_end == listed.list_end &&
                           work_.indices[0].tensor.axes.rank <= listed.list_end - listed.axis;
    if ((Joins && listed.mode.has_windows()) || !is_small(outer * entries * inner, size) ||
        (values != outer * entries * inner && values != 1) || count > most ||
        count != (is_shared ? entries : outer * entries) || (!is_shared && inner != 1) ||
        (work_.gathers ? sizes.inputs[0] : sizes.out) <= 0 || listed.x.rank == 0) {
      return false;
    }
    block_.limit = join(sizes);
    const isize step = values == 1 ? 0 : size;
    const isize in_x[] = {block_.limit * inner * size, 0, size};
    const isize in_listed[] = {entries * inner * step, inner * step, step};
    const isize* dst = work_.gathers ? in_listed : in_x;
    const isize* src = work_.gathers ? in_x : in_listed;
    block_.src = work_.source.data;
    block_.scale = inner * size;
    block_.has_skips = false;
    block_.outer = {outer, dst[0], src[0], is_shared ? 0 : entries * size_of<isize>};
    block_.inner = {entries, dst[1], src[1], size_of<isize>};
    block_.cols = {inner, dst[2], src[2]};
    return block_.limit > 0 && (is_shared || listed.x.size() == outer * block_.limit);
  }

  void write(std::byte* out) {
    block_.dst = out;
    work_.kernel(block_);
  }

private:
  static constexpr isize most = 512;

  STREW_INLINE isize product(isize first, isize end) const {
    isize size = 1;
    for (isize a = first; a < end; ++a) {
      size *= work_.listed.shape.shape[a];
    }
    return size;
  }

  STREW_INLINE static bool are_positions(const std::byte* indices, isize count, isize length) {
    if (count > 8) {
      return STREW_KERNEL(all_are_positions)(indices, 8, count, length - 1);
    }
    while (count > 0 && load_element<std::uint64_t>(indices + 8 * (count - 1)) <
                            static_cast<std::uint64_t>(length)) {
      --count;
    }
    return count == 0;
  }

  /// Makes row-major positions of the indices, and returns their limit; or 0 if one is not in
  /// range.
  STREW_INLINE isize join(const dense_sizes& sizes) {
    const isize count = sizes.inputs[1];
    isize limit = 1;
    for (int k = 0; k < (Joins ? work_.listed.index_count : 1); ++k) {
      const index_input<cpu_kernels>& index = work_.indices[k];
      const isize length = work_.listed.x.shape[work_.listed.axis + k];
      const std::byte* own = index.tensor.data;
      isize* buffer = buffers_[Joins && k > 0 ? 1 : 0];
      if (sizes.inputs[k + 1] != count) {
        return 0;
      }
      if (index.tensor.item_size != 8 || !are_positions(own, count, length)) {
        const isize wrap = work_.listed.mode.negatives == negative::wrap ? length : 0;
        if (!index.read(own, index.tensor.item_size, count, wrap, length - 1, buffer)) {
          return 0;
        }
        own = reinterpret_cast<const std::byte*>(buffer);
      }
      if (k > 0) {
        const std::byte* so_far = block_.positions;
        STREW_UNROLL(4)
        for (isize i = 0; i < count; ++i) {
          buffers_[0][i] =
              load_element<isize>(so_far + 8 * i) * length + load_element<isize>(own + 8 * i);
        }
        own = reinterpret_cast<const std::byte*>(buffers_[0]);
      }
      block_.positions = own;
      limit *= length;
    }
    return limit;
  }

  const indexed_job<cpu_kernels>& work_;
  indexed_block block_;
  isize buffers_[Joins ? 2 : 1][most];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
