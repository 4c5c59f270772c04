// Asks for every op on every usual type. With strew::compiled, it must link, and hold no kernel of
// its own. It is never run, so the arguments need only have the right types.

#include <complex>
#include <strew/strew.hpp>
#include <tuple>

namespace every_kernel {

template <class... T>
void for_each_type(const auto& use) {
  (use(strew::tensor_view<T>()), ...);
}

void for_each_number(const auto& use) {
  for_each_type<bool, char, std::int8_t, std::uint8_t, std::int16_t, char16_t, int, unsigned, long,
                long long, std::uint64_t, _Float16, strew::bfloat16, float, double,
                std::complex<float>, std::complex<double>>(use);
}

template <class T>
void move_and_reduce(const strew::tensor_view<T>& x) {
  const strew::tensor_view<bool> mask;
  strew::masked_scatter_(x, mask, x);
  strew::masked_fill_(x, mask, x);
  strew::masked_fill_(x, !strew::bits(strew::tensor_view<int>(), 0), T{});
  strew::masked_select(strew::into(x), x, mask);
  strew::index_select(strew::into(x), x, {0});
  strew::index_reduce_(x, {0}, 0, x, {});
  std::ignore = strew::diagonal_scatter_grad(x, {0});
  std::ignore = strew::index_fill_grad(x, {0}, 0);
  std::ignore = strew::nonzero(x);
  for_each_number([&]<class From>(const strew::tensor_view<From>& value) {
    if constexpr (strew::detail::converts_to<From, T>) {
      strew::slice_scatter_(x, value, {});
    }
  });
  if constexpr (strew::detail::integer_type<T>) {
    strew::index_fill_(mask, x, 0, true);
  }
}

template <class T>
void draw(const strew::tensor_view<T>& x, auto&& gen) {
  constexpr bool is_torch = std::same_as<decltype(gen), strew::torch_generator&&>;
  strew::bernoulli_(x, 0.5, gen);
  strew::bernoulli_(x, strew::tensor_view<strew::bfloat16>(), gen);
  if constexpr (!is_torch && strew::detail::count_type<T>) {
    strew::poisson_(x, 1, gen);
    strew::poisson_(x, strew::tensor_view<float>(), gen);
    strew::binomial_(x, x, strew::tensor_view<strew::bfloat16>(), gen);
  }
  if constexpr (std::integral<T>) {
    strew::randint_(x, 0, 1, gen);
    if constexpr (!is_torch && strew::detail::count_type<T>) {
      strew::randint_(x, 0, x, gen);
      strew::normal_(strew::tensor_view<float>(), x, 1, gen);
      strew::normal_(strew::tensor_view<double>(), x, 1, gen);
    }
  } else {
    strew::normal_(x, x, 1, gen);
    strew::log_normal_(x, gen);
    strew::uniform_(x, x, 1, gen);
    strew::exponential_(x, 1, gen);
    if constexpr (!is_torch) {
      strew::truncated_normal_(x, x, 1, -1, 1, gen);
      strew::gamma_(x, x, gen);
      strew::beta_(x, x, 1, gen);
      strew::dropout_(x, 0.5, gen);
      strew::dropout_(x, strew::tensor_view<float>(), gen);
    }
  }
  if constexpr (is_torch || std::same_as<decltype(gen), strew::generator&>) {
    strew::randperm_(x, gen);
    if constexpr (!std::same_as<T, bool>) {
      std::ignore = strew::multinomial(x, 0, true, gen);
    }
  }
}

template <class T>
void weigh_rows(const strew::tensor_view<T>& x, strew::generator& gen) {
  std::ignore = strew::categorical(x, gen);
  strew::dirichlet_(x, x, gen);
  for_each_type<_Float16, strew::bfloat16, float, double>(
      [&](const auto& out) { strew::softmax(strew::into(out), x); });
}

/// These need the kernels of those above, and entry points of their own.
void call_the_rest(const strew::tensor_view<float>& x, const strew::tensor_view<int>& index) {
  strew::fill_(x, 0);
  strew::copy_(x, x + x);
  strew::select_scatter_(x, x, 0, 0);
  strew::diagonal_scatter_(x, x);
  strew::slice_scatter_(x, x, {0}, {0}, {0}, {1});
  strew::tensor_scatter_(x, x, index);
  strew::index_add_(x, index, 0, x);
  strew::index_copy_(x, index, 0, x);
  strew::index_put_(x, strew::coordinates(index), x);
  strew::put_along_axis_(x, index, x, 0);
  std::ignore = strew::take_along_axis(x, index, 0);
  std::ignore = strew::index_get(x, strew::at(index));
  std::ignore = strew::count_nonzero(x);
  std::ignore = strew::masked_scatter_grad(x, {0}, index, {0});
  std::ignore = strew::slice_scatter_grad(x, {0}, {});
  std::ignore = strew::slice_scatter_grad(x, {0}, {0}, {0}, {0}, {1});
}

} // namespace every_kernel

int main() {
  strew::generator gen{1};
  every_kernel::for_each_number([&]<class T>(const strew::tensor_view<T>& x) {
    every_kernel::move_and_reduce(x);
    if constexpr (strew::detail::real_type<T>) {
      std::ignore = strew::argtopk(x, 0);
      every_kernel::draw(x, gen);
      every_kernel::draw(x, strew::per_row(std::span(&gen, 1)));
      every_kernel::draw(x, strew::shard(gen, {0}, {0}));
      every_kernel::draw(x, strew::torch_generator{1});
    }
  });
  every_kernel::for_each_type<_Float16, strew::bfloat16, float, double>(
      [&](const auto& x) { every_kernel::weigh_rows(x, gen); });
  std::ignore = strew::normal<float>(0, 1, {1}, strew::torch_cuda_generator{1});
  std::ignore = strew::uniform<float>(0, 1, {1}, strew::torch_cuda_generator{1});
  strew::bit_generator{gen}();
  every_kernel::call_the_rest({}, {});
}
