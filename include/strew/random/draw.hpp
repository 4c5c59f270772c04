#pragma once

#include <algorithm>

#include "strew/random/default_generator.hpp"
#include "strew/random/parameter.hpp"

namespace strew::detail::inline STREW_BUILD {

/// A checked request to fill `out`. See `sample_batch` for the parameters.
struct sample_job {
  const operand& out;
  parameter& location;
  parameter& scale;
  double least = 0;
  double greatest = 0;
};

/// The loop of the random ops: calls `draw(first, batch)` for contiguous batches that cover `out`
/// in logical order, where `first` is the batch's place in that order. `cost` is that of one
/// element, as in `split`; 0 keeps the batches on this thread and in order.
[[gnu::noinline]] inline void for_each_batch(const sample_job& job, isize cost,
                                             function_ref<void(isize, const sample_batch&)> draw) {
  const traps_off quiet;
  const sequence out(job.out);
  const isize most = std::min(
      {staging::capacity / job.out.item_size, job.location.capacity(), job.scale.capacity()});
  split(out.size(), cost).run([&](isize /*task*/, isize begin, isize end) {
    staging samples;
    staging locations;
    staging scales;
    for (isize n = 0; begin < end; begin += n) {
      n = out.trim(begin, std::min(end - begin, most));
      std::byte* place = out.window(begin, n, samples);
      draw(begin, {place, n, job.location.read(begin, n, locations, samples),
                   job.scale.read(begin, n, scales, samples), job.least, job.greatest});
      out.commit(begin, n, place, samples);
    }
  });
}

template <class G>
concept philox_generator =
    std::same_as<G, generator> || std::same_as<std::remove_const_t<G>, default_generator>;

template <distribution Law, class T, class Real, philox_generator G>
void draw(const sample_job& job, G& gen) {
  void (*kernel)(const stream_point&, const sample_batch&) = nullptr;
  if constexpr (Law == distribution::bernoulli) {
    kernel = STREW_KERNEL(draw_bernoulli<T, Real>);
  } else {
    kernel = STREW_KERNEL(draw_continuous < Law, Real,
                          float16_type<T> ? element_traits<T>::format : float16_format::none >);
  }
  const generator start = reserve(gen, job.out.axes.size());
  constexpr isize cost = Law == distribution::bernoulli ? 16 : 64;
  for_each_batch(job, cost, [&](isize first, const sample_batch& batch) {
    kernel({start.seed(), start.stream(), start.position() + static_cast<std::uint64_t>(first)},
           batch);
  });
}

} // namespace strew::detail::inline STREW_BUILD
