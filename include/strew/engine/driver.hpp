#pragma once

// Every op's job goes through `drive`. The order of its steps is what makes an op all or nothing,
// and safe when arguments share memory.

#include "strew/engine/jobs.hpp"
#include "strew/plan/overlap.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

[[nodiscard]] inline bool check_no_self_overlap(const call& request) {
  const layout& out = request.out.axes;
  return is_dense(out) || request.is_fresh() || !may_overlap_itself(out) ||
         fail(error_kind::invalid_argument, request.op,
              "the destination, with shape {} and strides {}, may have elements that share memory; "
              "write to a copy, or use the out-of-place form",
              {out.extents(), std::span(out.strides, out.extents().size())});
}

/// Gives a fresh destination the result's shape, and checks that any other has it.
[[nodiscard]] STREW_NOINLINE inline bool fit_destination(call& request, const layout& shape) {
  if (request.is_fresh()) {
    request.out.axes = dense(shape);
    return true;
  }
  return same_shape(request.out.axes, shape) ||
         fail(error_kind::invalid_argument, request.op,
              "out has shape {}, but the result has shape {}",
              {request.out.axes.extents(), shape.extents()});
}

[[nodiscard]] inline bool evaluate(input& tensor) {
  return tensor.evaluate == nullptr || std::exchange(tensor.evaluate, nullptr)(tensor);
}

/// Points `tensor` at a dense copy of itself in `memory`. What is broadcast stays so.
template <class Loops>
[[nodiscard]] STREW_NOINLINE bool move_to_scratch(const char* op, operand& tensor,
                                                  typename Loops::buffer& memory) {
  operand distinct = tensor.with(without_repeats(tensor.axes));
  distinct.converts = nullptr;
  operand copy = distinct.with(dense(distinct.axes));
  if (!memory.allocate(op, copy.axes.size(), copy.item_size)) {
    return false;
  }
  copy.data = memory.data();
  Loops::copy(copy, distinct);
  tensor.data = copy.data;
  tensor.axes = broadcast(copy.axes, tensor.axes);
  return true;
}

inline bool may_be_overwritten(const call& request, const input& tensor, const operand& written) {
  return !tensor.is_private && !request.is_fresh() && may_meet(tensor, written);
}

/// Has the loop write to scratch memory, and copies the result from there.
template <class Loops>
STREW_COLD bool write_through_scratch(call& request, function_ref<void(const operand&)> write) {
  typename Loops::buffer memory;
  operand result = request.out.with(dense(request.out.axes));
  if (!memory.allocate(request.op, result.axes.size(), result.item_size)) {
    return false;
  }
  result.data = memory.data();
  write(result);
  Loops::copy(request.out, result);
  return request.is_done = Loops::is_sound();
}

/// Readies the result of a call that is not in place. It clears `copies_x` if `out` is `x` itself.
template <class Loops>
[[nodiscard]] STREW_NOINLINE bool open_destination(call& request, bool& copies_x,
                                                   typename Loops::buffer& memory) {
  if ((copies_x && !evaluate(request.x)) || (request.is_fresh() && !request.allocate(request))) {
    return false;
  }
  copies_x = copies_x && !same_elements(request.out, request.x);
  return !copies_x || !may_be_overwritten(request, request.x, request.out) ||
         move_to_scratch<Loops>(request.op, request.x, memory);
}

template <class Loops, class Job>
[[nodiscard]] bool drive(call& request, Job&& work) {
  const char* op = request.op;
  const operand& out = request.out;
  const bool in_place = request.is_in_place();

  // 1. Refuse what needs no look at the data.
  const bool shape_is_known = work.shape != nullptr;
  if (has_failed() || !Loops::check_ready() ||
      (shape_is_known && !in_place && !fit_destination(request, *work.shape)) ||
      !check_no_self_overlap(request)) {
    return false;
  }

  // 2. Check the data.
  for (input* tensor : work.inputs) {
    if (tensor != nullptr && !evaluate(*tensor)) {
      return false;
    }
  }
  auto steps = Loops::loop_for(work);
  if (!steps.check_data(op) || (!shape_is_known && !fit_destination(request, *work.shape))) {
    return false;
  }
  STREW_ASSERT(same_shape(out.axes, *work.shape));

  // 3. Open the destination.
  typename Loops::buffer copies[std::extent_v<decltype(work.inputs)> + 1];
  auto* memory = copies;
  bool copies_x = work.starts_from_x && !in_place;
  if (!in_place && !open_destination<Loops>(request, copies_x, *memory)) {
    return false;
  }
  const operand* target = &out;
  bool is_its_own_value = false;
  if constexpr (requires { work.part; }) {
    work.part.data = out.data + work.part.origin * out.item_size;
    target = &work.part;
    is_its_own_value = !copies_x && same_elements(*target, work.value);
  }

  // 4. Move aside what would be overwritten before it is read, or else a smaller result.
  for (input* tensor : work.inputs) {
    if (tensor == nullptr || is_its_own_value ||
        !may_be_overwritten(request, *tensor, copies_x ? out : *target) ||
        (!copies_x && steps.takes_overlap(*tensor, *target))) {
      continue;
    }
    if constexpr (requires { work.reads_some; }) {
      if (!work.starts_from_x && distinct_size(tensor->axes) > out.axes.size()) {
        return steps.reserve(op) &&
               write_through_scratch<Loops>(request,
                                            [&](const operand& result) { steps.write(result); });
      }
    }
    if (!move_to_scratch<Loops>(op, *tensor, *++memory)) {
      return false;
    }
  }
  if (!steps.reserve(op)) {
    return false;
  }

  // 5. Write. Nothing that a user passed can fail from here on.
  if (copies_x) {
    Loops::copy(out, request.x);
  }
  if (!is_its_own_value) {
    steps.write(*target);
  }
  return request.is_done = Loops::is_sound();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
