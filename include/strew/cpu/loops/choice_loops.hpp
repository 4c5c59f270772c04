#pragma once

// multinomial builds the tree of each row while it checks the weights, and then draws from it.
// Threads share out the rows. randperm is one sequence of swaps.

#include "strew/core/host_buffer.hpp"
#include "strew/cpu/kernels/choices.hpp"
#include "strew/cpu/loops/sampling_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <std::same_as<category_job> Job>
class category_loop : public sampling_loop {
public:
  explicit category_loop(const Job& work)
      : sampling_loop(work), work_(work), kernels_(draws_.kernel.as<category_kernels (*)()>()()),
        shape_(work.row_length()), rows_(work.count == 0 ? 0 : work.rows().size()) {}

  bool check_data(const char* op) {
    const isize marks = work_.replacement ? 0 : shape_.nodes_on(0) * size_of<std::uint16_t>;
    if (!sampling_loop::check_data(op) ||
        !nodes_.allocate(op, rows_, shape_.nodes() * size_of<double>) ||
        !taken_.allocate(op, rows_, marks) ||
        !scratch_.allocate(op, draws_.own_state != nullptr ? shape_.length : 0, 16)) {
      return false;
    }
    std::memset(taken_.data(), 0, static_cast<std::size_t>(rows_ * marks));
    const traps_off quiet;
    const plan<1> rows = rows_of(work_.weights());
    const split pieces(rows_, shape_.length * work_.weights().item_size);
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

  void write(const operand& out) const {
    const traps_off quiet;
    const stream_point start = start_of_draws(draws_, out.axes.size());
    const plan<1> rows = rows_of(work_.weights());
    const plan<1> results = rows_of(out);
    split(rows_, draws_.own_state != nullptr ? 0 : std::min<isize>(work_.count, 1 << 20) * 1024)
        .run([&](isize /*piece*/, isize begin, isize end) {
          for (isize row = begin; row < end; ++row) {
            kernels_.draw(
                row_at(rows, row),
                {out.data + results.offset(0, row),
                 broadcast_stride(out.axes, out.axes.rank - 1, out.axes.rank) * out.item_size,
                 work_.count,
                 {start.seed, start.stream,
                  start.position + static_cast<std::uint64_t>(row * work_.count)},
                 draws_.own_state});
          }
        });
  }

private:
  static plan<1> rows_of(operand tensor) {
    --tensor.axes.rank;
    return {order::logical, {{tensor.axes, tensor.item_size}}};
  }

  weighted_row row_at(const plan<1>& rows, isize row) const {
    return {shape_,
            work_.weights().data + rows.offset(0, row),
            work_.row_step(),
            reinterpret_cast<double*>(nodes_.data()) + row * shape_.nodes(),
            work_.replacement
                ? nullptr
                : reinterpret_cast<std::uint16_t*>(taken_.data()) + row * shape_.nodes_on(0),
            scratch_.data()};
  }

  const Job& work_;
  category_kernels kernels_;
  tree_shape shape_;
  isize rows_;
  host_buffer nodes_;
  host_buffer taken_;
  host_buffer scratch_;
};

class permutation_loop : public loop {
public:
  explicit permutation_loop(const permutation_job& work) : draws_(work.request) {}

  void write(const operand& out) const {
    const isize count = out.axes.size();
    draws_.kernel.as<permutation_kernel>()({out.data,
                                            broadcast_stride(out.axes, 0, 1) * out.item_size, count,
                                            start_of_draws(draws_, count), draws_.own_state});
  }

private:
  const sampling_request& draws_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
