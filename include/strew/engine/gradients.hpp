#pragma once

// A scatter overwrites part of x. So the gradient of x is the result's with that part zeroed, and
// the gradient of the value is that part. Each takes a job or two. All results are fresh, so a
// failure between them harms nothing.

#include "strew/engine/indexed.hpp"
#include "strew/engine/masked.hpp"
#include "strew/engine/region.hpp"

namespace strew::inline STREW_RELEASE::detail {

inline namespace STREW_BUILD {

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
                  const typename K::sum& kernel) {
  if (shape.size() != terms.axes.size()) {
    return drive<Loops>(call, sum_job<K>{{&shape, false, terms}, terms, kernel});
  }
  typed_operand<K> whole = call.out.with(dense(terms.axes));
  return drive<Loops>(call, copy_job<K>{{&shape, false, terms}, terms, whole, 0});
}

template <class Loops, class K, class Part>
bool gradient_of_part(const gradient_calls<K>& calls, const char* name, const layout& value_shape,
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

} // namespace STREW_BUILD

template <class K, class Loops>
bool engine<K, Loops>::part_gradient(const gradient_calls<K>& calls, const char* name,
                                     const layout& value_shape, const slice_spec& where) {
  return gradient_of_part<Loops>(calls, name, value_shape, where);
}

template <class K, class Loops>
bool engine<K, Loops>::part_gradient(const gradient_calls<K>& calls, const char* name,
                                     const layout& value_shape, const slice_lists& where) {
  return gradient_of_part<Loops>(calls, name, value_shape, where);
}

template <class K, class Loops>
bool engine<K, Loops>::part_gradient(const gradient_calls<K>& calls, const char* name,
                                     const layout& value_shape, const diagonal_spec& where) {
  return gradient_of_part<Loops>(calls, name, value_shape, where);
}

template <class K, class Loops>
bool engine<K, Loops>::masked_gradient(const gradient_calls<K>& calls, const layout& x_shape,
                                       input<K>& mask, const layout& value_shape,
                                       typename K::masked compress, typename K::blend blend) {
  const char* op = calls.of_x.op;
  input<K>& grad = calls.of_x.x;
  layout shape;
  if ((mask.is_column && !orient_column(op, "mask", mask.axes, x_shape)) ||
      !common_shape(op, "x", x_shape, "mask", mask.axes, grad.item_size, shape)) {
    return false;
  }
  if (!same_shape(shape, grad.axes)) {
    return fail(error_kind::invalid_argument, op, "grad has shape {}, but the result has shape {}",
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
    return fill_masked(call, std::move(mask), std::move(calls.zero), blend);
  };
  if (same_shape(x_shape, grad.axes)) {
    return zero_selected(calls.of_x);
  }
  scratch_call<Loops, K> repeated(op, grad);
  return zero_selected(repeated.call()) &&
         sum_to_shape<Loops>(calls.of_x, repeated.result(), x_shape, calls.sum);
}

/// The index becomes a mask along the axis, so that duplicates count once. The host sums what that
/// selects. A GPU would have to be waited for to know how many those are, and zeroes the others.
template <class K, class Loops>
bool engine<K, Loops>::index_gradient(const gradient_calls<K>& calls, const indexing<K>& where,
                                      const index_gradient_kernels<K>& kernels) {
  const char* op = calls.of_x.op;
  input<K>& grad = calls.of_x.x;
  if (!scatter(calls.of_x, where, std::move(calls.zero), reduction::assign, kernels.fill)) {
    return false;
  }
  if (K::is_host && grad.axes.size() == 0) {
    return true; // the value's gradient starts as 0
  }
  bool flags[] = {K::is_host, !K::is_host};
  const auto flag = [&](int k) {
    return input<K>{
        {{reinterpret_cast<std::byte*>(flags + k), 1, layout()}, kernels.copy_flags, nullptr, true},
        nullptr,
        true};
  };
  input<K> unlisted = flag(1);
  for (int a = 0; a < grad.axes.rank; ++a) {
    unlisted.axes.push(a == wrapped_axis(where.axis, grad.axes.rank) ? grad.axes.shape[a] : 1, 0);
  }
  scratch_call<Loops, K> mask(op, unlisted);
  scratch_call<Loops, K> terms(op, grad);
  bool has_terms = scatter(mask.call(), where, flag(0), reduction::assign, kernels.fill_flags);
  if constexpr (K::is_host) {
    has_terms = has_terms && select_masked(terms.call(), mask.result(), kernels.compress);
  } else {
    has_terms =
        has_terms && fill_masked(terms.call(), mask.result(), std::move(calls.zero), kernels.blend);
  }
  return has_terms && sum_to_shape<Loops>(calls.of_value, terms.result(), layout(), calls.sum);
}

} // namespace strew::inline STREW_RELEASE::detail
