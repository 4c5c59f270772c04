// A program that was written against release 0.2. It must keep working, so never change it.

#include <sstream>
#include <strew/base.hpp>
#include <strew/strew.hpp>
#include <vector>

namespace release_0_2 {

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
  strew::tensor_scatter_(x, array{7, 8}, {2, 3}, 1, strew::circular);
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

} // namespace release_0_2

int main() {
  return release_0_2::indexes() && release_0_2::draws() && release_0_2::keeps_errors() ? 0 : 1;
}
