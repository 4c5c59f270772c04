#pragma once

// The loop of the random ops: a check for each tensor parameter, then one kernel. If the generator
// is on the device, a last kernel moves it on.

#include "strew/cuda/generator.hpp"
#include "strew/cuda/kernels/samplers.hpp"
#include "strew/cuda/loops/verify.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <class Real>
parameter_reader<Real> reader_of(const parameter& given, const layout& axes) {
  if (given.tensor == nullptr) {
    return {nullptr, load_element<Real>(given.scalar), {}, {}};
  }
  float_kind kind = given.tensor->item_size == 4 ? float_kind::binary32 : float_kind::binary64;
  if (given.tensor->item_size == 2) {
    kind = given.tensor->converts->format == float16_format::binary16 ? float_kind::binary16
                                                                      : float_kind::bfloat16;
  }
  return {given.tensor->data, 0, kind, element_map(axes, given.tensor->item_size)};
}

template <class Real>
struct range_check {
  STREW_ANYWHERE bool is_bad(isize element) const {
    return !allowed.contain_bits(__builtin_bit_cast(bits_of<Real>, values.at(element)));
  }

  /// The element as it was given, and then as it was converted.
  STREW_ANYWHERE void record(isize element, std::byte* found) const {
    STREW_KEEP_LOOP
    for (isize at = 0; at < item_size; ++at) {
      found[at] = values.address(element)[at];
    }
    chunk_of(values.at(element)).store(found + 8);
  }

  parameter_reader<Real> values;
  isize item_size;
  allowed_values allowed;
};

struct parameter_facts {
  void report(const std::byte* found) const {
    refuse_parameter(op, rule, values, real_size, found, found + 8);
  }

  const char* op;
  parameter_rule rule;
  parameter values;
  isize real_size;
};

template <class Real>
bool check_parameter(const char* op, const parameter_rule& rule, const parameter& given) {
  const layout distinct = without_repeats(given.tensor->axes);
  return verify(op, distinct.size(),
                range_check<Real>{reader_of<Real>(given, distinct),
                                  given.tensor->item_size,
                                  {rule.values, size_of<Real>}},
                parameter_facts{op, rule, given, size_of<Real>});
}

template <distribution Law, class T, class Real>
void start_draws(const sampling_request& draws, const operand& out, const draw_target& target) {
  const auto start = [&](auto kernel) {
    for (std::size_t p = 0; p < draws.rules.size(); ++p) {
      const parameter& given = draws.parameters[p];
      kernel.parameters[p] = reader_of<Real>(
          given, given.tensor != nullptr ? broadcast(given.tensor->axes, out.axes) : layout());
    }
    launch(draw_target::threads_for(target.count, kernel.per_group), kernel);
  };
  if constexpr (Law == distribution::bernoulli) {
    const T one = rounded_to<T>(1.0F);
    start(bernoulli_kernel<sizeof(T), Real>{target, {}, load_element<chunk<sizeof(T)>>(&one)});
  } else {
    start(continuous_kernel<Law, T>{target, {}});
  }
}

struct advance_kernel {
  STREW_ANYWHERE void operator()(isize /*thread*/) const { *position += count; }

  std::uint64_t* position;
  std::uint64_t count;
};

template <std::same_as<sampling_job> Job>
class sampling_loop : public loop {
public:
  explicit sampling_loop(const Job& work)
      : draws_(work.request), on_device_(static_cast<const device_stream*>(draws_.own_state)) {}

  bool check_data(const char* op) const {
    if (on_device_ != nullptr
            ? !on_device_->check_usable(op)
            : !check_not_capturing(op, queue().stream,
                                   "and each replay would repeat the numbers of a host generator; "
                                   "use a strew::cuda::generator")) {
      return false;
    }
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      const parameter& given = draws_.parameters[p];
      if (given.tensor != nullptr &&
          !given.check.as<bool (*)(const char*, const parameter_rule&, const parameter&)>()(
              op, draws_.rules[p], given)) {
        return false;
      }
    }
    return true;
  }

  void write(const operand& out) const {
    const isize count = out.axes.size();
    const stream_point start = on_device_ != nullptr
                                   ? stream_point{on_device_->seed, on_device_->stream, 0}
                                   : take_positions(draws_, count);
    std::uint64_t* position = on_device_ != nullptr ? on_device_->position() : nullptr;
    const draw_target target{
        {start.seed, start.stream},          start.position, position, out.data, count,
        element_map(out.axes, out.item_size)};
    draws_.kernel.as<void (*)(const sampling_request&, const operand&, const draw_target&)>()(
        draws_, out, target);
    if (position != nullptr) {
      launch(1, advance_kernel{position, static_cast<std::uint64_t>(count)});
    }
  }

private:
  const sampling_request& draws_;
  const device_stream* on_device_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
