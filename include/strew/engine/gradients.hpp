#pragma once

// A scatter overwrites part of x. So the gradient of x is the result's with that part zeroed, and
// the gradient of the value is that part. Each takes a job or two. All results are fresh, so a
// failure between them harms nothing.

#include "strew/engine/indexed.hpp"
#include "strew/engine/masked.hpp"
#include "strew/engine/region.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct sum_slot {};
struct picking_slot {};

template <class T>
struct sums : kernel_key<sum_slot, usual_type<T>> {};

/// For a device's `term_picker`.
template <std::size_t Size>
struct picks_terms : kernel_key<picking_slot, usual_size<Size>> {};

/// The two results of a gradient. Both calls are out of place, with the result's gradient as `x`.
template <class K>
struct gradient_calls {
  op_call<K>& of_x;
  op_call<K>& of_value;
  input<K>& zero;
  kernel_in<K, sum_slot> sum;
};

/// The kernels for the gradient of `index_fill`, which turns its index into a mask.
template <class K>
struct index_gradient_kernels {
  kernel_in<K, indexed_slot> fill;
  kernel_in<K, copy_slot> copy_flags;
  kernel_in<K, indexed_slot> fill_flags;
  kernel_in<K, picking_slot> pick;
};

inline namespace STREW_BUILD {

/// Sums `terms` over the axes along which the result broadcasts to them.
template <class K>
struct sum_job : job<K, 1> {
  static constexpr job_traits traits{};

  input<K>& terms;
  const kernel_in<K, sum_slot>& kernel;
};

/// A call whose result only a later job of the same op reads.
template <class Loops, class K>
class scratch_call {
public:
  scratch_call(const char* op, input<K>& x)
      : result_{x.with(dense(x.axes))}, held_{{op, x, result_}, {}} {
    result_.is_on_host = false;
    held_.allocate = [](op_call<K>& self) {
      auto& memory = static_cast<owning_call&>(self).memory;
      const bool done = memory.allocate(self.op, self.out.axes.size(), self.out.item_size);
      self.out.data = memory.data();
      return done;
    };
  }

  op_call<K>& call() { return held_; }
  input<K>&& result() { return std::move(result_); }

private:
  struct owning_call : op_call<K> {
    typename Loops::buffer memory;
  };

  input<K> result_;
  owning_call held_;
};

/// Sums `terms` down to `shape`, which broadcasts to them.
template <class Loops, class K>
bool sum_to_shape(op_call<K>& call, input<K>&& terms, const layout& shape,
                  const kernel_in<K, sum_slot>& kernel) {
  if (shape.size() != terms.axes.size()) {
    return drive<Loops>(call, sum_job<K>{{&shape, false, terms}, terms, kernel});
  }
  typed_operand<K> whole = call.out.with(dense(terms.axes));
  return drive<Loops>(call, copy_job<K>{{&shape, false, terms}, terms, whole, 0});
}

} // namespace STREW_BUILD

template <class Part>
struct finds_part_gradient {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(const gradient_calls<K>& calls, const char* name, const layout& value_shape,
                  const Part& where) {
    const char* op = calls.of_x.op;
    input<K>& grad = calls.of_x.x;
    layout part = grad.axes;
    isize origin = 0;
    if (has_failed() || !choose_part(op, grad.axes, where, value_shape, part, origin) ||
        !check_broadcast(op, name, value_shape, part, surplus_axes::drop) || !evaluate(grad)) {
      return false;
    }
    input<K> terms{grad.with(part)};
    terms.data += origin * grad.item_size;
    return sum_to_shape<Loops>(calls.of_value, std::move(terms), value_shape, calls.sum) &&
           assign_part<Loops>(calls.of_x, name, calls.zero, where, value_shape);
  }
};

struct finds_masked_gradient {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(const gradient_calls<K>& calls, const layout& x_shape, input<K>& mask,
                  const layout& value_shape, kernel_in<K, masked_slot> compress,
                  kernel_in<K, blend_slot> blend) {
    const char* op = calls.of_x.op;
    input<K>& grad = calls.of_x.x;
    layout shape;
    if ((mask.is_column && !orient_column(op, "mask", mask.axes, x_shape)) ||
        !common_shape(op, "x", x_shape, "mask", mask.axes, grad.item_size, shape)) {
      return false;
    }
    if (!same_shape(shape, grad.axes)) {
      return fail(error_kind::invalid_argument, op,
                  "grad has shape {}, but the result has shape {}",
                  {grad.axes.extents(), shape.extents()});
    }
    if (!drive<Loops>(calls.of_value, masked_job<K>{{&value_shape, false, mask, grad},
                                                    masked_move::compress,
                                                    shape,
                                                    mask,
                                                    grad,
                                                    compress,
                                                    &value_shape})) {
      return false;
    }
    const auto zero_selected = [&](op_call<K>& call) {
      return fills_masked::run<Loops>(call, std::move(mask), std::move(calls.zero), blend);
    };
    if (same_shape(x_shape, grad.axes)) {
      return zero_selected(calls.of_x);
    }
    scratch_call<Loops, K> repeated(op, grad);
    return zero_selected(repeated.call()) &&
           sum_to_shape<Loops>(calls.of_x, repeated.result(), x_shape, calls.sum);
  }
};

/// The index becomes a mask along the axis, so that duplicates count once. A device's `term_picker`
/// says which flag the `listed` slices get, and has a `run` that leaves only their terms.
struct finds_index_gradient {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(const gradient_calls<K>& calls, const indexing<K>& where,
                  const index_gradient_kernels<K>& kernels) {
    using fills = scatters_listed<index_form::filled_slices>;
    using picker = decltype(term_picker(K()));
    const char* op = calls.of_x.op;
    input<K>& grad = calls.of_x.x;
    if (!fills::run<Loops>(calls.of_x, where, std::move(calls.zero), reduction::assign,
                           kernels.fill)) {
      return false;
    }
    if (grad.axes.size() == 0) {
      return sum_to_shape<Loops>(calls.of_value, std::move(grad), layout(), calls.sum);
    }
    bool listed = picker::listed;
    bool unlisted = !listed;
    const auto scalar_of = [&](bool& flag) {
      return input<K>{
          {{reinterpret_cast<std::byte*>(&flag), 1, layout()}, kernels.copy_flags, nullptr, true},
          nullptr,
          true};
    };
    input<K> blank = scalar_of(unlisted);
    for (int a = 0; a < grad.axes.rank; ++a) {
      blank.axes.push(a == wrapped_axis(where.axis, grad.axes.rank) ? grad.axes.shape[a] : 1, 0);
    }
    scratch_call<Loops, K> mask(op, blank);
    scratch_call<Loops, K> terms(op, grad);
    return fills::run<Loops>(mask.call(), where, scalar_of(listed), reduction::assign,
                             kernels.fill_flags) &&
           picker::template run<Loops>(terms.call(), mask.result(), calls.zero, kernels.pick) &&
           sum_to_shape<Loops>(calls.of_value, terms.result(), layout(), calls.sum);
  }
};

} // namespace strew::inline STREW_RELEASE::detail
