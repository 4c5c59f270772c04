#pragma once

// masked_scatter and masked_select count their mask, and then move in logical order. masked_fill
// needs neither the count nor that order, so it follows the destination's memory.

#include "strew/cpu/loops/fit.hpp"
#include "strew/cpu/loops/masked_mover.hpp"
#include "strew/engine/jobs.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class masked_loop : public loop {
public:
  explicit masked_loop(masked_job& work)
      : work_(work), mask_(work.mask, work.masked, work.other.item_size),
        counted_at_(work.mask.data) {}

  STREW_NOINLINE bool check_data(const char* op) {
    const operand& mask = work_.mask;
    const isize distinct = distinct_size(mask.axes);
    if (work_.masked.size() == 0 || distinct == mask_.size()) {
      selected_ = mask_.count();
    } else { // a refusal must not wait for each repeat of the mask to be counted
      const operand once = mask.with(without_repeats(mask.axes));
      selected_ = mask_cells(once, once.axes, 1).count() * (work_.masked.size() / distinct);
    }
    const bool scatters = work_.move == masked_move::expand;
    return work_.accept_count(op, selected_) &&
           (!scatters || !work_.other.may_not_fit() ||
            check_fit(op, work_.other, work_.other.axes, [&](isize at) { return at < selected_; }));
  }

  STREW_NOINLINE void write(const operand& out) {
    if (work_.mask.data != counted_at_) {
      mask_.move_to(work_.mask, work_.masked);
    }
    if (!mask_.is_counted()) {
      mask_.count();
    }
    const auto kernel = work_.kernel.as<masked_kernel>();
    const operand& other = work_.other;
    if (work_.move == masked_move::expand) {
      masked_mover(work_.move, kernel, mask_, out, other).run();
      return;
    }
    masked_mover(work_.move, kernel, mask_, other.with(broadcast(other.axes, work_.masked)), out)
        .run();
    if (const isize rest = out.axes.size() - selected_; rest > 0) { // only in a fresh, dense result
      std::memset(out.data + selected_ * out.item_size, 0,
                  static_cast<std::size_t>(rest * out.item_size));
    }
  }

private:
  masked_job& work_;
  mask_cells mask_;
  const std::byte* counted_at_;
  isize selected_ = 0;
};

class blend_loop : public loop {
public:
  explicit blend_loop(const blend_job& work) : work_(work) {}

  bool check_data(const char* op) const {
    return !work_.value.may_not_fit() || check_selected_fit(op);
  }

  STREW_NOINLINE void write(const operand& out) {
    const plan<3> loops(order::memory,
                        {{out.axes, 1}, {work_.mask.axes, 1}, {work_.value.axes, 1}});
    if (loops.size == 0) {
      return;
    }
    const auto reordered = [&](const operand& tensor, int member) {
      operand result = tensor.with(loops.layout_of(member));
      result.data += loops.origins[member] * tensor.item_size;
      return result;
    };
    const operand tensor = reordered(out, 0);
    const mask_cells mask(reordered(work_.mask, 1), tensor.axes, out.item_size);
    masked_mover(masked_move::blend, work_.kernel.as<masked_kernel>(), mask, tensor,
                 reordered(work_.value, 2))
        .run();
  }

private:
  STREW_COLD bool check_selected_fit(const char* op) const {
    const sequence mask(work_.mask, broadcast(work_.mask.axes, *work_.shape));
    return check_fit(op, work_.value, *work_.shape, [&](isize at) {
      std::byte selected{};
      return *mask.read(at, 1, &selected) != std::byte{};
    });
  }

  const blend_job& work_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
