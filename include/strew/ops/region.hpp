#pragma once

#include "strew/core/slicing.hpp"
#include "strew/ops/forms.hpp"

namespace strew::detail::inline STREW_BUILD {

/// slice_scatter, select_scatter and diagonal_scatter are all "assign `value` to a view of the
/// result". `narrow(layout&)` makes that view, as the functions of slicing.hpp do.
[[gnu::noinline]] inline void scatter_to_region(call& form, const char* name, operand& value,
                                                function_ref<isize(layout&)> narrow) {
  operand region = form.x;
  isize offset = narrow(region.axes);
  check_broadcast(form.op, name, value.axes, region.axes, surplus_axes::drop);
  const operand& out = form.open(form.x.axes);
  if (!form.is_in_place()) {
    region = out;
    offset = narrow(region.axes);
  }
  region.advance(offset);
  if (!form.is_in_place() && region.axes.size() != out.axes.size()) { // or all of x is overwritten
    const scratch value_copy = detach(value, out);
    form.copy_x();
    copy_elements(region, value);
  } else {
    assign(region, value);
  }
}

} // namespace strew::detail::inline STREW_BUILD
