#pragma once

// The CPU's side of the driver's gate. By then no input needs evaluating, converting or moving
// aside. Each class `accepts` a job that is small, simply laid out and right, and then hands it to
// its kernel. It never reports an error: the job's loop does.

#include "strew/cpu/kernels/moves.hpp"
#include "strew/cpu/loops/blend_loop.hpp"
#include "strew/cpu/loops/sampling_loop.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Beyond this, the loops' set-up no longer shows.
inline bool is_small(isize elements, isize item_size) {
  return elements > 0 && elements <= isize{1} << 14 && split(elements, item_size).count() == 1;
}

class copy_gate {
public:
  copy_gate(const copy_job<cpu_kernels>& work, const operand& out)
      : value_(work.source),
        nest_(order::memory, {{out.axes, out.item_size}, {value_.axes, value_.item_size}}) {}

  bool accepts(const dense_sizes& /*sizes*/) const {
    return nest_.rank == 2 && is_small(nest_.size, value_.item_size);
  }

  void write(std::byte* out) const {
    value_.copy({out + nest_.origins[0], value_.data + nest_.origins[1],
                 block_axis_of(nest_.axes[1]), block_axis_of(nest_.axes[0])});
  }

private:
  const host_input& value_;
  plan<2> nest_;
};

class blend_gate {
public:
  blend_gate(const blend_job<cpu_kernels>& work, const operand& out)
      : work_(work), nest_(plan_blend(work, out)) {}

  bool accepts(const dense_sizes& /*sizes*/) const {
    return is_small(nest_.size, work_.source.item_size) && has_direct_mask(nest_) &&
           !has_short_mask_lines(nest_);
  }

  void write(std::byte* out) const {
    blend_box(nest_, out, work_.source.data, work_.mask.data, work_.kernel);
  }

private:
  const blend_job<cpu_kernels>& work_;
  plan<3> nest_;
};

class masked_gate {
public:
  masked_gate(const masked_job<cpu_kernels>& work, const operand& /*out*/) : work_(work) {}

  bool accepts(const dense_sizes& sizes) {
    const isize values = sizes.inputs[1];
    size_ = sizes.out;
    if (work_.move != masked_move::expand || !is_small(size_, work_.source.item_size) ||
        sizes.inputs[0] != size_ || values < 0) {
      return false;
    }
    selected_ = STREW_KERNEL(count_mask)(work_.mask.data, size_);
    return is_enough(work_.rule, values, selected_);
  }

  void write(std::byte* out) const {
    const isize size = work_.source.item_size;
    work_.kernel({out, work_.source.data, work_.mask.data, {size_, size, size}, selected_, size});
  }

private:
  const masked_job<cpu_kernels>& work_;
  isize size_ = 0;
  isize selected_ = 0;
};

/// Takes a dense `x` as (outer, indexed, inner), and a dense listed tensor or a scalar as (outer,
/// entries, inner). All of `outer` shares the entries, or each step of it has its own.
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
    if (listed.mode.has_windows() || !is_small(outer * entries * inner, size) ||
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
    for (int k = 0; k < work_.listed.index_count; ++k) {
      const index_input<cpu_kernels>& index = work_.indices[k];
      const isize length = work_.listed.x.shape[work_.listed.axis + k];
      const std::byte* own = index.tensor.data;
      isize* buffer = buffers_[k == 0 ? 0 : 1];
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
  isize buffers_[2][most];
};

class sampling_gate {
public:
  sampling_gate(const sampling_job<cpu_kernels>& work, const operand& /*out*/) : work_(work) {}

  bool accepts(const dense_sizes& sizes) {
    size_ = sizes.out;
    return work_.draws.box == nullptr && work_.draws.rows == nullptr &&
           is_small(size_, work_.draws.cost);
  }

  void write(std::byte* out) const {
    const traps_off quiet;
    const scalar_parameters parameters(work_);
    void* own_state = work_.draws.own_state;
    const stream_point start =
        own_state != nullptr ? stream_point{} : take_positions(work_.draws.gen, size_);
    work_.kernel({out, size_, start, parameters.spans, own_state, size_, nullptr, 0, nullptr});
  }

private:
  const sampling_job<cpu_kernels>& work_;
  isize size_ = 0;
};

/// `void` for a job that has no gate.
template <class Job>
struct gate_of : std::type_identity<void> {};

template <>
struct gate_of<copy_job<cpu_kernels>> : std::type_identity<copy_gate> {};

template <>
struct gate_of<blend_job<cpu_kernels>> : std::type_identity<blend_gate> {};

template <>
struct gate_of<masked_job<cpu_kernels>> : std::type_identity<masked_gate> {};

template <>
struct gate_of<indexed_job<cpu_kernels>> : std::type_identity<indexed_gate> {};

template <>
struct gate_of<sampling_job<cpu_kernels>> : std::type_identity<sampling_gate> {};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
