#pragma once

#include "strew/arguments/counts.hpp"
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

template <class B>
concept bound_like = integer_like<B> || tensor_like<const B>;

using interval_law = one_lane::law<distribution::randint_between>;

template <class T, class Device, class L, class H, class G>
void draw_between_scalars(op_call<typename Device::kernels>& call, L low, H high, G& gen) {
  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - first;
  // `high` may be one more than 64 bits hold.
  const auto has_64_bits = [](auto bound) {
    return detail::fits_integer<std::int64_t>(bound) || detail::fits_integer<std::uint64_t>(bound);
  };
  const auto sign = [](bool is_negative) { return is_negative ? UINT64_MAX : 0; };
  if (!has_64_bits(low) || !has_64_bits(high > 0 ? static_cast<H>(high - 1) : high) ||
      !interval_law::is_interval<std::uint64_t>(first, sign(low <= 0 && first != 0),
                                                first + count - 1, sign(high <= 0),
                                                counts_up_to<T>(), sign(std::is_signed_v<T>))) {
    interval_law::refuse_interval(call.op, low, high, counts_up_to<T>(), std::is_signed_v<T>);
  } else if (sizeof(T) < 4 || count <= UINT32_MAX) {
    detail::draw_integers<std::uint32_t, T, Device>(call, gen, first, count);
  } else if constexpr (sizeof(T) >= 4) {
    detail::draw_integers<std::uint64_t, T, Device>(call, gen, first, count);
  }
}

/// The type of a bound's numbers.
template <class B>
struct bound_type : std::type_identity<B> {};
template <class B>
  requires tensor_like<const B>
struct bound_type<B> : std::type_identity<element_of<const B>> {};

template <class B>
concept word_bound =
    count_type<typename bound_type<B>::type> && integer_element<typename bound_type<B>::type>;

/// A scalar as the bits that a tensor is read as.
template <class B>
decltype(auto) bound_bits(const B& bound) {
  if constexpr (integer_type<B>) {
    return static_cast<std::uint64_t>(bound);
  } else {
    return bound; // NOLINT(bugprone-return-const-ref-from-parameter)
  }
}

template <class Form, class L, class H, class G>
auto randint(Form&& call, const L& low, const H& high, G& gen) {
  using T = element_in<Form>;
  if constexpr (!integer_element<T> || sizeof(T) > 8) {
    static_assert(never<T>, "strew: randint writes integers of up to 64 bits");
    return call.result();
  } else if constexpr (integer_type<L> && integer_type<H>) {
    detail::draw_between_scalars<T, device_in<Form>>(call, low, high, gen);
    return call.result();
  } else if constexpr (word_bound<L> && word_bound<H>) {
    const std::uint64_t signs =
        (std::is_signed_v<typename bound_type<L>::type> ? interval_law::signed_low : 0) |
        (std::is_signed_v<typename bound_type<H>::type> ? interval_law::signed_high : 0) |
        (std::is_signed_v<T> ? interval_law::signed_element : 0);
    return detail::sample<distribution::randint_between, std::uint32_t>(
        call, gen, detail::bound_bits(low), detail::bound_bits(high), counts_up_to<T>(), signs);
  } else {
    static_assert(never<T>,
                  "strew: with a tensor among them, randint's bounds are integers of 8 to 64 bits");
    return call.result();
  }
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

/// The same with one or both bounds as integer tensors, which broadcast. Each element is what its
/// own bounds would give as scalars.
///
///     strew::randint_(starts, 0, lengths, gen);
template <detail::tensor_like X, detail::bound_like L, detail::bound_like H,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::integer_like<L> || !detail::integer_like<H>)
auto randint_(X&& x, const L& low, const H& high, G&& gen = detail::no_generator) {
  return detail::randint(detail::in_place("randint_", std::forward<X>(x)), detail::as_number(low),
                         detail::as_number(high), gen);
}

/// Returns a new tensor of `randint_` samples.
///
///     auto steps = strew::randint(0, 1000, {batch}, gen);
template <class T = std::int64_t, detail::integer_like L, detail::integer_like H,
          detail::any_generator G = detail::no_generator_type>
[[nodiscard]] auto randint(L low, H high, const detail::axis_list& shape,
                           G&& gen = detail::no_generator) {
  return detail::randint(detail::of_shape<T, detail::device_among<G>>("randint", shape),
                         detail::as_number(low), detail::as_number(high), gen);
}

/// The same with a tensor among the bounds, which broadcast to `shape`.
///
///     auto neighbours = strew::randint(0, degrees, {10, nodes}, gen);
template <class T = std::int64_t, detail::bound_like L, detail::bound_like H,
          detail::any_generator G = detail::no_generator_type>
  requires(!detail::integer_like<L> || !detail::integer_like<H>)
[[nodiscard]] auto randint(const L& low, const H& high, const detail::axis_list& shape,
                           G&& gen = detail::no_generator) {
  return detail::randint(detail::of_shape<T, detail::device_among<L, H, G>>("randint", shape),
                         detail::as_number(low), detail::as_number(high), gen);
}

STREW_USAGE(randint_, "(x, low, high[, gen]), with integers or tensors of them")
STREW_USAGE(randint, "<T>(low, high, shape[, gen]), with integers or tensors of them")

} // namespace strew::inline STREW_RELEASE::inline STREW_BUILD
