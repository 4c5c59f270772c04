// A program that was written against release 0.1. It must keep working, so never change it.

#include <strew/strew.hpp>
#include <strew/version.hpp>

struct own_half {
  std::uint16_t bits;
};

struct own_row {
  std::vector<own_half> items;
};

template <>
struct strew::element_traits<own_half> {
  static constexpr auto format = strew::float16_format::binary16;
};

template <>
struct strew::tensor_traits<own_row> {
  static constexpr bool is_view = false;
  static auto borrow(auto& x) { return strew::borrow(x.items.data(), {x.items.size()}, {1}); }
};

struct serial_pool {
  static std::size_t concurrency() { return 2; }
  static void run(std::size_t count, strew::task_ref task) {
    while (count > 0) {
      task(--count);
    }
  }
};
static_assert(strew::executor<serial_pool>);

int main() {
  using array = xt::xarray<float>;
  const strew::executor_scope scope{serial_pool{}};
  bool right = !strew::active_backend().empty();

  array x{{1, 2}, {3, 4}};
  array out = x;
  const strew::slice_spec last_column{.axis = 1, .start = -1};
  const strew::tensor_view<const float> view =
      strew::masked_scatter_(x, x > 3, array{5}, strew::exact);
  const std::span<const std::int64_t> shape = view.shape();
  right &= shape[1] == 2 && view(1, 1) == 5 && strew::select(x, 0, 1).strides().back() == 1;
  right &= strew::slice_scatter(x, 0, last_column) == array{{1, 0}, {3, 0}};
  strew::select_scatter(strew::into(out), x, xt::view(x, 1), 0, 0);
  strew::index_add_(strew::permute(out, {1, 0}), std::views::iota(0, 1), 0, 1);
  right &= out == array{{4, 5}, {4, 5}} && xt::sum(strew::as_xtensor(strew::diagonal(x)))() == 6;

  const strew::gradients<float> by_slice = strew::slice_scatter_grad(x, {}, {0}, {0}, {1}, {1});
  const auto [grad_x, grad_value] = strew::index_fill_grad(x, {1}, 0);
  right &= by_slice.value() == 3 && grad_value == 8 && grad_x(1, 0) == 0;

  strew::generator gen{42, 1};
  gen.discard(3);
  own_row row{std::vector<own_half>(2)};
  strew::uniform_(row, 1, 1, gen);
  right &= row.items[1].bits == 0x3C00 && gen.position() == 5;
  strew::seed(7);
  right &=
      strew::normal<double>(0, 1, {2}) == strew::normal<double>(0, 1, {2}, strew::generator{7});
  right &= std::abs(strew::normal<strew::bfloat16>(0, 1, {1}, strew::torch_generator{42})(0) -
                    0.3367) < 0.01;

  try {
    strew::index_copy_(x, {2}, 0, 1);
  } catch (const std::out_of_range&) {
    return right && STREW_VERSION_MAJOR == 0 ? 0 : 1;
  }
  return 1;
}
