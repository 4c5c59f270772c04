#pragma once

// The generators and parameters of the random ops.

#include "strew/arguments/forms.hpp"
#include "strew/random/laws.hpp"
#include "strew/random/torch_generator.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// Stands for a generator that is left out.
struct default_generator {
  // Not constructible from {}, which as an argument means a shape of rank 0.
  STREW_INLINE constexpr explicit default_generator(std::nullptr_t /*tag*/) {}
};

} // namespace no_adl

inline constexpr default_generator no_generator{nullptr};
using no_generator_type = const default_generator&;

inline namespace STREW_BUILD {

template <class G>
concept any_generator = std::same_as<std::remove_cvref_t<G>, generator> ||
                        is_device_generator<std::remove_cvref_t<G>> ||
                        std::same_as<std::remove_cvref_t<G>, torch_generator> ||
                        std::same_as<std::remove_cvref_t<G>, default_generator>;

template <class P>
concept parameter_like = real_type<P> || tensor_like<const P>;

template <class A>
struct argument_device : home_device<A> {};
template <has_memory A>
struct argument_device<A> : std::type_identity<device_of<A>> {};

template <class... Devices>
struct first_beside_cpu : std::type_identity<cpu> {};
template <class First, class... Rest>
struct first_beside_cpu<First, Rest...>
    : std::conditional_t<std::same_as<First, cpu>, first_beside_cpu<Rest...>,
                         std::type_identity<First>> {};

/// Where a fresh result is drawn: on the GPU if a parameter or the generator is there.
template <class... Arguments>
using device_among = typename first_beside_cpu<
    typename argument_device<std::remove_cvref_t<Arguments>>::type...>::type;

template <class T>
concept continuous_type = floating_type<T> && sizeof(T) <= 8;

template <class T>
message_part number_as_given(const std::byte* element) {
  return detail::widened(load_element<T>(element));
}

/// `Held` is the input, which may own its elements.
template <class Held>
struct tensor_parameter {
  operator parameter() {
    erased.tensor = &tensor;
    return erased;
  }

  Held tensor;
  parameter erased;
};

/// The result converts to a `parameter`, and refers to `given`.
template <class Device, class Real, class P>
auto as_parameter(const char* op, const char* name, const P& given) {
  if constexpr (real_type<P>) {
    parameter erased{nullptr, {}, {}, number_as_given<P>, detail::bytes_of(&given)};
    store_element(erased.scalar, detail::checked_scalar<Real>(op, name, given));
    return erased;
  } else if constexpr (floating_type<element_of<const P>>) {
    using From = canonical<element_of<const P>>;
    const parameter erased{
        nullptr, Device::kernel(checks_range<Real>()), {}, number_as_given<From>, nullptr};
    return tensor_parameter<decltype(detail::as_input<Device>(op, given))>{
        detail::as_input<Device>(op, given,
                                 conversion_to<Device, Real, From, converted_for::arithmetic>()),
        erased};
  } else {
    static_assert(
        never<P>,
        "strew: a tensor parameter must have a floating type; convert it first, as with xt::cast");
    return parameter{};
  }
}

/// Where a random op's shape comes from.
enum class shape_from { call, parameters };

template <distribution Law, class T, class Real, class Device, shape_from Shape, class G>
void draw(call& request, G& gen, std::initializer_list<parameter> parameters) {
  sampling_request draws{scalar::law<Law>::parameters,
                         parameters.begin(),
                         size_of<Real>,
                         {},
                         Law == distribution::bernoulli ? 16 : 64,
                         nullptr,
                         nullptr};
  const auto start = [&] {
    if constexpr (Shape == shape_from::call) {
      Device::engine::sample(request, draws);
    } else {
      Device::engine::sample_in_common_shape(request, draws);
    }
  };
  if constexpr (std::same_as<G, torch_generator>) {
    torch_call progress{generator_access::state(gen)};
    draws.kernel = Device::kernel(replays<Law, T, Real>());
    draws.own_state = &progress;
    start();
  } else {
    draws.kernel = Device::kernel(samples<Law, T, Real>());
    if constexpr (std::same_as<G, generator>) {
      draws.gen = &gen;
    } else if constexpr (is_device_generator<G>) {
      require_same_device<std::same_as<device_among<G>, Device>>();
      draws.own_state = &generator_access::state(gen);
    }
    start();
  }
}

/// Fills the result of `request` from `Law`, with `given` as its parameters.
template <distribution Law, class Real, shape_from Shape = shape_from::call, class Form, class G,
          class... P>
auto sample(Form&& request, G& gen, const P&... given) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  if constexpr (std::is_const_v<G> && !std::same_as<G, const default_generator>) {
    static_assert(never<G>,
                  "strew: drawing advances the generator, so it cannot be const; pass a copy");
  } else if constexpr (Law == distribution::bernoulli ? real_type<T> : continuous_type<T>) {
    [&]<std::size_t... Number>(std::index_sequence<Number...> /*all*/) {
      detail::draw<Law, canonical<T>, Real, Device, Shape>(
          request, gen,
          {detail::as_parameter<Device, Real>(request.op, scalar::law<Law>::parameters[Number].name,
                                              given)...});
    }(std::index_sequence_for<P...>());
  } else if constexpr (Law == distribution::bernoulli) {
    static_assert(never<T>, "strew: bernoulli writes bool, integer or floating types");
  } else {
    static_assert(never<T>,
                  "strew: this distribution writes half, bfloat16, float or double; for a "
                  "16-bit float of your own, specialise strew::element_traits");
  }
  return request.result();
}

/// The same for a law whose working type follows the element type.
template <distribution Law, class Form, class G, class... P>
auto sample_continuous(Form&& request, G& gen, const P&... given) {
  return detail::sample<Law, real_of<element_in<Form>>>(request, gen, given...);
}

/// Returns samples in the shape that the parameters broadcast to.
template <distribution Law, class T, class Real = real_of<T>, class G, class... P>
auto sample_like_parameters(const char* op, G& gen, const P&... given) {
  return detail::sample<Law, Real, shape_from::parameters>(
      detail::of_shape<T, device_among<G, P...>>(op, {}), gen, given...);
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
