// Calls each op without `strew::`, on types whose namespace has a rival for every function name in
// strew. tests/builds/run writes rivals.hpp: merely to look one of them up is an error.

#include <tuple>

#include <strew/strew.hpp>

namespace user {

template <class... Arguments>
struct looked_up {
  static_assert(sizeof...(Arguments) == 0, "an unqualified call in strew has a user's type");
};

#if __has_include("rivals.hpp")
#include "rivals.hpp"
#endif

struct half {
  std::uint16_t bits;
};

template <class T>
struct pair {
  T items[2];
};

} // namespace user

template <>
struct strew::element_traits<user::half> {
  static constexpr auto format = strew::float16_format::binary16;
};

template <class T>
struct strew::tensor_traits<user::pair<T>> {
  static auto borrow(auto& x) { return strew::borrow(+x.items, {2}); }
};

void call_with_user_types(user::pair<user::half>& x, user::pair<bool>& mask, user::pair<int>& index,
                          user::half item) {
  strew::masked_scatter_(x, mask, x);
  strew::masked_fill(strew::into(x), x, mask, item);
  std::ignore = strew::masked_select(x, mask);
  std::ignore = strew::slice_scatter(x, 1.5, {.stop = 1});
  strew::select_scatter_(x, item, 0, 0);
  strew::diagonal_scatter_(strew::unsqueeze(x, 0), x);
  strew::index_fill_(index, index, 0, item);
  strew::index_copy_(x, index, 0, x);
  strew::index_add_(x, index, 0, x);
  std::ignore = strew::index_select(x, index);
  strew::bernoulli_(x, x);
  std::ignore = strew::normal(x, item);
  strew::log_normal_(x, item, x, strew::torch_generator{1});
  strew::uniform_(x, item, item);
  std::ignore = strew::masked_scatter_grad(x, {2}, mask, {2});
  std::ignore = strew::slice_scatter_grad(x, {}, {.stop = 1});
  std::ignore = strew::index_fill_grad(x, index, 0);
  std::ignore = strew::diagonal_scatter_grad(strew::unsqueeze(x, 0), {});
}

void call_unqualified(xt::xarray<float>& x, const xt::xarray<bool>& mask, std::vector<int>& index) {
  using namespace strew;
  std::ignore = masked_scatter(x, mask, x, exact);
  masked_scatter(into(x), x, mask, x);
  masked_fill(into(x), x, mask, 0);
  masked_select(into(x), x, mask);
  slice_scatter(into(x), x, 1, slice_spec{.step = 2});
  select_scatter(into(x), x, 1, 0, 0);
  diagonal_scatter(into(x), x, 1, 0, 0);
  index_select(into(x), x, index);
  index_fill(into(x), x, index, 0, 1);
}
