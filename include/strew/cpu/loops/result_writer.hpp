#pragma once

// Writes the result of a call that is out of place, each byte of it once. A loop goes through the
// result in the order of its memory, and has three ways to write a range of it:
//
//     keep   from `x`
//     take   from elsewhere
//     edit   from `x`, a tile at a time, which the op changes while it is in the nearest cache
//
// A result that outgrows the cache is stored past it, so that its old contents are never fetched.
// Its tiles are then put together on the stack.

#include "strew/cpu/kernels/results.hpp"
#include "strew/cpu/loops/copy.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class result_writer {
public:
  /// Returns whether `x` and the result are worth it, and one run of memory each, in the same
  /// order.
  STREW_NOINLINE bool fits(const op_call<cpu_kernels>& call) {
    const isize item_size = call.out.item_size;
    const plan<2> nest(order::memory, {{call.out.axes, item_size}, {call.x.axes, item_size}});
    bytes_ = nest.size * item_size;
    // The system has just cleared the pages of a fresh result, and left them in the cache.
    streams_ = !call.is_fresh() && outgrows_cache(bytes_);
    return bytes_ >= least_written_once && call.x.conversion == nullptr &&
           nest.axes[0].extent == nest.size && nest.axes[0].steps[0] == item_size &&
           nest.axes[0].steps[1] == item_size && nest.origins[0] == 0 && nest.origins[1] == 0;
  }

  /// Takes on a call that fits. Tasks and tiles have whole units of this many bytes.
  STREW_NOINLINE bool open(const op_call<cpu_kernels>& call, isize unit,
                           std::span<host_input* const> inputs) {
    call_ = &call;
    unit_ = unit;
    units_ = bytes_ / unit;
    // An expression's buffers leave no room for a tile.
    streams_tiles_ = streams_ && unit <= staging::capacity;
    for (const host_input* tensor : inputs) {
      streams_tiles_ = streams_tiles_ && tensor->produce == nullptr;
    }
    tile_units_ = std::max<isize>((streams_tiles_ ? 1 : 2) * tile_bytes / unit, 1);
    return true;
  }

  bool is_open() const { return call_ != nullptr; }
  bool streams() const { return streams_; }
  isize bytes() const { return bytes_; }
  isize units() const { return units_; }
  std::byte* out() const { return call_->out.data; }
  const std::byte* x() const { return call_->x.data; }

  /// Shares the first `units` out among the threads, as `work(begin, end)`.
  STREW_NOINLINE void run(isize units, function_ref<void(isize, isize)> work) const {
    split(units, unit_).run([&](isize /*task*/, isize begin, isize end) {
      work(begin, end);
      finish();
    });
  }

  /// Each task must end with this.
  void finish() const {
    if (streams_) {
      STREW_KERNEL(finish_stores)();
    }
  }

  // These two count in bytes.

  void keep(isize begin, isize end) const { take(begin, end, x() + begin); }

  STREW_NOINLINE void take(isize begin, isize end, const std::byte* from) const {
    const isize bytes = end - begin;
    if (streams_ && bytes >= 64) {
      STREW_KERNEL(stream_bytes)(out() + begin, from, bytes);
    } else {
      STREW_KERNEL(copy_run)(out() + begin, from, bytes);
    }
  }

  /// Calls `change(tile, first, last)` for tiles that cover these units, each a copy of `x`.
  STREW_NOINLINE void edit(isize begin, isize end,
                           function_ref<void(std::byte*, isize, isize)> change) const {
    if (streams_tiles_) {
      return edit_on_stack(begin, end, change);
    }
    for (isize last = 0; begin < end; begin = last) {
      last = std::min(begin + tile_units_, end);
      STREW_KERNEL(copy_run)(out() + begin * unit_, x() + begin * unit_, (last - begin) * unit_);
      change(out() + begin * unit_, begin, last);
    }
  }

private:
  STREW_NOINLINE void edit_on_stack(isize begin, isize end,
                                    function_ref<void(std::byte*, isize, isize)> change) const {
    stack_buffer<staging::capacity + 64> buffer;
    std::byte* tile = buffer.bytes + reinterpret_cast<std::uintptr_t>(out() + begin * unit_) % 64;
    bool is_loaded = false;
    for (isize last = 0; begin < end; begin = last) {
      last = std::min(begin + tile_units_, end);
      const isize bytes = (last - begin) * unit_;
      if (!is_loaded) {
        STREW_KERNEL(copy_run)(tile, x() + begin * unit_, bytes);
      }
      change(tile, begin, last);
      is_loaded = bytes >= 64 && last + tile_units_ <= end;
      is_loaded ? STREW_KERNEL(turn_tile)(out() + begin * unit_, tile, x() + last * unit_, bytes)
                : take(begin * unit_, last * unit_, tile);
    }
  }

  const op_call<cpu_kernels>* call_ = nullptr;
  isize bytes_;
  isize unit_;
  isize units_;
  isize tile_units_;
  bool streams_ = false;
  bool streams_tiles_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
