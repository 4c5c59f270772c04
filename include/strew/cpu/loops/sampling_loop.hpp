#pragma once

// The loop of the random ops. An element depends only on its position in logical order, so the
// result is cut into contiguous batches that any thread can draw: elements 4096 to 8191 start at
// the generator's position + 4096. A strided result is drawn into a buffer, and copied from there.

#include "strew/cpu/loops/parameter_reader.hpp"
#include "strew/cpu/loops/split.hpp"
#include "strew/engine/sampling.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// Advances the generator past a result of `count` elements. A sequential one advances as it draws.
inline stream_point start_of_draws(const sampling_request& draws, isize count) {
  return draws.own_state != nullptr ? stream_point{}
                                    : take_positions(draws, positions_for(draws, count));
}

class sampling_loop : public loop {
public:
  explicit sampling_loop(const sampling_job& work) : draws_(work.request) {}

  bool check_data(const char* op) {
    for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
      if (draws_.parameters[p].tensor != nullptr && draws_.rules[p].values != allowed::anything &&
          !check_tensor(op, p)) {
        return false;
      }
    }
    return draws_.joint == nullptr || check_together(op);
  }

  bool takes_overlap(const input& tensor, const operand& out) const {
    return is_read_in_place(draws_, tensor, out);
  }

  STREW_NOINLINE void write(const operand& out) const {
    const traps_off quiet;
    const sequence result(out);
    const bool is_sequential = draws_.own_state != nullptr;
    stream_point start = start_of_draws(draws_, result.size());
    layout places;
    if (draws_.box != nullptr && result.size() > 0) {
      start.position += static_cast<std::uint64_t>(draws_.box->origin());
      places = draws_.box->places(out.axes);
    }
    const split pieces(result.size(), is_sequential ? 0 : draws_.cost);
    pieces.run([&](isize /*piece*/, isize begin, isize end) {
      staging samples;
      parameter_set parameters(draws_, out.axes);
      const bool needs_buffers =
          parameters.has_tensors() || !result.is_contiguous(begin, end - begin);
      const isize most = needs_buffers ? parameters.capacity(out.item_size) : end - begin;
      sample_batch batch;
      batch.start = start;
      batch.own_state = draws_.own_state;
      batch.total = result.size();
      batch.places = &places;
      batch.listed = nullptr;
      for (; begin < end; begin += batch.count) {
        batch.count = result.trim(begin, std::min(end - begin, most));
        batch.out = result.place_for(begin, batch.count, samples.bytes);
        batch.start.position = start.position + static_cast<std::uint64_t>(begin);
        batch.first = begin;
        parameters.read(begin, batch);
        draws_.kernel.as<sample_kernel>()(batch);
        result.commit(begin, batch.count, batch.out, samples.bytes);
      }
    });
  }

protected:
  const sampling_request& draws_;

private:
  STREW_COLD bool check_together(const char* op) const {
    layout shape;
    if (!combined_shape(draws_, shape)) {
      return true;
    }
    const traps_off quiet;
    parameter_set parameters(draws_, shape);
    sample_batch batch;
    for (isize begin = 0; begin < shape.size(); begin += batch.count) {
      batch.count = std::min(shape.size() - begin, parameters.capacity(1));
      parameters.read(begin, batch);
      for (isize i = 0; i < batch.count; ++i) {
        double values[max_parameters];
        for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
          values[p] = load_element<double>(batch.parameters[p].from(i).data);
        }
        if (!draws_.joint->accepts(values)) {
          const std::byte* given[max_parameters];
          for (std::size_t p = 0; p < draws_.rules.size(); ++p) {
            given[p] = parameters.given(p, begin + i);
          }
          return refuse_together(op, *draws_.joint, {draws_.parameters, draws_.rules.size()}, given,
                                 values);
        }
      }
    }
    return true;
  }

  /// Threads only look for the first batch with a bad value, which this thread then searches.
  STREW_NOINLINE bool check_tensor(const char* op, std::size_t number) const {
    const traps_off quiet;
    const parameter& given = draws_.parameters[number];
    const allowed_values values(draws_.rules[number].values, given.size);
    const sequence reader(*given.tensor, without_repeats(given.tensor->axes));
    const isize most = staging::capacity / given.size;
    const split pieces(reader.size(), given.size);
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
          return refuse_parameter(op, draws_.rules[number], given, reader.address(at), converted,
                                  row_finder(given.tensor->axes).row_of(at));
        }
      }
    }
    return true;
  }
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
