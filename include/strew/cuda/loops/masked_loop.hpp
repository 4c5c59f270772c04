#pragma once

// masked_scatter and masked_select pack their mask, and then each thread moves one piece of the
// tensor to or from its place in the list.

#include "strew/cuda/loops/copy.hpp"
#include "strew/cuda/loops/packed_mask.hpp"
#include "strew/cuda/loops/verify.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The plan's members are the tensor, the number of an element's cell, and its number in that cell.
template <class Source, masked_move Move>
struct masked_kernel {
  STREW_ANYWHERE void operator()(isize thread) const {
    const auto [at, lanes] = pieces.at(thread);
    if (lanes == 0) {
      return;
    }
    const unsigned bits = mask.bits_from(at.of[1]);
    const unsigned chosen = lanes & (cell_size == 1 ? bits : 0 - (bits & 1U));
    if (chosen == 0) {
      return;
    }
    const isize packed = packed_places.at(mask.true_before(at.of[1]) * cell_size + at.of[2]).of[0];
    if constexpr (Move == masked_move::expand) {
      src.load(packed, packed_places.step(), chosen)
          .store_some(dst + at.of[0], pieces.step(0), lanes, chosen);
    } else {
      src.load(at.of[0], pieces.step(0), lanes).store(dst + packed, packed_places.step(), chosen);
    }
  }

  std::byte* dst;
  Source src;
  mask_words mask;
  isize cell_size;
  piece_map<3> pieces;
  offset_map<1> packed_places;
};

template <class Source, masked_move Move>
void start_masked(const masked_job<gpu_kernels>& work, const device_tensor& out, mask_words mask) {
  const layout& shape = work.masked;
  const device_tensor read = work.source.with(broadcast(work.source.axes, shape));
  const device_tensor& tensor = Move == masked_move::expand ? out : read;
  const device_tensor& packed = Move == masked_move::expand ? work.source : out;
  const layout cells = dense(cell_axes(work.mask.axes, shape));
  layout cell_numbers = dense(shape);
  layout numbers_in_cell = cell_numbers;
  for (int a = 0; a < shape.rank; ++a) {
    cell_numbers.strides[a] = a < cells.rank ? cells.strides[a] : 0;
    numbers_in_cell.strides[a] *= a < cells.rank ? 0 : 1;
  }
  const plan<3> nest(order::logical,
                     {{tensor.axes, tensor.item_size}, {cell_numbers, 1}, {numbers_in_cell, 1}});
  const offset_map<1> packed_places = element_map(packed.axes, packed.item_size);
  const piece_map<3> pieces(nest, tensor.data, tensor.item_size,
                            packed_places.is_line() ? lanes_for<Source::size> : 1);
  launch(pieces.threads(), masked_kernel<Source, Move>{out.data, Source(work.source), mask,
                                                       elements_per_cell(work.mask.axes, shape),
                                                       pieces, packed_places});
}

template <class Source, std::size_t Size, masked_move Move>
auto choose_kernel(reading<Source> /*from*/, moves_masked<Size, Move> /*key*/) {
  return &start_masked<source_or<Source, Size>, Move>;
}

struct count_check {
  STREW_ANYWHERE isize selected() const { return static_cast<isize>(*true_cells) * per_cell; }
  STREW_ANYWHERE bool is_bad(isize /*only*/) const { return !is_enough(rule, values, selected()); }
  STREW_ANYWHERE void record(isize /*only*/, std::byte* found) const {
    chunk_of(selected()).store(found);
  }

  const std::uint64_t* true_cells;
  isize per_cell;
  value_count rule;
  isize values;
};

struct count_facts {
  struct plain_shape {
    plain_shape() = default;
    explicit plain_shape(const layout& axes) : rank(axes.rank) {
      std::copy_n(axes.shape, rank, extents);
    }

    layout as_layout() const {
      layout axes;
      std::for_each(extents, extents + rank, [&](isize extent) { axes.push(extent, 0); });
      return axes;
    }

    int rank = 0;
    isize extents[max_rank] = {};
  };

  void report(const std::byte* found) const {
    static_cast<void>(check_count(op, rule, mask.as_layout(), packed_places.as_layout(),
                                  load_element<isize>(found)));
  }

  const char* op;
  value_count rule;
  plain_shape mask;
  plain_shape packed_places;
};

template <std::same_as<masked_job<gpu_kernels>> Job>
class masked_loop : public loop {
public:
  explicit masked_loop(Job& work) : work_(work), mask_(work.mask, work.masked, true) {}

  bool check_state(const char* op) const { return work_.packed != nullptr || check_may_wait(op); }

  bool check_data(const char* op, device_scratch& scratch) {
    const layout* packed = work_.packed;
    const isize size = work_.masked.size();
    if (packed != nullptr && work_.rule == value_count::at_least && packed->size() >= size) {
      return true;
    }
    if (packed != nullptr && size != 0 && queue().is_deferred) {
      using shape = count_facts::plain_shape;
      return mask_.start_count(op, scratch) &&
             verify(op, 1,
                    count_check{mask_.true_cells(), mask_.per_cell(), work_.rule, packed->size()},
                    count_facts{op, work_.rule, shape(work_.mask.axes), shape(*packed)});
    }
    isize selected = 0;
    return mask_.count(op, scratch, selected) && work_.accept_count(op, selected);
  }

  void ask(device_scratch& scratch) { mask_.ask(scratch); }
  bool ready(const char* op) const { return mask_.pack(op); }

  void write(const device_tensor& out) const {
    if (work_.move == masked_move::compress &&
        work_.packed != nullptr) { // a gradient ends in zeros
      clear_elements(out);
    }
    work_.kernel(work_, out, mask_.words());
  }

private:
  Job& work_;
  counted_mask<Job> mask_;
};

template <std::same_as<masked_job<gpu_kernels>> Job>
masked_loop<Job> loop_for(Job& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
