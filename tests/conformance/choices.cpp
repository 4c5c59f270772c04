// The random ops beyond the four of samples.cpp. The first argument is the destination, or the
// weights; the parameters follow.

#include "bridge.hpp"

namespace bridge {
namespace {

template <class T, class Generator>
bool run_floating(const call& c, Generator& gen) {
  if (c.op == "exponential") {
    strew::exponential_(c[0].view<T>(), c[1].real, gen);
    return true;
  }
  if (c.op == "multinomial") {
    c.give(strew::multinomial(c[0].view<const T>(), c[1].integer(), c[2].integer() != 0, gen));
    return true;
  }
  if constexpr (std::same_as<Generator, strew::generator>) {
    if (c.op == "truncated_normal") {
      strew::truncated_normal_(c[0].view<T>(), c[1].real, c[2].real, c[3].real, c[4].real, gen);
      return true;
    }
    if (c.op == "gamma") {
      strew::gamma_(c[0].view<T>(), c[1].real, c[2].real, gen);
      return true;
    }
    if (c.op == "beta") {
      strew::beta_(c[0].view<T>(), c[1].real, c[2].real, gen);
      return true;
    }
    if (c.op == "dirichlet") {
      strew::dirichlet_(c[0].view<T>(), c[1].view<const double>(), gen);
      return true;
    }
    if (c.op == "dropout") {
      strew::dropout_(c[0].view<T>(), c[1].real, gen);
      return true;
    }
  }
  return false;
}

template <class T>
bool run_whole(const call& c, auto& gen) {
  if (c.op == "randint") {
    strew::randint_(c[0].view<T>(), c[1].integer(), c[2].integer(), gen);
  } else if (c.op == "randperm") {
    strew::randperm_(c[0].view<T>(), gen);
  } else {
    return false;
  }
  return true;
}

bool run_count(const call& c, strew::generator& gen) {
  if (c.op == "poisson") {
    strew::poisson_(c[0].view<std::int64_t>(), c[1].real, gen);
  } else if (c.op == "binomial") {
    strew::binomial_(c[0].view<std::int64_t>(), c[1].integer(), c[2].real, gen);
  } else {
    return false;
  }
  return true;
}

} // namespace

bool run_choice(const call& c, any_generator& gen) {
  if (auto* own = std::get_if<strew::generator>(&gen); own != nullptr && run_count(c, *own)) {
    return true;
  }
  return std::visit(
      [&](auto& held) {
        return (c.dtype == "int64" && run_whole<std::int64_t>(c, held)) ||
               (c.dtype == "int32" && run_whole<std::int32_t>(c, held)) ||
               with_float_type(c.dtype, [&]<class T>() { return run_floating<T>(c, held); });
      },
      gen);
}

} // namespace bridge
