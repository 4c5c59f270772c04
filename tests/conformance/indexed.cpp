// The ops with an index for each element, and the reductions. Arguments come in strew's order.

#include "bridge.hpp"

namespace bridge {
namespace {

template <class T>
bool run_indexed_op(const call& c) {
  const auto x = c[0].view<T>();
  const auto index = [&](int position) { return c[position].view<const std::int64_t>(); };
  const auto options = [&](int position) {
    return strew::scatter_options{static_cast<strew::reduction>(c[position].integer()),
                                  c[position + 1].integer() != 0};
  };
  if (c.op == "take_along_axis") {
    c.give(strew::take_along_axis(x, index(1), c[2].integer()));
  } else if (c.op == "put_along_axis") {
    IN_EITHER_FORM(put_along_axis, x, index(1), c[2].view<const T>(), c[3].integer(), options(4));
  } else if (c.op == "index_get") {
    c.give(strew::index_get(x, strew::at(index(1), index(2))));
  } else if (c.op == "gather_nd") {
    c.give(strew::index_get(x, strew::coordinates(index(1))));
  } else if (c.op == "index_put") {
    IN_EITHER_FORM(index_put, x, strew::at(index(1), index(2)), c[3].view<const T>(), options(4));
  } else if (c.op == "index_reduce") {
    c[1].as_index([&](const auto& list) {
      IN_EITHER_FORM(index_reduce, x, list, c[2].integer(), c[3].view<const T>(), options(4));
    });
  } else if (c.op == "tensor_scatter") {
    const strew::cache_options given{c[4].integer() != 0, c[5].integer() != 0};
    IN_EITHER_FORM(tensor_scatter, x, c[1].view<const T>(), index(2), c[3].integer(), given);
  } else if (c.op == "argtopk") {
    if constexpr (strew::detail::real_type<T>) {
      const auto first = c[3].integer() != 0 ? strew::smallest : decltype(strew::smallest){};
      c.give(strew::argtopk(x, c[1].integer(), c[2].integer(), first));
    }
  } else if (c.op == "nonzero") {
    c.give(strew::nonzero(x));
  } else {
    return false;
  }
  return true;
}

} // namespace

bool run_indexed(const call& c) {
  const auto run = [&]<class T>() { return run_indexed_op<T>(c); };
  return with_real_type(c.dtype, run) || with_complex_type(c.dtype, run);
}

} // namespace bridge
