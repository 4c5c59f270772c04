// A PyTorch extension with two ops: a read that has a gradient, and a write in place. PyTorch turns
// strew's exceptions into Python's.

#include <cstdint>

#include <ATen/Dispatch.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/library.h>

#include "adapter.hpp"

namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Calls `op.operator()<T>()` for the element type of `x`, on ATen's threads.
void with_floats(const at::Tensor& x, const auto& op) {
  const strew::executor_scope threads{aten_executor{}};
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "strew",
                                  [&] { op.template operator()<scalar_t>(); });
}

auto places(const at::Tensor& rows, const at::Tensor& columns) {
  return strew::at(view<const std::int64_t>(rows), view<const std::int64_t>(columns));
}

/// `x[rows, columns]` of a matrix, for indices of one shape.
struct pick : torch::autograd::Function<pick> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& rows,
                            const at::Tensor& columns) {
    context->save_for_backward({rows, columns});
    context->saved_data["shape"] = x.sizes();
    at::Tensor out = x.new_empty(rows.sizes());
    with_floats(x, [&]<class T>() {
      strew::index_get(strew::into(view<T>(out)), view<const T>(x), places(rows, columns));
    });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const at::Tensor& grad = grads[0];
    TORCH_CHECK(!at::GradMode::is_enabled(), "pick has no second derivative");
    const variable_list saved = context->get_saved_variables();
    const at::Tensor sums = grad.new_zeros(context->saved_data["shape"].toIntVector());
    with_floats(grad, [&]<class T>() {
      strew::index_put_(view<T>(sums), places(saved[0], saved[1]), view<const T>(grad),
                        {.reduce = strew::reduction::add});
    });
    return {sums, {}, {}};
  }
};

void masked_fill(const at::Tensor& x, const at::Tensor& mask, double value) {
  TORCH_CHECK(!x.requires_grad() || !at::GradMode::is_enabled(), "masked_fill_ has no gradient");
  // Autograd cannot see a write through a pointer. Without this, a backward pass that saved `x`
  // would use the new values, and silently give a wrong gradient.
  torch::autograd::impl::bump_version(x);
  with_floats(x,
              [&]<class T>() { strew::masked_fill_(view<T>(x), view<const bool>(mask), value); });
}

} // namespace

TORCH_LIBRARY(strew, library) {
  library.def("pick(Tensor x, Tensor rows, Tensor columns) -> Tensor",
              [](const at::Tensor& x, const at::Tensor& rows, const at::Tensor& columns) {
                return pick::apply(x, rows, columns);
              });
  library.def("masked_fill_(Tensor(a!) x, Tensor mask, float value) -> ()", masked_fill);
}
