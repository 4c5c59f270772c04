#pragma once

// The loop of the random ops: a check for each tensor parameter, then one kernel. If the generator
// is on the device, a last kernel moves it on.

#include "strew/cuda/loops/parameters.hpp"
#include "strew/cuda/loops/upload.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// With `in_rounds`, a thread takes four counters, and so sets up once for them.
template <bool ByRow, class Sampler>
void start_sampler(const Sampler& sampler, bool in_rounds = false) {
  const draw_target& target = sampler.target();
  if (target.count == 0) {
    return;
  }
  if constexpr (ByRow) {
    const isize per_row = counters_for(target.row_size, Sampler::per_group);
    launch(target.count / target.row_size * per_row,
           from_row_streams<Sampler>{sampler, divider(per_row)});
  } else {
    const isize counters =
        target.is_scattered ? target.count : counters_for(target.count, Sampler::per_group);
    const isize threads = in_rounds ? std::min((counters + 127) / 128 * 32, counters) : counters;
    launch(threads, from_one_stream<Sampler>{sampler, counters, threads});
  }
}

template <distribution Law, class T, class Real, bool ByRow = false>
void start_draws(const device_draws& draws, const device_tensor& out, const draw_target& target) {
  if constexpr (flips_coin<Law>) {
    const coin_flips<Real> coins{target, broadcast_reader<Real>(draws.parameters[0], out.axes)};
    if constexpr (Law == distribution::bernoulli) {
      const T one = rounded_to<T>(1.0F);
      start_sampler<ByRow>(
          bernoulli_kernel<sizeof(T), Real>{coins, load_element<chunk<sizeof(T)>>(&one)});
    } else {
      const traps_off quiet;
      const device_parameter& x = draws.parameters[1];
      const bool is_plain = coins.p.data == nullptr && x.tensor->item_size == size_of<T> &&
                            dense_size(broadcast(x.tensor->axes, out.axes)) >= 0;
      start_sampler<ByRow>(outcome_kernel<Law, T, Real>{
          coins, broadcast_reader<real_of<T>>(x, out.axes),
          scalar::law<Law>::template from_chance<real_of<T>>(quiet.admit(coins.p.scalar)),
          is_plain});
    }
  } else if constexpr (Law == distribution::randint_between) {
    const auto bounds = parameters_of<Law, Real>(draws, out.axes);
    start_sampler<ByRow>(
        continuous_kernel<distribution::randint, T, Real, integer_bounds<Real>>{target, {bounds}});
    if constexpr (sizeof(T) >= 4) {
      using wide = std::uint64_t;
      start_sampler<ByRow>(continuous_kernel<distribution::randint, T, wide, integer_bounds<wide>>{
          target, {bounds}});
    }
  } else {
    // The loads of a tensor parameter would wait for each other from round to round.
    auto parameters = parameters_of<Law, prepared_for<T, Real>>(draws, out.axes);
    start_sampler<ByRow>(continuous_kernel<Law, T, Real, decltype(parameters)>{target, parameters},
                         !parameters.has_tensor);
  }
}

struct advance_kernel {
  STREW_ANYWHERE void operator()(isize /*thread*/) const { *position += count; }

  std::uint64_t* position;
  std::uint64_t count;
};

template <class Job>
class sampling_loop : public loop {
public:
  explicit sampling_loop(const Job& work)
      : work_(work), draws_(work.draws),
        on_device_(static_cast<const device_stream*>(draws_.own_state)) {}

  bool check_state(const char* op) {
    return on_device_ != nullptr
               ? on_device_->check_usable(op) &&
                     admit_memory(op, "the generator", on_device_->position(), use_)
               : check_not_capturing(
                     op, queue().stream,
                     "and each replay would repeat the numbers of a host generator; "
                     "use a strew::cuda::generator");
  }

  bool check_data(const char* op) const {
    return draws_.joint == nullptr || work_.inputs().empty() ||
           draws_.joint->for_tensors()(op, draws_, combined_shape(draws_));
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return is_read_in_place(draws_, tensor, out);
  }

  bool reserve(const char* op) {
    return draws_.rows == nullptr || work_.shape->size() == 0 ||
           upload_numbers(op, 3 * draws_.rows->count, rows_, [&](isize i) {
             const generator& own = draws_.gen[i / 3];
             const std::uint64_t state[] = {own.seed(), own.stream(), own.position()};
             return static_cast<isize>(state[i % 3]);
           });
  }

  void write(const device_tensor& out) const {
    const isize count = out.axes.size();
    with_positions(positions_for(draws_, count), [&](const stream_start& start) {
      draw_target target{start, out.data, count, element_map(out.axes, out.item_size),
                         false, {},       0};
      if (draws_.box != nullptr && count > 0) {
        const layout places = draws_.box->places(out.axes);
        target.offset += static_cast<std::uint64_t>(draws_.box->origin());
        target.is_scattered = dense_size(places) < 0;
        target.places = element_map(places, 1);
      }
      const bool is_aligned =
          reinterpret_cast<std::uintptr_t>(out.data) % static_cast<std::size_t>(out.item_size) == 0;
      target.plain_count =
          !target.is_scattered && is_aligned && dense_size(out.axes) >= 0 ? count : 0;
      work_.kernel(draws_, out, target);
    });
  }

protected:
  void with_positions(isize count, const auto& draw) const {
    const stream_point start = on_device_ != nullptr
                                   ? stream_point{on_device_->seed, on_device_->stream, 0}
                                   : take_positions(draws_, count);
    std::uint64_t* position = on_device_ != nullptr ? on_device_->position() : nullptr;
    draw(stream_start{scalar::philox_source(start.seed, start.stream), start.position, position,
                      rows_.data<std::uint64_t>(),
                      rows_.data() != nullptr ? count / draws_.rows->count : count});
    if (position != nullptr) {
      launch(1, advance_kernel{position, static_cast<std::uint64_t>(count)});
    }
  }

  const Job& work_;
  const device_draws& draws_;

private:
  const device_stream* on_device_;
  runtime::stream_use use_;
  device_buffer rows_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
