#pragma once

// The loop of the random ops. An element depends only on its position in logical order, so the
// result is cut into contiguous batches that any thread can draw: elements 4096 to 8191 start at
// the generator's position + 4096. A strided result is drawn into a buffer, and copied from there.

#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

using host_draws = draw_spec<cpu_kernels>;

/// Advances the generator past a result of `count` elements. A sequential one advances as it draws.
inline stream_point start_of_draws(const host_draws& draws, isize count) {
  return draws.own_state != nullptr ? stream_point{}
                                    : take_positions(draws, positions_for(draws, count));
}

/// Advances the generators past a result of `count` elements, and tells where each of those draws.
class call_streams {
public:
  call_streams(const host_draws& draws, isize count)
      : draws_(draws),
        row_size_(draws.rows != nullptr && count > 0 ? count / draws.rows->count : count),
        start_(start_of_draws(draws, count)) {}

  stream_point at(isize element) const {
    if (draws_.rows == nullptr || draws_.gen == nullptr) {
      return {start_.seed, start_.stream, start_.position + static_cast<std::uint64_t>(element)};
    }
    const generator& own = draws_.gen[element / row_size_];
    return {own.seed(), own.stream(),
            own.position() - static_cast<std::uint64_t>(left_in_stream(element))};
  }

  /// The state of the sequential generator that draws this element, or null.
  void* own_state(isize element) const {
    return draws_.rows == nullptr || draws_.own_state == nullptr
               ? draws_.own_state
               : static_cast<std::byte*>(draws_.own_state) +
                     element / row_size_ * draws_.rows->step;
  }

  /// How many elements each generator draws.
  isize stream_size() const { return row_size_; }

  /// How many elements from this one on share its stream.
  isize left_in_stream(isize element) const {
    return row_size_ - (draws_.rows != nullptr ? element % row_size_ : element);
  }

private:
  const host_draws& draws_;
  isize row_size_;
  stream_point start_;
};

/// One number of 4 or 8 bytes, as the widest vector.
struct repeated_number {
  parameter_span fill(const std::byte* number, isize size) {
    const std::uint64_t bits = size == 8 ? load_element<std::uint64_t>(number)
                                         : load_element<std::uint32_t>(number) * 0x100000001U;
    const std::uint64_t pair[] = {bits, bits};
    STREW_UNROLL(4)
    for (int at = 0; at < 8; at += 2) {
      std::memcpy(words + at, pair, sizeof pair);
    }
    return {reinterpret_cast<const std::byte*>(words), 0};
  }

  std::uint64_t words[8];
};

/// The parameters of a job that has only scalars, as its kernel takes them.
class scalar_parameters {
public:
  using sample_buffer = wide_staging;

  explicit scalar_parameters(const sampling_job<cpu_kernels>& work) {
    const host_draws& draws = work.draws;
    if (const auto* joint = draws.joint) {
      for (isize p = joint->prepared_count - 1; p >= 0; --p) {
        spans[p] = numbers_[p].fill(work.prepared[p], joint->prepared_size);
      }
      return;
    }
    const parameter<cpu_kernels>* given = draws.parameters;
    for (isize p = std::ssize(draws.rules) - 1; p >= 0; --p) {
      spans[p] = numbers_[p].fill(given[p].scalar, given[p].size);
    }
  }

  /// Readies `spans` for up to `count` elements from `begin` on, and returns for how many.
  static isize read(isize /*begin*/, isize count) { return count; }

  parameter_span spans[max_prepared];

private:
  repeated_number numbers_[max_prepared];
};

/// Each thread has its own `Parameters(given...)`.
template <class Parameters>
STREW_NOINLINE void draw_batches(const sampling_job<cpu_kernels>& work, const host_tensor& out,
                                 const auto&... given) {
  using sample_buffer = typename Parameters::sample_buffer;
  const traps_off quiet;
  const host_draws& draws = work.draws;
  const sequence result(out);
  const call_streams streams(draws, result.size());
  isize origin = 0;
  layout places;
  if (draws.box != nullptr && result.size() > 0) {
    origin = draws.box->origin();
    places = draws.box->places(out.axes);
  }
  const split pieces(result.size(), draws.own_state != nullptr ? 0 : draws.cost);
  pieces.run([&](isize /*piece*/, isize begin, isize end) {
    sample_buffer samples;
    Parameters parameters(given...);
    const isize most = result.is_contiguous(begin, end - begin)
                           ? end - begin
                           : sample_buffer::capacity / out.item_size;
    sample_batch batch{nullptr, 0, {},     parameters.spans, nullptr, streams.stream_size(),
                       &places, 0, nullptr};
    for (; begin < end; begin += batch.count) {
      const isize left = streams.left_in_stream(begin);
      batch.count = parameters.read(begin, result.trim(begin, std::min({end - begin, most, left})));
      batch.out = result.place_for(begin, batch.count, samples.bytes);
      batch.start = streams.at(origin + begin);
      batch.own_state = streams.own_state(begin);
      batch.first = batch.total - left;
      work.kernel(batch);
      result.commit(begin, batch.count, batch.out, samples.bytes);
    }
  });
}

class sampling_loop : public loop {
public:
  explicit sampling_loop(const sampling_job<cpu_kernels>& work) : work_(work) {}

  void write(const host_tensor& out) const { draw_batches<scalar_parameters>(work_, out, work_); }

private:
  const sampling_job<cpu_kernels>& work_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
