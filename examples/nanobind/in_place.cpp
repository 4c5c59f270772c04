// A Python extension that applies strew in place to NumPy and PyTorch arrays, whose element type is
// known only at run time. nanobind turns strew's exceptions into ValueError and IndexError.

#include <cstdint>
#include <span>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>
#include <strew/base.hpp>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using destination = nb::ndarray<nb::device::cpu>;

template <class T>
strew::tensor_view<T> view(const auto& x) {
  return strew::borrow(static_cast<T*>(x.data()), std::span(x.shape_ptr(), x.ndim()),
                       std::span(x.stride_ptr(), x.ndim()));
}

/// Calls `op` with a view of the array's own element type.
void with_floats(const destination& x, const auto& op) {
  using code = nb::dlpack::dtype_code;
  const auto holds = [&](code kind, std::uint8_t bits) {
    return x.dtype() == nb::dlpack::dtype{static_cast<std::uint8_t>(kind), bits, 1};
  };
  if (holds(code::Float, 64)) {
    op(view<double>(x));
  } else if (holds(code::Float, 32)) {
    op(view<float>(x));
  } else if (holds(code::Float, 16)) {
    op(view<_Float16>(x));
  } else if (holds(code::Bfloat, 16)) {
    op(view<strew::bfloat16>(x));
  } else {
    throw nb::type_error("x must hold float16, bfloat16, float32 or float64");
  }
}

void index_fill(const destination& x, const std::vector<std::int64_t>& index, int axis,
                double value) {
  with_floats(x, [&](const auto& out) { strew::index_fill_(out, index, axis, value); });
}

void masked_scatter(const destination& x, const nb::ndarray<const bool, nb::device::cpu>& mask,
                    const nb::ndarray<const float, nb::device::cpu>& values) {
  with_floats(x, [&](const auto& out) {
    strew::masked_scatter_(out, view<const bool>(mask), view<const float>(values), strew::exact);
  });
}

void log_normal(const destination& x, double mean, double std, std::uint64_t seed) {
  with_floats(x,
              [&](const auto& out) { strew::log_normal_(out, mean, std, strew::generator{seed}); });
}

} // namespace

// Without `noconvert`, nanobind might pass a converted copy, and the write would be lost.
NB_MODULE(in_place, module) {
  module.def("index_fill_", index_fill, "x"_a.noconvert(), "index"_a, "axis"_a, "value"_a);
  module.def("masked_scatter_", masked_scatter, "x"_a.noconvert(), "mask"_a.noconvert(),
             "values"_a.noconvert());
  module.def("log_normal_", log_normal, "x"_a.noconvert(), "mean"_a, "std"_a, "seed"_a);
}
