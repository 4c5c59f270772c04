// Built with --default-stream per-thread, and for another GPU than main.cu.

#include <strew/cuda.hpp>

void fill_on_own_stream(float* data) {
  strew::index_fill_(strew::cuda::borrow(data, {1}), {0}, 0, 2);
}
