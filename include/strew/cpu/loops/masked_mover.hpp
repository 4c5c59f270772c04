#pragma once

// Moves the selected cells of a tensor to or from packed ones, a chunk at a time, in one of two
// ways.
//
//     mask     1 1 1 0 0 1 1 0
//     by runs  two copies, of 3 cells and of 2: for large cells, or few of them in strided memory
//     by cells one call of the vector kernel, with both sides as lines of memory

#include "strew/cpu/loops/mask_cells.hpp"
#include "strew/cpu/loops/result_writer.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class masked_mover {
public:
  /// `tensor` has the shape that `mask` was made for. If `result` is open, it is that writer's, and
  /// its units are the cells.
  masked_mover(masked_move move, kernel_in<cpu_kernels, masked_slot> kernel, const mask_cells& mask,
               const host_tensor& tensor, const host_tensor& line, const result_writer& result)
      : result_(result), move_(move), kernel_(kernel), mask_(mask), tensor_(tensor), packed_(line),
        cell_(mask.cell_size()), cell_bytes_(cell_ * tensor.value_size()),
        room_(packed_.is_contiguous(0, packed_.size()) ? wide_staging::capacity
                                                       : staging::capacity) {}

  STREW_NOINLINE void run() const {
    mask_.for_each_section([&](const mask_cells::section& part) {
      if (part.selected == part.count) {
        move_run(part.first, part.packed, part.count);
      } else if (part.selected == 0) {
        keep(part.first, part.first + part.count);
      } else {
        isize packed = part.packed;
        mask_.read(
            part.first, part.first + part.count, [&](const std::byte* mask, isize first, isize n) {
              const chunk whole{mask, first, n, packed, n == part.count ? part.selected : -1};
              packed += has_tiles() ? move_in_tiles(whole) : move_in_chunks(whole);
            });
      }
      result_.finish();
    });
  }

private:
  /// From this size on, a cell is worth a copy call of its own.
  static constexpr isize run_bytes = 256;

  /// `count` cells from cell `first` of the tensor on, whose packed elements start at `packed`.
  struct chunk {
    const std::byte* mask;
    isize first;
    isize count;
    isize packed;
    isize selected; // or -1, if not yet counted
  };

  bool has_tiles() const { return result_.is_open() && cell_bytes_ < run_bytes; }

  /// Returns how many cells it selects.
  STREW_NOINLINE isize move_in_tiles(const chunk& whole) const {
    isize selected = 0;
    result_.edit(
        whole.first, whole.first + whole.count, [&](std::byte* tile, isize first, isize last) {
          const std::byte* mask = whole.mask + (first - whole.first);
          const isize found = mask_.count_bytes(mask, last - first);
          if (found > 0) {
            const chunk part{mask, first, last - first, whole.packed + selected, found};
            // A tile that is itself on the stack leaves no room for the wide buffer.
            part.count* cell_bytes_ <= staging::capacity ? move_through<staging>(part, tile)
                                                         : move_through<wide_staging>(part, tile);
          }
          selected += found;
        });
    return selected;
  }

  /// Cuts `whole` into chunks that fit the buffers, and returns how many cells it selects.
  isize move_in_chunks(const chunk& whole) const {
    const bool needs_no_buffer = cell_ == 1 && whole.selected > 0 &&
                                 is_line(tensor_, whole.first, whole.count) &&
                                 is_line(packed_, whole.packed, whole.selected);
    const bool fits =
        needs_no_buffer || cell_bytes_ >= run_bytes || whole.count * cell_bytes_ <= room_;
    const isize most = fits ? whole.count : room_ / cell_bytes_;
    isize selected = 0;
    for (isize done = 0, n = 0; done < whole.count; done += n) {
      const isize first = whole.first + done;
      n = std::min(whole.count - done, most);
      n = cell_ == 1 ? tensor_.trim(first, n) : n;
      const bool is_counted = n == whole.count && whole.selected >= 0;
      const chunk part{whole.mask + done, first, n, whole.packed + selected,
                       is_counted ? whole.selected : mask_.count_bytes(whole.mask + done, n)};
      if (part.selected == 0) {
        keep(first, first + n);
      } else if (prefers_runs(part)) {
        move_by_runs(part);
      } else {
        move_through<wide_staging>(part, nullptr);
      }
      selected += part.selected;
    }
    return selected;
  }

  /// Runs cost a call each, but touch only what is selected and need no buffer for the tensor.
  bool prefers_runs(const chunk& part) const {
    const isize elements = part.count * cell_;
    return cell_bytes_ >= run_bytes || part.selected == part.count ||
           (part.selected * 32 < elements && !tensor_.is_line(part.first * cell_, elements));
  }

  STREW_NOINLINE void move_run(isize in_tensor, isize in_packed, isize cells) const {
    if (move_ == masked_move::compress) {
      packed_.copy_from(in_packed * cell_, tensor_, in_tensor * cell_, cells * cell_);
    } else if (result_.is_open() && packed_.is_contiguous(in_packed * cell_, cells * cell_)) {
      result_.take(in_tensor * cell_bytes_, (in_tensor + cells) * cell_bytes_,
                   packed_.address(in_packed * cell_));
    } else {
      tensor_.copy_from(in_tensor * cell_, packed_, in_packed * cell_, cells * cell_);
    }
  }

  /// For cells that the mask leaves.
  STREW_NOINLINE void keep(isize begin, isize end) const {
    if (result_.is_open()) {
      result_.keep(begin * cell_bytes_, end * cell_bytes_);
    }
  }

  void move_by_runs(const chunk& part) const {
    isize next = part.packed;
    isize done = part.first;
    STREW_KERNEL(visit_runs)(part.mask, part.count, [&](isize first, isize length) {
      keep(std::exchange(done, part.first + first + length), part.first + first);
      move_run(part.first + first, std::exchange(next, next + length), length);
    });
    keep(done, part.first + part.count);
  }

  /// Cells that lie `step` bytes apart: in their tensor if they do so there, or else in a buffer.
  struct cell_line {
    std::byte* data;
    isize step;
  };

  /// A repeated value is worth expanding, as the vector kernel can then take it.
  static bool is_line(const sequence& side, isize first, isize count) {
    return side.step() != 0 && side.is_line(first, count);
  }

  STREW_NOINLINE cell_line line_in(const sequence& side, isize first, isize cells,
                                   std::span<std::byte> buffer) const {
    if (cell_ == 1 && is_line(side, first, cells)) {
      return {side.address(first), side.step()};
    }
    STREW_ASSERT(cells * cell_bytes_ <= std::ssize(buffer) ||
                 side.is_contiguous(first * cell_, cells * cell_));
    return {side.read(first * cell_, cells * cell_, buffer.data()), cell_bytes_};
  }

  template <class Buffer>
  STREW_NOINLINE void move_through(const chunk& part, std::byte* tile) const {
    Buffer buffer;
    move_by_cells(part, tile, buffer.bytes);
  }

  /// A `tile` stands in for the tensor's cells.
  STREW_NOINLINE void move_by_cells(const chunk& part, std::byte* tile,
                                    std::span<std::byte> buffer) const {
    // If the packed side needs its half, the chunk is short enough for the tensor to fit the other.
    const std::span packed_buffer = buffer.subspan(tile != nullptr ? 0 : staging::capacity);
    const cell_line tensor = tile != nullptr ? cell_line{tile, cell_bytes_}
                                             : line_in(tensor_, part.first, part.count, buffer);
    const cell_line line = line_in(packed_, part.packed, part.selected, packed_buffer);
    const bool compresses = move_ == masked_move::compress;
    const cell_line& dst = compresses ? line : tensor;
    const cell_line& src = compresses ? tensor : line;
    kernel_({dst.data,
             src.data,
             part.mask,
             {part.count, dst.step, src.step},
             part.selected,
             cell_bytes_});
    if (compresses) {
      packed_.commit(part.packed * cell_, part.selected * cell_, line.data, packed_buffer.data());
    } else {
      tensor_.commit(part.first * cell_, part.count * cell_, tensor.data, buffer.data());
    }
  }

  const result_writer& result_;
  masked_move move_;
  kernel_in<cpu_kernels, masked_slot> kernel_;
  const mask_cells& mask_;
  sequence tensor_;
  sequence packed_;
  isize cell_; // elements in one
  isize cell_bytes_;
  isize room_; // bytes of the buffer that the tensor may use
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
