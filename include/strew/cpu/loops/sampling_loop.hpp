#pragma once

// The loop of the random ops. An element depends only on its position in logical order, so the
// result is cut into contiguous batches that any thread can draw: elements 4096 to 8191 start at
// the generator's position + 4096. A strided result is drawn into a buffer, and copied from there.

#include "strew/cpu/loops/parameter_reader.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class sampling_loop : public loop {
public:
  explicit sampling_loop(const sampling_job& work) : draws_(work.request) {}

  bool check_data(const char* op) {
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      if (draws_.parameters[p].tensor != nullptr && !check_tensor(op, p)) {
        return false;
      }
    }
    return true;
  }

  STREW_NOINLINE void write(const operand& out) const {
    const traps_off quiet;
    const sequence result(out);
    const bool is_sequential = draws_.own_state != nullptr;
    const stream_point start =
        is_sequential ? stream_point{} : take_positions(draws_, result.size());
    const split pieces(result.size(), is_sequential ? 0 : draws_.cost);
    pieces.run([&](isize /*piece*/, isize begin, isize end) {
      staging samples;
      parameter_set parameters(draws_, out.axes);
      const isize most = parameters.capacity(out.item_size);
      sample_batch batch;
      batch.start = start;
      batch.own_state = draws_.own_state;
      batch.total = result.size();
      for (; begin < end; begin += batch.count) {
        batch.count = result.trim(begin, std::min(end - begin, most));
        batch.out = result.place_for(begin, batch.count, samples.bytes);
        batch.start.position = start.position + static_cast<std::uint64_t>(begin);
        parameters.read(begin, batch);
        draws_.kernel.as<sample_kernel>()(batch);
        result.commit(begin, batch.count, batch.out, samples.bytes);
      }
    });
  }

private:
  /// Threads only look for the first batch with a bad value, which this thread then searches.
  STREW_NOINLINE bool check_tensor(const char* op, std::size_t number) const {
    const traps_off quiet;
    const parameter& given = draws_.parameters[number];
    const allowed_values values(draws_.rules[number].values, draws_.real_size);
    const sequence reader(*given.tensor, without_repeats(given.tensor->axes));
    const isize most = staging::capacity / draws_.real_size;
    const split pieces(reader.size(), draws_.real_size);
    isize first_bad[split::max_pieces];
    first_bad[0] = -1;
    pieces.run([&](isize piece, isize begin, isize end) {
      staging buffer;

      for (; begin < end; begin += most) {
        const isize count = std::min(end - begin, most);
        const std::byte* converted = reader.read(begin, count, buffer.bytes);
        if (!given.check.as<range_kernel>()(converted, count, values.least, values.greatest)) {
          break;
        }
      }
      first_bad[piece] = begin < end ? begin : -1;
    });
    for (isize piece = 0; piece < pieces.count(); ++piece) {
      for (isize at = first_bad[piece]; at >= 0; ++at) {
        std::byte buffer[8];
        const std::byte* converted = reader.read(at, 1, buffer);
        if (!values.contain(converted)) {
          return refuse_parameter(op, draws_.rules[number], given, draws_.real_size,
                                  reader.address(at), converted);
        }
      }
    }
    return true;
  }

  const sampling_request& draws_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
