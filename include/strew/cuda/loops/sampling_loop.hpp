#pragma once

// The loop of the random ops: a check for each tensor parameter, then one kernel.

#include "strew/cuda/loops/call_streams.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

auto kernel_in_slot(gpu_kernels, sampler_slot)
    -> void (*)(const device_draws&, const device_tensor& out, const draw_target&);

/// With `in_rounds`, a thread takes four counters, and so sets up once for them.
template <bool ByRow, class Sampler>
void start_sampler(const Sampler& sampler, bool in_rounds = false) {
  const draw_target& target = sampler.target();
  if (target.count == 0) {
    return;
  }
  if constexpr (ByRow) {
    const isize in_row = counters_for(target.row_size, Sampler::per_group);
    launch(target.count / target.row_size * in_row,
           from_row_streams<Sampler>{sampler, divider(in_row)});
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
          one_lane::law<Law>::template from_chance<real_of<T>>(quiet.admit(coins.p.scalar)),
          is_plain});
    }
  } else if constexpr (delegates<Law>) {
    constexpr distribution delegate = one_lane::law<Law>::delegate;
    const auto own = parameters_of<Law, Real>(draws, out.axes);
    start_sampler<ByRow>(continuous_kernel<delegate, T, Real, delegated<Law, Real>>{target, {own}});
    if constexpr (sizeof(T) >= 4) {
      using wide = std::uint64_t;
      start_sampler<ByRow>(
          continuous_kernel<delegate, T, wide, delegated<Law, wide>>{target, {own}});
    }
  } else {
    // The loads of a tensor parameter would wait for each other from round to round.
    auto parameters = parameters_of<Law, prepared_for<T, Real>>(draws, out.axes);
    start_sampler<ByRow>(continuous_kernel<Law, T, Real, decltype(parameters)>{target, parameters},
                         !parameters.has_tensor);
  }
}

template <distribution Law, class T, class Real>
auto choose_kernel(reading<void> /*from*/, samples<Law, T, Real> /*key*/) {
  return &start_draws<Law, T, Real>;
}

template <distribution Law, class T, class Real>
auto choose_kernel(reading<void> /*from*/, samples_shard<Law, T, Real> /*key*/) {
  return &start_draws<Law, T, Real>;
}

template <distribution Law, class T, class Real>
auto choose_kernel(reading<void> /*from*/, samples_by_row<Law, T, Real> /*key*/) {
  return &start_draws<Law, T, Real, true>;
}

template <distribution Law>
auto choose_kernel(reading<void> /*from*/, replays_cuda<Law> /*key*/) {
  return choose_kernel(reading<void>(), replays<replays_cuda<Law>>());
}

template <class Job>
class sampling_loop : public loop {
public:
  explicit sampling_loop(const Job& work) : work_(work), draws_(work.draws), streams_(&draws_) {}

  bool check_state(const char* op) { return streams_.check_state(op); }

  bool check_data(const char* op, device_scratch& /*scratch*/) const {
    return work_.inputs().empty() ||
           (check_tensors(op, draws_.rules, draws_.parameters) &&
            (draws_.joint == nullptr ||
             draws_.joint->for_tensors()(op, draws_, combined_shape(draws_))));
  }

  bool takes_overlap(const operand& tensor, const operand& out) const {
    return is_read_in_place(draws_, tensor, out);
  }

  void ask(device_scratch& scratch) { streams_.ask(scratch, work_.shape->size()); }
  bool ready(const char* /*op*/) const { return streams_.ready(); }

  void write(const device_tensor& out) const {
    const isize count = out.axes.size();
    streams_.with_positions(positions_for(draws_, count), [&](const stream_start& start) {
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

private:
  const Job& work_;
  const device_draws& draws_;
  call_streams<Job> streams_;
};

template <std::derived_from<sampling_job<gpu_kernels>> Job>
sampling_loop<Job> loop_for(Job& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
