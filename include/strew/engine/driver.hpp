#pragma once

// Every op's job goes through `drive`. The order of its steps is what makes an op all or nothing,
// and safe when arguments share memory.

#include "strew/core/function_ref.hpp"
#include "strew/engine/job.hpp"
#include "strew/plan/overlap.hpp"
#include "strew/platform/tuning.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class K>
bool same_elements(const operand& dst, const typed_operand<K>& src) {
  return src.conversion == nullptr && same_places(dst, src);
}

[[nodiscard]] inline bool check_no_self_overlap(const char* op, const layout& out) {
  return !may_overlap_itself(out) ||
         fail(error_kind::invalid_argument, op,
              "the destination, with shape {} and strides {}, may have elements that share memory; "
              "write to a copy, or use the out-of-place form",
              {out.extents(), std::span(out.strides, out.extents().size())});
}

/// Gives a fresh destination the result's shape, and checks that any other has it.
template <class K>
[[nodiscard]] STREW_NOINLINE bool fit_destination(op_call<K>& call, const layout& shape) {
  if (call.is_fresh()) {
    call.out.axes = dense(shape);
    return true;
  }
  return same_shape(call.out.axes, shape) || fail(error_kind::invalid_argument, call.op,
                                                  "out has shape {}, but the result has shape {}",
                                                  {call.out.axes.extents(), shape.extents()});
}

/// What the loop writes: the result, or a part of it.
template <class K, class Job>
const typed_operand<K>& target_of(const op_call<K>& call, Job& work) {
  if constexpr (Job::traits.writes_part) {
    const bool has_memory = call.out.data != nullptr;
    work.part.data = has_memory ? call.out.data + work.origin * call.out.item_size : nullptr;
    return work.part;
  } else {
    return call.out;
  }
}

/// Whether there is nothing to do for an input but to read it.
template <class K>
STREW_INLINE bool is_plain(const input<K>& tensor, isize size, const address_range& written) {
  const address_range read(tensor, size);
  return tensor.evaluate == nullptr && tensor.conversion == nullptr &&
         (read.last < written.first || written.last < read.first);
}

/// Whether a gate may copy all of `x` first.
template <class K>
STREW_NOINLINE bool is_worth_copying(const op_call<K>& call, address_range written) {
  return is_plain(call.x, -1, written) &&
         call.out.axes.size() * call.out.item_size < least_written_once;
}

/// The gate for small calls. It only accepts: a device's `Gate` takes a job that it can check and
/// hand to a kernel at once. Anything else, a bad index too, is left to the steps.
template <class Loops, class Gate, class K, class Job>
[[nodiscard]] STREW_INLINE bool passes_gate(op_call<K>& call, Job& work, isize out_size) {
  const bool copies_x = work.starts_from_x && !call.is_in_place();
  const address_range written(call.out, call.is_fresh() ? 1 : out_size); // fresh: the byte at null
  dense_sizes sizes;
  sizes.out = out_size;
  for (std::size_t k = 0; k < work.count; ++k) {
    sizes.inputs[k] = dense_size(work.held[k]->axes);
    if (!is_plain(*work.held[k], sizes.inputs[k], written)) {
      return false;
    }
  }
  Gate gate(work, target_of(call, work));
  if ((copies_x && !is_worth_copying(call, written)) || !gate.accepts(sizes) ||
      (call.is_fresh() && !call.allocate(call))) {
    return false;
  }
  if (copies_x) {
    Loops::copy(call.out, call.x);
  }
  gate.write(target_of(call, work).data);

  return true;
}

/// Evaluates an expression now, unless it can wait for the loop to ask for each buffer.
template <class K, class Job>
[[nodiscard]] bool evaluate_for(auto& steps, op_call<K>& call, Job& work, input<K>& tensor) {
  const operand& target = target_of(call, work);

  const fusion_offer offer{call.is_fresh() ? nullptr : &call.out,
                           !Job::traits.reads_some && call.is_in_place() ? &target : nullptr,
                           !tensor.may_not_fit() && steps.reads_in_order(tensor, target)};
  return evaluate(tensor, &offer);
}

/// Step 2.
template <class K, class Job>
[[nodiscard]] bool check_data(auto& steps, op_call<K>& call, Job& work, auto& scratch) {
  for (input<K>* tensor : work.inputs()) {
    STREW_ASSERT(Job::traits.converts_source || !tensor->may_not_fit());
    if (tensor->evaluate != nullptr && !evaluate_for(steps, call, work, *tensor)) {
      return false;
    }
  }
  const bool shape_is_known = work.shape != nullptr;
  if (!steps.check_data(call.op, scratch) ||
      (!shape_is_known && !fit_destination(call, *work.shape))) {
    return false;
  }
  if constexpr (Job::traits.converts_source) {
    return !work.source.may_not_fit() ||
           work.source.conversion->check_fit(call.op, work.source, work.used());
  } else {
    return true;
  }
}

/// Step 3, for a call that is not in place. It clears `copies_x` if `out` is `x` itself.
template <class K>
[[nodiscard]] STREW_NOINLINE bool open_destination(op_call<K>& call, bool& copies_x) {
  if ((copies_x && !evaluate(call.x)) || (call.is_fresh() && !call.allocate(call))) {
    return false;
  }
  copies_x = copies_x && !same_elements(call.out, call.x);
  return true;
}

template <class K>
STREW_NOINLINE bool may_be_overwritten(const op_call<K>& call, const input<K>& tensor,
                                       const operand& written) {
  return !tensor.is_private && !call.is_fresh() && may_meet(tensor, written);
}

/// Points each tensor at a dense copy of itself, in which what is broadcast stays so. They all ask
/// for their memory before `allocate` is called.
template <class Loops, class K>
[[nodiscard]] STREW_NOINLINE bool move_aside(input<K>* const* tensors, isize count,
                                             typename Loops::scratch& scratch,
                                             function_ref<bool()> allocate) {
  if (count == 0) {
    return allocate();
  }
  input<K>& tensor = **tensors;
  typed_operand<K> distinct = tensor.with(without_repeats(tensor.axes));
  distinct.conversion = nullptr;
  typed_operand<K> copy = distinct.with(dense(distinct.axes));
  const scratch_part place = scratch.ask(copy.axes.size(), copy.item_size);
  tensor.axes = broadcast(copy.axes, tensor.axes);
  if (!move_aside<Loops>(tensors + 1, count - 1, scratch, allocate)) {
    return false;
  }
  tensor.data = copy.data = place.data();
  Loops::copy(copy, distinct);
  return true;
}

template <class Loops, class K, class Job>
[[nodiscard]] STREW_NOINLINE bool take_steps(op_call<K>& call, Job& work) {
  const char* op = call.op;
  const typed_operand<K>& out = call.out;

  // 2. Check the data.
  typename Loops::scratch scratch;
  loop_of<Job> steps(work);
  if (!steps.check_state(op) || !check_data(steps, call, work, scratch)) {
    return false;
  }
  STREW_ASSERT(same_shape(out.axes, *work.shape));

  // 3. Open the destination.
  bool copies_x = work.starts_from_x && !call.is_in_place();
  if (!call.is_in_place() && !open_destination(call, copies_x)) {
    return false;
  }
  const typed_operand<K>* target = &target_of(call, work);
  if constexpr (Job::traits.writes_part) {
    if (!copies_x && same_elements(*target, work.source)) {
      return true;
    }
  }

  // 4. Move aside what would be overwritten before it is read, or else a smaller result.
  input<K>* moved[Job::capacity + 1];
  moved[0] = &call.x;
  isize count = copies_x && may_be_overwritten(call, call.x, out) ? 1 : 0;
  scratch_part detour;
  for (input<K>* tensor : work.inputs()) {
    if (!may_be_overwritten(call, *tensor, copies_x ? out : *target) ||
        (!copies_x && steps.takes_overlap(*tensor, *target))) {
      continue;
    }
    if (Job::traits.reads_some && !work.starts_from_x &&
        distinct_size(tensor->axes) > out.axes.size()) {
      detour = scratch.ask(out.axes.size(), out.item_size);
      break;
    }
    moved[count++] = tensor;
  }
  const auto allocate = [&] {
    copies_x = copies_x && !steps.takes_copy(call);
    steps.ask(scratch);
    return scratch.allocate(op);
  };
  if (!(count == 0 ? allocate() : move_aside<Loops>(moved, count, scratch, allocate)) ||
      !steps.ready(op)) {
    return false;
  }

  // 5. Write. Nothing that a user passed can fail from here on.
  typed_operand<K> aside;
  if (Job::traits.reads_some && !detour.is_empty()) {
    aside = out.with(dense(out.axes));
    aside.data = detour.data();
    target = &aside;
  }
  if (copies_x) {
    Loops::copy(out, call.x);
  }
  steps.write(*target);
  if (target == &aside) {
    Loops::copy(out, aside);
  }
  return true;
}

/// Step 1, and the gate, which may finish the call. A gate's buffers are off the stack before the
/// other steps begin.
template <class Loops, class K, class Job>
[[nodiscard]] STREW_NOINLINE bool begin_call(typename Loops::visit& device, op_call<K>& call,
                                             Job& work) {
  if (has_failed() || !device.begin(call, work.inputs()) ||
      (work.shape != nullptr && !call.is_in_place() && !fit_destination(call, *work.shape))) {
    return false;
  }
  const isize out_size = dense_size(call.out.axes);
  if (out_size < 0 && !check_no_self_overlap(call.op, call.out.axes)) {
    return false;
  }
  using gate = typename loop_of<Job>::gate;
  if constexpr (!std::is_void_v<gate>) {
    call.is_done = work.shape != nullptr && passes_gate<Loops, gate>(call, work, out_size);
  }
  return call.is_done || !has_failed();
}

template <class Loops, class K, class Job>
[[nodiscard]] STREW_INLINE bool drive(op_call<K>& call, Job&& work) {
  typename Loops::visit device;
  if (begin_call<Loops>(device, call, work) && !call.is_done) {
    call.is_done = take_steps<Loops>(call, work) && !has_failed();
  }
  return call.is_done;
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
