// A program that follows the manual of release 0.3, and makes none of the calls that CHANGELOG.md
// lists. It must keep working as it is.

#include <ranges>
#include <sstream>
#include <vector>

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

using array = xt::xarray<float>;
using integers = xt::xarray<std::int64_t>;

bool indexes() {
  array x{{1, 2, 3}, {4, 5, 6}};
  const integers columns{2, 0};
  const auto seen = strew::unsqueeze(columns, 1);
  const array taken = strew::take_along_axis(x, seen, 1);
  bool right = taken(0, 0) == 3 && taken(1, 0) == 4;
  strew::put_along_axis_(x, seen, x(0, 0) * xt::ones<float>({2, 1}), 1);
  const strew::scatter_options most{.reduce = strew::reduction::max, .include_self = false};
  strew::index_put_(x, strew::at(std::vector{0, 0}, 1), std::vector{-2.0, -1.0}, most);
  strew::index_reduce_(x, {1, 1}, 0, 2, {.reduce = strew::reduction::mul});
  const strew::index_options padded{.negative = strew::negative::skip};
  strew::index_add_(x, {-1, 0}, 1, 1, padded);
  right &= x == array{{2, -1, 1}, {5, 20, 24}};
  strew::tensor_scatter_(x, array{{7, 8}, {7, 8}}, {2, 3}, 1, strew::circular);
  right &= x == array{{8, -1, 7}, {7, 8, 24}} && strew::index_get(x, strew::at(1, 2))() == 24;
  std::vector<std::int8_t> narrow(2);
  strew::index_select(strew::into(narrow), std::vector{1, 1000, 3}, {2, 0});
  return right && narrow[0] == 3 && strew::nonzero(x < 0) == integers{{0, 1}} &&
         strew::count_nonzero(strew::reshape(x, {-1})) == 6;
}

bool draws() {
  strew::generator gen;
  std::istringstream("philox1:42:1:3") >> gen;
  const strew::generator saved = gen;
  const auto whole = strew::truncated_normal<double>(0, 1, -2, 2, {2, 2}, gen);
  bool right = gen.position() == 7;
  gen = saved;
  right &= strew::truncated_normal<double>(0, 1, -2, 2, {1, 1},
                                           strew::shard(gen, {2, 2}, {1, 1}))(0, 0) == whole(1, 1);
  strew::seed(saved.derive(1));
  right &= strew::default_state() == saved.derive(1) && strew::randint(4, 5, {1})(0) == 4;
  right &=
      strew::multinomial(array{0, 1}, 1, false)(0) == 1 && strew::randperm<int>(1, gen)(0) == 0;
  right &= strew::dropout(array{3}, 0)(0) == 3 && strew::exponential(2, {1})(0) > 0;
  right &= std::abs(strew::normal(0, 1, {1}, strew::torch_cuda_generator{42})(0) - 0.194F) < 1e-3F;
  strew::bit_generator bits{gen};
  return right && bits() != bits(); // NOLINT(misc-redundant-expression)
}

bool keeps_errors() {
  float memory[4] = {};
  strew::error_scope errors;
  strew::index_fill_(strew::borrow_bytes<float>(memory, {2}, {8}), {2}, 0, 1);
  const bool is_kept =
      errors.kind() == strew::error_kind::out_of_range && !errors.message().empty();
  errors.clear();
  return is_kept && !errors.failed();
}

bool draws_by_row() {
  std::vector gens{strew::generator{7}, strew::generator{8}};
  const auto waits = strew::gamma<float>(2, 1, {2, 3}, strew::per_row(gens));
  std::vector<int> counts(2);
  strew::poisson_(counts, 0, gens[0]);
  return waits(1, 2) == strew::gamma<float>(2, 1, {3}, strew::generator{8})(2) && counts[1] == 0 &&
         strew::binomial(5, 1.0, {1})(0) == 5 &&
         strew::argtopk(array{1, 7, 3}, 2) == integers{1, 2};
}

int main() {
  const strew::executor_scope scope{serial_pool{}};
  bool right =
      !strew::active_backend().empty() && indexes() && draws() && draws_by_row() && keeps_errors();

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
