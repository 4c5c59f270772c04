// The random ops. The first argument is the destination or, out of place, the shape; the
// parameters follow. Out of place with a tensor parameter, that gives the shape instead.

#include <concepts>

#include "bridge.hpp"

// A macro, because an overloaded name cannot be passed as a value.
#define DRAW_IN_EITHER_FORM(op, ...)                                                               \
  if (c.in_place) {                                                                                \
    strew::op##_(c[0].view<T>(), __VA_ARGS__, gen);                                                \
  } else if constexpr (decltype(all_scalars(__VA_ARGS__))::value) {                                \
    c.give(strew::op<T>(__VA_ARGS__, c[0].list(), gen));                                           \
  } else {                                                                                         \
    c.give(strew::op<T>(__VA_ARGS__, gen));                                                        \
  }

namespace bridge {
namespace {

template <class... P>
auto all_scalars(const P&... /*parameters*/) {
  return std::bool_constant<(std::same_as<P, double> && ...)>();
}

void as_probability(const argument& p, const auto& use) {
  if (p.tensor == nullptr) {
    use(p.real);
  } else if (p.tensor->dtype.code == kDLBfloat) {
    use(p.view<const strew::bfloat16>());
  } else if (p.tensor->dtype.bits == 16) {
    use(p.view<const xtl::half_float>());
  } else if (p.tensor->dtype.bits == 32) {
    use(p.view<const float>());
  } else {
    use(p.view<const double>());
  }
}

template <class T>
bool run_bernoulli(const call& c, auto& gen) {
  as_probability(c[1], [&](const auto& p) { DRAW_IN_EITHER_FORM(bernoulli, p) });
  return true;
}

template <class T>
bool run_continuous(const call& c, auto& gen) {
  const auto with_mean_and_std = [&](const auto& use) {
    c[1].as_scalar_or_tensor<T>([&](const auto& mean) {
      c[2].as_scalar_or_tensor<T>([&](const auto& std) { use(mean, std); });
    });
  };
  if (c.op == "normal") {
    with_mean_and_std(
        [&](const auto& mean, const auto& std) { DRAW_IN_EITHER_FORM(normal, mean, std) });
  } else if (c.op == "log_normal") {
    with_mean_and_std(
        [&](const auto& mean, const auto& std) { DRAW_IN_EITHER_FORM(log_normal, mean, std) });
  } else if (c.op == "uniform" && c.in_place) {
    strew::uniform_(c[0].view<T>(), c[1].real, c[2].real, gen);
  } else if (c.op == "uniform") {
    c.give(strew::uniform<T>(c[1].real, c[2].real, c[0].list(), gen));
  } else {
    return false;
  }
  return true;
}

} // namespace

bool run_sample(const call& c, any_generator& gen) {
  return std::visit(
      [&](auto& held) {
        if (c.op == "bernoulli") {
          return with_real_type(c.dtype, [&]<class T>() { return run_bernoulli<T>(c, held); });
        }
        return with_float_type(c.dtype, [&]<class T>() { return run_continuous<T>(c, held); });
      },
      gen);
}

} // namespace bridge
