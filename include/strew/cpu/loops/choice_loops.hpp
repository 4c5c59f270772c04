#pragma once

// multinomial builds the tree of each row while it checks the weights, and then draws from it.
// Threads share out the rows. randperm is one sequence of swaps.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/kernels/choices.hpp"
#include "strew/cpu/loops/sampling_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::same_as<category_job<cpu_kernels>> Job>
class category_loop : public loop {
public:
  explicit category_loop(const Job& work)
      : work_(work), draws_(work.draws), kernels_(work.kernels), shape_(work.row_length()),
        rows_(work.per_row == 0 ? 0 : work.rows().size()),
        drawing_(rows_,
                 draws_.own_state != nullptr ? 0 : std::min<isize>(work.per_row, 1 << 20) * 1024,
                 1) {}

  bool check_data(const char* op) {
    const isize marks = work_.replacement ? 0 : shape_.nodes_on(0) * size_of<std::uint16_t>;
    if (!nodes_.allocate(op, rows_, shape_.nodes() * size_of<double>) ||
        !taken_.allocate(op, rows_, marks) ||
        (needs_scratch() && !scratch_.allocate(op, drawing_.count(), scratch_bytes()))) {
      return false;
    }
    std::memset(taken_.data(), 0, static_cast<std::size_t>(rows_ * marks));
    const traps_off quiet;
    const plan<1> rows = rows_of(work_.weights);
    const split pieces(rows_, shape_.length * work_.weights.item_size);
    isize first_bad[split::max_pieces];
    std::fill_n(first_bad, pieces.count(), rows_);
    pieces.run([&](isize piece, isize begin, isize end) {
      while (begin < end && kernels_.build(row_at(rows, begin), work_.needed()) >= work_.needed()) {
        ++begin;
      }
      first_bad[piece] = begin < end ? begin : rows_;
    });
    const isize bad = *std::min_element(first_bad, first_bad + pieces.count());
    return bad == rows_ ||
           refuse_row(op, bad, kernels_.build(row_at(rows, bad), work_.needed()), work_.needed());
  }

  void write(const host_tensor& out) const {
    const traps_off quiet;
    const call_streams streams(draws_, out.axes.size());
    const plan<1> rows = rows_of(work_.weights);
    const plan<1> results = rows_of(out);
    drawing_.run([&](isize piece, isize begin, isize end) {
      for (isize row = begin; row < end; ++row) {
        kernels_.draw(row_at(rows, row, piece),
                      {out.data + results.offset(0, row), out.item_size,
                       broadcast_stride(out.axes, out.axes.rank - 1, out.axes.rank) * out.item_size,
                       work_.per_row, streams.at(row * work_.per_row),
                       streams.own_state(row * work_.per_row)});
      }
    });
  }

private:
  static plan<1> rows_of(host_tensor tensor) {
    --tensor.axes.rank;
    return {order::logical, {{tensor.axes, tensor.item_size}}};
  }

  bool needs_scratch() const {
    return draws_.own_state != nullptr ||
           (work_.replacement && guide_table::pays_for(shape_.length, work_.per_row));
  }

  isize scratch_bytes() const { return shape_.length * guide_table::bytes_per_weight; }

  weighted_row row_at(const plan<1>& rows, isize row, isize piece = 0) const {
    return {shape_,
            work_.weights.data + rows.offset(0, row),
            work_.row_step(),
            reinterpret_cast<double*>(nodes_.data()) + row * shape_.nodes(),
            work_.replacement
                ? nullptr
                : reinterpret_cast<std::uint16_t*>(taken_.data()) + row * shape_.nodes_on(0),
            scratch_.data() != nullptr ? scratch_.data() + piece * scratch_bytes() : nullptr};
  }

  const Job& work_;
  const host_draws& draws_;
  const cpu_kernels::categories& kernels_;
  tree_shape shape_;
  isize rows_;
  split drawing_;
  host_buffer nodes_;
  host_buffer taken_;
  host_buffer scratch_;
};

class permutation_loop : public loop {
public:
  explicit permutation_loop(const permutation_job<cpu_kernels>& work)
      : draws_(work.draws), kernel_(work.kernel) {}

  void write(const host_tensor& out) const {
    const isize count = out.axes.size();
    kernel_({out.data, out.item_size, broadcast_stride(out.axes, 0, 1) * out.item_size, count,
             start_of_draws(draws_, count), draws_.own_state});
  }

private:
  const host_draws& draws_;
  cpu_kernels::permutation kernel_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
