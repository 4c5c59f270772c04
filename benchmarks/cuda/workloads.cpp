// The C interface through which compare_gpu.py calls strew on PyTorch's device tensors. The tests'
// CMake project compiles it as CUDA.

#include <strew/cuda.hpp>

namespace {

struct shared_tensor {
  void* data;
  std::int64_t rank;
  std::int64_t shape[4];
  std::int64_t strides[4];
};

template <class T>
auto view(const shared_tensor& tensor) {
  const auto rank = static_cast<std::size_t>(tensor.rank);
  return strew::cuda::borrow(static_cast<T*>(tensor.data), std::span(tensor.shape, rank),
                             std::span(tensor.strides, rank));
}

void run_once(std::string_view op, const shared_tensor* given, strew::generator& gen) {
  using strew::bfloat16;
  const shared_tensor& x = given[0];
  const auto index = [&] { return view<std::int64_t>(given[1]); };
  if (op == "assign") {
    strew::slice_scatter_(view<float>(x), view<float>(given[1]), {.axis = 0});
  } else if (op == "fill rows") {
    strew::index_fill_(view<float>(x), view<std::int64_t>(given[1]), 0, 3);
  } else if (op == "copy and fill diagonal") {
    strew::diagonal_scatter(strew::into(view<float>(x)), view<float>(given[1]), 3);
  } else if (op == "masked_scatter_") {
    strew::masked_scatter_(view<float>(x), view<bool>(given[1]), view<float>(given[2]));
  } else if (op == "image tokens") {
    strew::masked_scatter_(view<bfloat16>(x), view<bool>(given[1]), view<bfloat16>(given[2]));
  } else if (op == "bernoulli_") {
    strew::bernoulli_(view<bool>(x), 0.3, gen);
  } else if (op == "normal_") {
    strew::normal_(view<float>(x), 0, 1, gen);
  } else if (op == "log_normal_") {
    strew::log_normal_(view<float>(x), 0, 0.5, gen);
  } else if (op == "uniform_") {
    strew::uniform_(view<float>(x), 0, 1, gen);
  } else if (op == "gamma_") {
    strew::gamma_(view<float>(x), view<float>(given[1]), gen);
  } else if (op == "poisson_") {
    strew::poisson_(view<float>(x), view<float>(given[1]), gen);
  } else if (op == "binomial_") {
    strew::binomial_(view<float>(x), view<float>(given[1]), view<float>(given[2]), gen);
  } else if (op == "argtopk") {
    strew::argtopk(strew::into(view<std::int64_t>(x)), view<float>(given[1]), x.shape[1]);
  } else if (op == "dropout_") {
    strew::dropout_(view<bfloat16>(x), 0.1, gen);
  } else if (op == "multinomial") {
    strew::multinomial(strew::into(view<std::int64_t>(x)), view<float>(given[1]), x.shape[1], false,
                       gen);
  } else if (op == "take_along_axis") {
    strew::take_along_axis(strew::into(view<float>(x)), view<float>(given[2]), index(), 1);
  } else if (op == "put_along_axis_") {
    strew::put_along_axis_(view<float>(x), index(), view<float>(given[2]), 1);
  } else if (op == "index_select") {
    strew::index_select(strew::into(view<bfloat16>(x)), view<bfloat16>(given[2]), index());
  } else if (op == "index_copy_") {
    strew::index_copy_(view<bfloat16>(x), index(), 0, view<bfloat16>(given[2]));
  } else if (op == "index_add_ bfloat16") {
    strew::index_add_(view<bfloat16>(x), index(), 0, view<bfloat16>(given[2]));
  } else if (op == "index_add_ float32") {
    strew::index_add_(view<float>(x), index(), 0, view<float>(given[2]));
  } else if (op == "index_add_ int32") {
    strew::index_add_(view<std::int32_t>(x), index(), 0, view<std::int32_t>(given[2]));
  } else if (op == "step at a position") {
    strew::slice_scatter_(view<bfloat16>(x), view<bfloat16>(given[1]),
                          {.axis = 2, .start = 7, .stop = 8});
  } else if (op == "step at an index") {
    strew::index_copy_(view<bfloat16>(x), view<std::int64_t>(given[2]), 2,
                       view<bfloat16>(given[1]));
  } else {
    throw std::invalid_argument("there is no such workload");
  }
}

} // namespace

/// Runs an op so many times on the default stream, and waits. An error ends the process.
extern "C" void run(const char* op, const shared_tensor* tensors, int calls, bool defers) {
  static strew::generator gen{1};
  using strew::cuda::stream_scope;
  const stream_scope scope = defers ? stream_scope(nullptr, strew::cuda::deferred) : stream_scope();
  for (int call = 0; call < calls; ++call) {
    run_once(op, tensors, gen);
  }
  scope.check();
}
