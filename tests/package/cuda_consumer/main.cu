// Without exceptions, and with no card in sight: the GPU's op fails as a value, and the CPU's
// works.

#include <strew/cuda.hpp>

int main() {
  float x[2] = {};
  strew::error_scope errors;
  strew::slice_scatter_(strew::cuda::borrow(+x, {2}), 1, {.stop = 1});
  const bool refused = errors.kind() == strew::error_kind::device;
  errors.clear();
  strew::slice_scatter_(x, 2, {.start = 1});
  return refused && x[0] == 0 && x[1] == 2 ? 0 : 1;
}
