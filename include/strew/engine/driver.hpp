#pragma once

// Every op's job goes through `drive`. The order of its steps is what makes an op all or nothing,
// and safe when arguments share memory.

#include "strew/engine/jobs.hpp"
#include "strew/plan/overlap.hpp"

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
  if constexpr (requires { work.part; }) {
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

template <class K>
STREW_NOINLINE bool has_plain_x(const op_call<K>& call, address_range written) {
  return is_plain(call.x, -1, written);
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
  if ((copies_x && !has_plain_x(call, written)) || !gate.accepts(sizes) ||
      (call.is_fresh() && !call.allocate(call))) {
    return false;
  }
  if (copies_x) {
    Loops::copy(call.out, call.x);
  }
  gate.write(target_of(call, work).data);
  ++gated_calls;
  return true;
}

/// Evaluates an expression now, unless it can wait for the loop to ask for each buffer.
template <class K, class Job>
[[nodiscard]] bool evaluate_for(auto& steps, op_call<K>& call, Job& work, input<K>& tensor) {
  const operand& target = target_of(call, work);
  constexpr bool is_elementwise = !requires { Job::reads_some; };
  const fusion_offer offer{call.is_fresh() ? nullptr : &call.out,
                           is_elementwise && call.is_in_place() ? &target : nullptr};
  return evaluate(tensor,
                  !tensor.may_not_fit() && steps.reads_in_order(tensor, target) ? &offer : nullptr);
}

template <class Loops, class K>
[[nodiscard]] bool check_parameters(const char* op, const draw_spec<K>& draws) {
  for (std::size_t p = 0; p < draws.rules.size(); ++p) {
    if (draws.parameters[p].tensor != nullptr && draws.rules[p].values != allowed::anything &&
        !Loops::check_parameter(op, draws.rules[p], draws.parameters[p])) {
      return false;
    }
  }
  return true;
}

/// Step 2.
template <class Loops, class K, class Job>
[[nodiscard]] bool check_data(auto& steps, op_call<K>& call, Job& work) {
  for (input<K>* tensor : work.inputs()) {
    if (tensor->evaluate != nullptr && !evaluate_for(steps, call, work, *tensor)) {
      return false;
    }
  }
  if constexpr (requires { Job::has_tensor_parameters; }) {
    if (!check_parameters<Loops>(call.op, work.draws)) {
      return false;
    }
  }
  const bool shape_is_known = work.shape != nullptr;
  if (!steps.check_data(call.op) || (!shape_is_known && !fit_destination(call, *work.shape))) {
    return false;
  }
  if constexpr (requires { work.source; }) {
    return !work.source.may_not_fit() ||
           work.source.conversion->check_fit(call.op, work.source, work.used());
  } else {
    return true;
  }
}

/// Points `tensor` at a dense copy of itself in `memory`. What is broadcast stays so.
template <class Loops, class K>
[[nodiscard]] STREW_NOINLINE bool move_to_scratch(const char* op, typed_operand<K>& tensor,
                                                  typename Loops::buffer& memory) {
  typed_operand<K> distinct = tensor.with(without_repeats(tensor.axes));
  distinct.conversion = nullptr;
  typed_operand<K> copy = distinct.with(dense(distinct.axes));
  if (!memory.allocate(op, copy.axes.size(), copy.item_size)) {
    return false;
  }
  copy.data = memory.data();
  Loops::copy(copy, distinct);
  tensor.data = copy.data;
  tensor.axes = broadcast(copy.axes, tensor.axes);
  return true;
}

template <class K>
bool may_be_overwritten(const op_call<K>& call, const input<K>& tensor, const operand& written) {
  return !tensor.is_private && !call.is_fresh() && may_meet(tensor, written);
}

/// Has the loop write to scratch memory, and copies the result from there.
template <class Loops, class K>
STREW_COLD bool
write_through_scratch(op_call<K>& call,
                      std::type_identity_t<function_ref<void(const typed_operand<K>&)>> write) {
  typename Loops::buffer memory;
  typed_operand<K> result = call.out.with(dense(call.out.axes));
  if (!memory.allocate(call.op, result.axes.size(), result.item_size)) {
    return false;
  }
  result.data = memory.data();
  write(result);
  Loops::copy(call.out, result);
  return true;
}

/// Step 3, for a call that is not in place. It clears `copies_x` if `out` is `x` itself.
template <class Loops, class K>
[[nodiscard]] STREW_NOINLINE bool open_destination(op_call<K>& call, bool& copies_x,
                                                   typename Loops::buffer& memory) {
  if ((copies_x && !evaluate(call.x)) || (call.is_fresh() && !call.allocate(call))) {
    return false;
  }
  copies_x = copies_x && !same_elements(call.out, call.x);
  return !copies_x || !may_be_overwritten(call, call.x, call.out) ||
         move_to_scratch<Loops>(call.op, call.x, memory);
}

template <class Loops, class K, class Job>
[[nodiscard]] STREW_NOINLINE bool take_steps(op_call<K>& call, Job& work) {
  const char* op = call.op;
  const typed_operand<K>& out = call.out;

  // 2. Check the data.
  auto steps = Loops::loop_for(work);
  if (!steps.check_state(op) || !check_data<Loops>(steps, call, work)) {
    return false;
  }
  STREW_ASSERT(same_shape(out.axes, *work.shape));

  // 3. Open the destination.
  typename Loops::buffer copies[Job::capacity + 1];
  auto* memory = copies;
  bool copies_x = work.starts_from_x && !call.is_in_place();
  if (!call.is_in_place() && !open_destination<Loops>(call, copies_x, *memory)) {
    return false;
  }
  const typed_operand<K>& target = target_of(call, work);
  if constexpr (requires { work.part; }) {
    if (!copies_x && same_elements(target, work.source)) {
      return true;
    }
  }

  // 4. Move aside what would be overwritten before it is read, or else a smaller result.
  for (input<K>* tensor : work.inputs()) {
    if (!may_be_overwritten(call, *tensor, copies_x ? out : target) ||
        (!copies_x && steps.takes_overlap(*tensor, target))) {
      continue;
    }
    if constexpr (requires { Job::reads_some; }) {
      if (!work.starts_from_x && distinct_size(tensor->axes) > out.axes.size()) {
        return steps.reserve(op) &&
               write_through_scratch<Loops>(
                   call, [&](const typed_operand<K>& result) { steps.write(result); });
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
    Loops::copy(out, call.x);
  }
  steps.write(target);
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
  using gate = typename Loops::template gate_for<Job>;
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
