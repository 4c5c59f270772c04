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
    const isize listed = list.at(mask.true_before(at.of[1]) * cell_size + at.of[2]).of[0];
    if constexpr (Move == masked_move::expand) {
      src.load(listed, list.step(), chosen)
          .store_some(dst + at.of[0], pieces.step(0), lanes, chosen);
    } else {
      src.load(at.of[0], pieces.step(0), lanes).store(dst + listed, list.step(), chosen);
    }
  }

  std::byte* dst;
  Source src;
  mask_words mask;
  isize cell_size;
  piece_map<3> pieces;
  offset_map<1> list;
};

template <class Source, masked_move Move>
void start_masked(const masked_job& work, const operand& out, mask_words mask) {
  const layout& shape = work.masked;
  const operand read = work.other.with(broadcast(work.other.axes, shape));
  const operand& tensor = Move == masked_move::expand ? out : read;
  const operand& listed = Move == masked_move::expand ? work.other : out;
  const layout cells = dense(cell_axes(work.mask.axes, shape));
  layout cell_numbers = dense(shape);
  layout numbers_in_cell = cell_numbers;
  for (int a = 0; a < shape.rank; ++a) {
    cell_numbers.strides[a] = a < cells.rank ? cells.strides[a] : 0;
    numbers_in_cell.strides[a] *= a < cells.rank ? 0 : 1;
  }
  const plan<3> loops(order::logical,
                      {{tensor.axes, tensor.item_size}, {cell_numbers, 1}, {numbers_in_cell, 1}});
  const offset_map<1> list = element_map(listed.axes, listed.item_size);
  const piece_map<3> pieces(loops, tensor.data, tensor.item_size,
                            list.is_line() ? lanes_for<Source::size> : 1);
  launch(pieces.threads(),
         masked_kernel<Source, Move>{out.data, Source(work.other), mask,
                                     elements_per_cell(work.mask.axes, shape), pieces, list});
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
    static_cast<void>(
        check_count(op, rule, mask.as_layout(), list.as_layout(), load_element<isize>(found)));
  }

  const char* op;
  value_count rule;
  plain_shape mask;
  plain_shape list;
};

template <std::same_as<masked_job> Job>
class masked_loop : public loop {
public:
  explicit masked_loop(Job& work) : work_(work), cells_(cell_axes(work.mask.axes, work.masked)) {}

  bool check_data(const char* op) {
    const isize size = work_.masked.size();
    const bool defers = queue().is_deferred && work_.list != nullptr;
    if (size == 0) {
      return (work_.list != nullptr || check_may_wait(op)) && work_.accept_count(op, 0);
    }
    const bool may_not_fit = work_.move == masked_move::expand && work_.other.may_not_fit();
    if (work_.list != nullptr && work_.rule == value_count::at_least && !may_not_fit &&
        work_.list->size() >= size) {
      return true;
    }
    // A refusal must not wait for each repeat of the mask to be counted.
    const layout distinct = without_repeats(cells_);
    packed_mask once;
    packed_mask& counted = distinct.size() == cells_.size() ? mask_ : once;
    if (!(defers || check_may_wait(op)) || !counted.pack(op, work_.mask, distinct)) {
      return false;
    }
    const isize per_cell = size / distinct.size();
    return check_selected(op, counted, per_cell, defers) &&
           (!may_not_fit ||
            gpu::check_fit(op, work_.other, work_.other.axes, {counted.total(), per_cell}));
  }

  bool reserve(const char* op) {
    return mask_.is_packed() || work_.masked.size() == 0 ||
           mask_.pack(op, work_.mask, cell_axes(work_.mask.axes, work_.masked));
  }

  void write(const operand& out) const {
    if (work_.move == masked_move::compress && work_.list != nullptr) { // a gradient ends in zeros
      std::byte zero[32] = {};
      STREW_ASSERT(out.item_size <= size_of<decltype(zero)>);
      gpu::copy_elements(out, {zero, out.item_size, out.copy, layout(), nullptr, true});
    }
    work_.kernel.template as<void (*)(const Job&, const operand&, mask_words)>()(work_, out,
                                                                                 mask_.words());
  }

private:
  bool check_selected(const char* op, const packed_mask& counted, isize per_cell, bool defers) {
    if (defers) {
      using shape = count_facts::plain_shape;
      return verify(op, 1, count_check{counted.total(), per_cell, work_.rule, work_.list->size()},
                    count_facts{op, work_.rule, shape(work_.mask.axes), shape(*work_.list)});
    }
    isize true_cells = 0;
    return counted.read_total(true_cells) && work_.accept_count(op, true_cells * per_cell);
  }

  Job& work_;
  layout cells_;
  packed_mask mask_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
