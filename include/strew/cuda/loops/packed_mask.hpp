#pragma once

// A mask as bits, with the number of true cells before each word of them. Any thread can then tell
// which element of the list belongs to its cell. That takes 2 bits of scratch memory for each cell.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/engine/bits.hpp"
#include "strew/engine/masked.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Both arrays have a last word with no cells.
struct mask_words {
  /// The 16 or more bits from `cell` on.
  STREW_ANYWHERE unsigned bits_from(isize cell) const {
    const std::uint64_t* word = bits + (cell >> 6);
    const auto skip = static_cast<int>(cell & 63);
    return static_cast<unsigned>(word[0] >> skip | (skip > 48 ? word[1] << (64 - skip) : 0));
  }

  STREW_ANYWHERE isize true_before(isize cell) const {
    const std::uint64_t earlier = bits[cell >> 6] & ((std::uint64_t{1} << (cell & 63)) - 1);
    return static_cast<isize>(before[cell >> 6]) + count_bits(earlier);
  }

  std::uint64_t* bits;
  std::uint64_t* before;
};

auto kernel_in_slot(gpu_kernels, masked_slot)
    -> void (*)(const masked_job<gpu_kernels>&, const device_tensor& out, mask_words);

template <bool IsInverted>
std::nullptr_t choose_kernel(reading<void> /*from*/, unpacks<IsInverted> /*key*/) {
  return nullptr;
}

struct pack_kernel {
  STREW_ANYWHERE void operator()(isize word) const {
    std::uint64_t bits = 0;
    STREW_OVER_REGISTERS
    for (int first = 0; first < 64; first += 16) {
      bits |= std::uint64_t{sixteen_from(word * 64 + first)} << first;
    }
    words.bits[word] = bits;
    words.before[word] = static_cast<std::uint64_t>(count_bits(bits));
  }

  STREW_ANYWHERE unsigned sixteen_from(isize cell) const {
    auto row = static_cast<std::uint64_t>(cell);
    if (cell < count && static_cast<isize>(by_row.take_remainder(row)) + 16 <= row_length) {
      return mask.load<16>(cells.at(cell).of[0], cells.step(), 0xFFFF);
    }
    unsigned bits = 0;
    STREW_KEEP_LOOP
    for (int lane = 0; lane < 16 && cell + lane < count; ++lane) {
      bits |= mask.at(cells.at(cell + lane).of[0]) ? 1U << lane : 0U;
    }
    return bits;
  }

  mask_words words;
  truth_source mask;
  isize count;
  isize row_length;
  divider by_row;
  offset_map<1> cells;
};

class packed_mask {
public:
  /// `cells` is a layout of the mask.
  void ask(device_scratch& scratch, const layout& cells) {
    count_ = (cells.size() + 63) / 64 + 1;
    memory_ = scratch.ask(count_, 16);
  }

  /// A template, so that only files that need it compile the scan.
  template <class Kernel = pack_kernel>
  [[nodiscard]] bool pack(const char* op, const device_tensor& mask, const layout& cells) const {
    const plan<1> nest(order::logical, {{cells, mask.item_size}});
    const isize row_length = nest.axes[0].extent;
    return launch(count_, Kernel{words(), truth_source(mask), nest.size, row_length,
                                 divider(row_length), offset_map<1>(nest)}) &&
           runtime::exclusive_sum(op, queue().stream, words().before, count_);
  }

  mask_words words() const {
    return {memory_.data<std::uint64_t>(), memory_.data<std::uint64_t>() + count_};
  }

  /// The number of true cells, in device memory.
  const std::uint64_t* total() const { return words().before + count_ - 1; }

private:
  scratch_part memory_;
  isize count_ = 0;
};

/// A mask that a loop counts in order to check it, and may then go through. A refusal must not wait
/// for each repeat of the mask to be counted. Only the files that use a `User` compile the scan.
template <class User>
class counted_mask {
public:
  /// `mask` broadcasts to `shape`. With `merges`, a cell is all that its byte repeats over.
  counted_mask(const device_tensor& mask, const layout& shape, bool merges)
      : mask_(mask), shape_(shape), merges_(merges) {}

  /// For a shape that is not empty.
  [[nodiscard]] bool start_count(const char* op, device_scratch& scratch) {
    const layout distinct = without_repeats(cells());
    counted_ = distinct.size() == cells().size() ? &all_ : &once_;
    per_cell_ = shape_.size() / distinct.size();
    counted_->ask(scratch, distinct);
    return scratch.allocate(op) && counted_->pack(op, mask_, distinct);
  }

  /// In device memory: the number of selected elements, over `per_cell()`.
  const std::uint64_t* true_cells() const { return counted_->total(); }
  isize per_cell() const { return per_cell_; }

  /// The number of selected elements, which it waits for.
  [[nodiscard]] bool count(const char* op, device_scratch& scratch, isize& selected) {
    selected = 0;
    const bool is_known = shape_.size() == 0 || (check_may_wait(op) && start_count(op, scratch) &&
                                                 runtime::read_back(queue().stream, &selected,
                                                                    true_cells(), sizeof selected));
    selected *= per_cell_;
    return is_known;
  }

  /// For the write, unless the count has packed all of it.
  void ask(device_scratch& scratch) {
    must_pack_ = counted_ != &all_ && shape_.size() != 0;
    if (must_pack_) {
      all_.ask(scratch, cells());
    }
  }

  [[nodiscard]] bool pack(const char* op) const {
    return !must_pack_ || all_.pack(op, mask_, cells());
  }

  mask_words words() const { return all_.words(); }

private:
  layout cells() const { return merges_ ? cell_axes(mask_.axes, shape_) : mask_.axes; }

  const device_tensor& mask_;
  const layout& shape_;
  bool merges_;
  bool must_pack_ = false;
  isize per_cell_ = 0;
  packed_mask all_;
  packed_mask once_;
  packed_mask* counted_ = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
