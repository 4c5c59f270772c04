#pragma once

#include "strew/arguments/parameters.hpp"
#include "strew/arguments/usage.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class Word, class T, class Device, class G>
void draw_integers(op_call<typename Device::kernels>& call, G& gen, std::uint64_t low,
                   std::uint64_t count) {
  const auto choices = static_cast<Word>(count);
  const Word numbers[] = {choices, static_cast<Word>(static_cast<Word>(0 - choices) % choices),
                          static_cast<Word>(low),
                          static_cast<Word>(sizeof(Word) == 4 ? low >> 32 : 0)};
  const auto erased = [&](int k) {
    return detail::as_parameter<Device, Word>(call.op, "", numbers[k]);
  };
  detail::draw<distribution::randint, bits_of<T>, Word, Device, false>(
      call, gen, shape_from::call, {erased(0), erased(1), erased(2), erased(3)});
}

template <class Form, class L, class H, class G>
auto randint(Form&& call, L low, H high, G& gen) {
  using T = element_in<Form>;
  if constexpr (integer_element<T> && sizeof(T) <= 8) {
    using limits = std::numeric_limits<T>;
    using wide = std::conditional_t<limits::is_signed, std::int64_t, std::uint64_t>;
    const auto fits = [](auto bound) {
      const auto own = static_cast<wide>(bound);
      return detail::fits_integer<wide>(bound) &&
             std::clamp<wide>(own, limits::min(), limits::max()) == own;
    };
    // `high` may be one more than the element type holds, and the least that its own type does.
    const bool last_fits = high > 0 ? fits(static_cast<H>(high - 1))
                                    : fits(high) && static_cast<wide>(high) > wide{limits::min()};
    const auto last = static_cast<wide>(static_cast<std::uint64_t>(high) - 1);
    const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    if (!fits(low) || !last_fits || static_cast<wide>(low) > last || count == 0) {
      fail(error_kind::invalid_argument, call.op,
           "[{}, {}) must hold some numbers, fewer than 2^64, and all in the element type's range, "
           "{} to {}",
           {low, high, wide{limits::min()}, wide{limits::max()}});
    } else if (sizeof(T) < 4 || count <= UINT32_MAX) {
      detail::draw_integers<std::uint32_t, T, device_in<Form>>(
          call, gen, static_cast<std::uint64_t>(low), count);
    } else if constexpr (sizeof(T) >= 4) {
      detail::draw_integers<std::uint64_t, T, device_in<Form>>(
          call, gen, static_cast<std::uint64_t>(low), count);
    }
  } else {
    static_assert(never<T>, "strew: randint writes integers of up to 64 bits");
  }
  return call.result();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

namespace strew::inline STREW_RELEASE::inline STREW_BUILD {

/// Sets each element of `x` to an integer in [low, high), all exactly as likely. The number does
/// not depend on the element type.
///
///     strew::randint_(tokens, 0, vocabulary, gen);
template <detail::tensor_like X, detail::integer_like L, detail::integer_like H,
          detail::any_generator G = detail::no_generator_type>
auto randint_(X&& x, L low, H high, G&& gen = detail::no_generator) {
  return detail::randint(detail::in_place("randint_", std::forward<X>(x)), detail::as_number(low),
                         detail::as_number(high), gen);
}

/// Returns a new tensor of `randint_` samples.
///
///     auto steps = strew::randint(0, 1000, {batch}, gen);
template <class T = std::int64_t, detail::integer_like L, detail::integer_like H,
          detail::any_generator G = detail::no_generator_type>
auto randint(L low, H high, const detail::axis_list& shape, G&& gen = detail::no_generator) {
  return detail::randint(detail::of_shape<T, detail::device_among<G>>("randint", shape),
                         detail::as_number(low), detail::as_number(high), gen);
}

STREW_USAGE(randint_, "(x, low, high[, gen]), with two integers")
STREW_USAGE(randint, "<T>(low, high, shape[, gen]), with two integers")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
