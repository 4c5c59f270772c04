#pragma once

// The loop of the random ops. An element depends only on its position in logical order, so the
// result is cut into contiguous batches that any thread can draw: elements 4096 to 8191 start at
// the generator's position + 4096. A strided result is drawn into a buffer, and copied from there.

#include "strew/cpu/kernels/samplers.hpp"

#ifndef STREW_COMPILED
#include "strew/cpu/loops/call_streams.hpp"
#include "strew/cpu/loops/sequence.hpp"
#include "strew/cpu/loops/split.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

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
  const split tasks(result.size(), draws.own_state != nullptr ? 0 : draws.cost);
  tasks.run([&](isize /*task*/, isize begin, isize end) {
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

class sampling_gate {
public:
  sampling_gate(const sampling_job<cpu_kernels>& work, const operand& /*out*/) : work_(work) {}

  bool accepts(const dense_sizes& sizes) {
    size_ = sizes.out;
    return work_.draws.box == nullptr && work_.draws.rows == nullptr &&
           is_small(size_, work_.draws.cost);
  }

  void write(std::byte* out) const {
    const traps_off quiet;
    const scalar_parameters parameters(work_);
    void* own_state = work_.draws.own_state;
    sample_batch batch{out, size_, {}, parameters.spans, own_state, size_, nullptr, 0, nullptr};
    if (own_state == nullptr) {
      // Member by member: a wide load of the whole would wait for its narrow stores.
      const auto [seed, stream, position] = take_positions(work_.draws.gen, size_);
      batch.start.seed = seed;
      batch.start.stream = stream;
      batch.start.position = position;
    }
    work_.kernel(batch);
  }

private:
  const sampling_job<cpu_kernels>& work_;
  isize size_ = 0;
};

class sampling_loop : public loop {
public:
  using gate = sampling_gate;

  explicit sampling_loop(const sampling_job<cpu_kernels>& work) : work_(work) {}

  void write(const host_tensor& out) const { draw_batches<scalar_parameters>(work_, out, work_); }

private:
  const sampling_job<cpu_kernels>& work_;
};

sampling_loop loop_for(sampling_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
