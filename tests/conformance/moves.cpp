// The ops that move or sum data, and their gradients. Arguments come in strew's order.

#include <complex>

#include "bridge.hpp"

namespace bridge {
namespace {

template <class T>
bool run_op(const call& c) {
  const auto x = c[0].view<T>();
  if (c.op == "masked_scatter") {
    c[1].as_mask(
        [&](const auto& mask) { IN_EITHER_FORM(masked_scatter, x, mask, c[2].view<const T>()); });
  } else if (c.op == "masked_fill") {
    c[1].as_mask([&](const auto& mask) {
      c[2].as_scalar_or_tensor<T>(
          [&](const auto& value) { IN_EITHER_FORM(masked_fill, x, mask, value); });
    });
  } else if (c.op == "masked_select") {
    c[1].as_mask([&](const auto& mask) { c.give(strew::masked_select(x, mask)); });
  } else if (c.op == "slice_scatter") {
    c[1].as_scalar_or_tensor<T>([&](const auto& value) {
      IN_EITHER_FORM(slice_scatter, x, value, c[2].list(), c[3].list(), c[4].list(), c[5].list());
    });
  } else if (c.op == "select_scatter") {
    c[1].as_scalar_or_tensor<T>([&](const auto& value) {
      IN_EITHER_FORM(select_scatter, x, value, c[2].integer(), c[3].integer());
    });
  } else if (c.op == "diagonal_scatter") {
    c[1].as_scalar_or_tensor<T>([&](const auto& y) {
      IN_EITHER_FORM(diagonal_scatter, x, y, c[2].integer(), c[3].integer(), c[4].integer());
    });
  } else if (c.op == "index_fill") {
    c[1].as_index([&](const auto& index) {
      c[3].as_scalar_or_tensor<T>(
          [&](const auto& value) { IN_EITHER_FORM(index_fill, x, index, c[2].integer(), value); });
    });
  } else if (c.op == "index_select") {
    c[1].as_index(
        [&](const auto& index) { c.give(strew::index_select(x, index, c[2].integer())); });
  } else if (c.op == "index_copy") {
    c[1].as_index([&](const auto& index) {
      IN_EITHER_FORM(index_copy, x, index, c[2].integer(), c[3].view<const T>());
    });
  } else if (c.op == "index_add") {
    c[1].as_index([&](const auto& index) {
      IN_EITHER_FORM(index_add, x, index, c[2].integer(), c[3].view<const T>());
    });
  } else {
    return false;
  }
  return true;
}

template <class T>
bool run_gradient(const call& c) {
  const auto grad = c[0].view<const T>();
  const auto give = [&](const strew::gradients<T>& result) {
    c.give(result.x);
    c.give(result.value);
  };
  if (c.op == "masked_scatter_grad") {
    c[2].as_mask([&](const auto& mask) {
      give(strew::masked_scatter_grad(grad, c[1].list(), mask, c[3].list()));
    });
  } else if (c.op == "slice_scatter_grad") {
    give(strew::slice_scatter_grad(grad, c[1].list(), c[2].list(), c[3].list(), c[4].list(),
                                   c[5].list()));
  } else if (c.op == "diagonal_scatter_grad") {
    give(strew::diagonal_scatter_grad(grad, c[1].list(), c[2].integer(), c[3].integer(),
                                      c[4].integer()));
  } else if (c.op == "index_fill_grad") {
    c[1].as_index([&](const auto& index) {
      const auto result = strew::index_fill_grad(grad, index, c[2].integer());
      c.give(result.x);
      c.receive(&result.value, nullptr, 0);
    });
  } else {
    return false;
  }
  return true;
}

} // namespace

bool run_move(const call& c) {
  if (c.op.ends_with("_grad")) {
    const auto run = [&]<class T>() { return run_gradient<T>(c); };
    return with_float_type(c.dtype, run) || with_complex_type(c.dtype, run);
  }
  const auto run = [&]<class T>() { return run_op<T>(c); };
  return with_real_type(c.dtype, run) || with_complex_type(c.dtype, run);
}

} // namespace bridge
