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

/// The number of elements if they are dense and row-major, and else -1.
inline isize dense_size(const layout& axes) {
  isize size = 1;
  for (int a = axes.rank - 1; a >= 0; size *= axes.shape[a--]) {
    if (axes.strides[a] != size && axes.shape[a] != 1) {
      return -1;
    }
  }
  return size;
}

class copy_gate {
public:
  copy_gate(const copy_job<cpu_kernels>& work, const operand& out)
      : value_(work.source),
        nest_(order::memory, {{out.axes, out.item_size}, {value_.axes, value_.item_size}}) {}

  bool accepts() const { return nest_.rank == 2 && is_small(nest_.size, value_.item_size); }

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

  bool accepts() const {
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
  masked_gate(const masked_job<cpu_kernels>& work, const operand& out)
      : work_(work), size_(work.move == masked_move::expand ? dense_size(out.axes) : -1) {}

  bool accepts() {
    const isize values = dense_size(work_.source.axes);
    if (!is_small(size_, work_.source.item_size) || dense_size(work_.mask.axes) != size_ ||
        values < 0) {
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
  isize size_;
  isize selected_ = 0;
};

/// Takes a dense `x` as (outer, indexed, inner), and a dense listed tensor or a scalar as (outer,
/// entries, inner). All of `outer` shares the entries, or each step of it has its own.
class indexed_gate {
public:
  indexed_gate(const indexed_job<cpu_kernels>& work, const operand& out) : work_(work), out_(out) {}

  bool accepts() {
    const listing& listed = work_.listed;
    const isize entries = product(listed.axis, listed.list_end);
    const isize outer = product(0, listed.axis);
    const isize inner = product(listed.list_end, listed.shape.rank);
    const isize size = work_.source.item_size;
    const isize values = dense_size(work_.gathers ? out_.axes : work_.source.axes);
    const isize addressed = dense_size(work_.gathers ? work_.source.axes : out_.axes);
    const isize count = dense_size(work_.indices[0].tensor.axes);
    // An index that has the rank of x follows the listed shape only if it is all of it.
    const bool is_shared = listed.index_end == listed.list_end &&
                           (listed.axis == 0 || count == entries) &&
                           work_.indices[0].tensor.axes.rank <= listed.list_end - listed.axis;
    if (listed.mode > index_mode::refuse || !is_small(outer * entries * inner, size) ||
        addressed <= 0 || (values != outer * entries * inner && values != 1) || count > most ||
        count != (is_shared ? entries : outer * entries) || (!is_shared && inner != 1)) {
      return false;
    }
    const isize limit = join(count);
    const isize line = values == 1 ? 0 : inner * size;
    const isize plane = limit * inner * size;
    const auto axis = [&](isize extent, isize in_x, isize in_listed, isize guide) {
      return work_.gathers ? guided_axis{extent, in_listed, in_x, guide}
                           : guided_axis{extent, in_x, in_listed, guide};
    };
    const guided_axis cols = axis(inner, size, values == 1 ? 0 : size, 0);
    block_ = {nullptr,
              work_.source.data,
              reinterpret_cast<const std::byte*>(positions_),
              inner * size,
              limit,
              false,
              axis(outer, plane, entries * line, is_shared ? 0 : entries * size_of<isize>),
              axis(entries, 0, line, size_of<isize>),
              {cols.extent, cols.dst_step, cols.src_step}};
    return limit > 0 && addressed == outer * limit * inner;
  }

  void write(std::byte* out) {
    block_.dst = out;
    work_.kernel(block_);
  }

private:
  static constexpr isize most = 512;

  isize product(int first, int end) const {
    isize size = 1;
    for (int a = first; a < end; ++a) {
      size *= work_.listed.shape.shape[a];
    }
    return size;
  }

  /// Reads `count` entries of each index as row-major positions, and returns their limit; or 0 if
  /// one is not in range.
  isize join(isize count) {
    isize limit = 1;
    for (int k = 0; k < work_.listed.index_count; ++k) {
      const index_input<cpu_kernels>& index = work_.indices[k];
      const index_rule rule = work_.listed.rule(k);
      isize own[most];
      if ((k > 0 && dense_size(index.tensor.axes) != count) ||
          !index.read(index.tensor.data, index.tensor.item_size, count, rule.wrap(),
                      rule.length - 1, k == 0 ? positions_ : own)) {
        return 0;
      }
      const isize joined = k > 0 ? count : 0;
      STREW_UNROLL(4)
      for (isize i = 0; i < joined; ++i) {
        positions_[i] = positions_[i] * rule.length + own[i];
      }
      limit *= rule.length;
    }
    return limit;
  }

  const indexed_job<cpu_kernels>& work_;
  const operand& out_;
  indexed_block block_;
  isize positions_[most];
};

class sampling_gate {
public:
  sampling_gate(const sampling_job<cpu_kernels>& work, const operand& out)
      : work_(work), size_(dense_size(out.axes)) {}

  bool accepts() const { return work_.draws.box == nullptr && is_small(size_, work_.draws.cost); }

  void write(std::byte* out) const {
    const traps_off quiet;
    const scalar_parameters parameters(work_);
    work_.kernel({out, size_, start_of_draws(work_.draws, size_), parameters.spans,
                  work_.draws.own_state, size_, nullptr, 0, nullptr});
  }

private:
  const sampling_job<cpu_kernels>& work_;
  isize size_;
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
