#pragma once

// The parameters of the random ops.

#include "strew/arguments/forms.hpp"
#include "strew/arguments/generators.hpp"
#include "strew/cpu/loops/tensor_sampling_loop.hpp"
#include "strew/cpu/shard_batch.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

template <class P>
concept parameter_like = real_like<P> || tensor_like<const P>;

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
concept count_type = (integer_element<T> && !std::same_as<T, bool> && sizeof(T) <= 8) ||
                     (continuous_type<T> && sizeof(T) >= 4);

/// A type that holds p exactly.
template <class P>
struct probability_type : std::type_identity<double> {};

template <tensor_like P>
  requires floating_type<element_of<const P>>
struct probability_type<P> : std::type_identity<real_of<element_of<const P>>> {};

/// What a tensor parameter may hold. Integers act as doubles.
template <class T>
concept parameter_element = floating_type<T> || count_type<T>;

template <class P>
concept holds_wide_floats =
    tensor_like<const P> && floating_type<element_of<const P>> && sizeof(element_of<const P>) > 4;

/// Stands for an element type that is left out.
struct widest_parameter;

/// The element type of a fresh real result.
template <class T, class... P>
using real_result =
    std::conditional_t<std::same_as<T, widest_parameter>,
                       std::conditional_t<(holds_wide_floats<P> || ...), double, float>, T>;

template <class T>
message_part number_as_given(const std::byte* element) {
  return detail::widened(detail::as_number(load_element<T>(element)));
}

template <class T>
constexpr number_kind kind_of() {
  if constexpr (floating_type<T>) {
    return sizeof(T) <= 4 ? number_kind::narrow_float : number_kind::wide_float;
  } else {
    return std::is_signed_v<T> ? number_kind::signed_integer : number_kind::unsigned_integer;
  }
}

/// `Held` is the input, which may own its elements.
template <class K, class Held>
struct tensor_parameter {
  operator parameter<K>() {
    erased.tensor = &tensor;
    return erased;
  }

  Held tensor;
  parameter<K> erased;
};

/// On its own, so that the result is built in place. A copy of it would wait for its narrow stores.
template <class K, class Real, class P>
parameter<K> scalar_parameter(const char* op, const char* name, const P& given) {
  parameter<K> erased{
      nullptr, size_of<Real>, {}, {}, number_as_given<P>, detail::bytes_of(&given), kind_of<P>()};
  store_element(erased.scalar, detail::checked_scalar<Real>(op, name, given));
  return erased;
}

/// The result converts to a `parameter`, and refers to `given`.
template <class Device, class Real, class P>
auto as_parameter(const char* op, const char* name, const P& given) {
  using K = typename Device::kernels;
  if constexpr (real_like<P>) {
    return detail::scalar_parameter<K, Real>(op, name, given);
  } else if constexpr (parameter_element<element_of<const P>>) {
    using From = signed_canonical<element_of<const P>>;
    parameter<K> erased{nullptr, size_of<Real>,  nullptr, {}, number_as_given<From>,
                        nullptr, kind_of<From>()};
    if constexpr (std::floating_point<Real>) {
      erased.check = Device::kernel(checks_range<Real>());
    }
    return tensor_parameter<K, decltype(detail::as_input<Device>(op, given))>{
        detail::as_input<Device>(op, given,
                                 conversion_to<Device, Real, From, converted_for::arithmetic>()),
        erased};
  } else {
    static_assert(never<P>, "strew: a tensor parameter must hold floats, or integers of 8 to 64 "
                            "bits; convert it first, as with xt::cast<T>(strew::as_xtensor(view))");
    return parameter<K>{};
  }
}

template <distribution Law, class T>
bool prepare_from_bits(const std::uint64_t* bits, std::byte* out, isize step) {
  static_assert(prepared_count<Law> <= max_prepared);
  exact_type<T> given[given_count<Law>];
  std::memcpy(given, bits, sizeof given);
  widened_type<T> made[prepared_count<Law>];
  if (!prepare_one<Law, T>(given, made)) {
    return false;
  }
  for (const auto& number : made) {
    store_element(out + (&number - made) * step, number);
  }
  return true;
}

template <distribution Law, class T>
STREW_COLD bool refuse_from_bits(const char* op, const std::uint64_t* bits,
                                 const message_part* text) {
  exact_type<T> given[given_count<Law>];
  std::memcpy(given, bits, sizeof given);
  return one_lane::law<Law>::refuse(op, given, text, 8 * size_of<T>);
}

template <distribution Law, class T, class Device, bool HasTensors>
const joint_rule<typename Device::kernels>* joint_rule_of() {
  if constexpr (prepares<Law>) {
    static constexpr joint_rule<typename Device::kernels> rule{
        prepare_from_bits<Law, T>, refuse_from_bits<Law, T>,
        [] {
          if constexpr (HasTensors) {
            return Device::kernel(checks_together<Law, T>());
          } else {
            return kernel_in<typename Device::kernels, joint_slot>{};
          }
        },
        prepared_count<Law>, size_of<widened_type<T>>};
    return &rule;
  } else {
    return nullptr;
  }
}

/// `T` is canonical.
template <distribution Law, class T, class Real, class Device, bool HasTensors, class G>
void draw(op_call<typename Device::kernels>& call, G& gen, shape_from shape,
          std::initializer_list<parameter<typename Device::kernels>> parameters) {
  draw_spec<typename Device::kernels> draws{
      .rules = one_lane::law<Law>::parameters,
      .parameters = parameters.begin(),
      .joint = joint_rule_of<Law, prepared_for<T, Real>, Device, HasTensors>(),
      .cost = flips_coin<Law> ? 16 : 64};
  detail::draw_with<Device, samples<Law, T, Real>>(gen, draws, [&](auto kernel) {
    if constexpr (HasTensors) {
      return Device::engine(samples_with_tensors())(call, draws, shape, kernel) &&
             call.out.axes.size() > 0;
    } else {
      return Device::engine(samples_with_scalars())(call, draws, kernel) &&
             call.out.axes.size() > 0;
    }
  });
}

template <class T>
void refuse_element_type() {
  static_assert(never<T>, "strew: this distribution writes half, bfloat16, float or double; for a "
                          "16-bit float of your own, specialise strew::element_traits");
}

template <distribution Law, class T>
constexpr bool writes() {
  if constexpr (Law == distribution::bernoulli || delegates<Law>) {
    return real_type<T>;
  } else {
    return draws_counts<Law> ? count_type<T> : continuous_type<T>;
  }
}

/// Fills the result of `call` from `Law`, with `given` as its parameters.
template <distribution Law, class Real, shape_from Shape = shape_from::call, class Form, class G,
          class... P>
auto sample(Form&& call, G& gen, const P&... given) {
  using T = element_in<Form>;
  using Device = device_in<Form>;
  if constexpr (writes<Law, T>()) {
    [&]<std::size_t... Number>(std::index_sequence<Number...> /*all*/) {
      detail::draw<Law, canonical<T>, Real, Device, (!real_like<P> || ...)>(
          call, gen, Shape,
          {detail::as_parameter<Device, given_type<Law, Real>>(
              call.op, one_lane::law<Law>::parameters[Number].name, given)...});
    }(std::index_sequence_for<P...>());
  } else if constexpr (Law == distribution::bernoulli) {
    static_assert(never<T>, "strew: bernoulli writes bool, integer or floating types");
  } else if constexpr (draws_counts<Law>) {
    static_assert(never<T>,
                  "strew: a count is written as a float, a double, or an integer of 8 to 64 bits");
  } else {
    detail::refuse_element_type<T>();
  }
  return call.result();
}

/// The same for a law whose working type follows the element type.
template <distribution Law, class Form, class G, class... P>
auto sample_continuous(Form&& call, G& gen, const P&... given) {
  return detail::sample<Law, real_of<element_in<Form>>>(call, gen, given...);
}

/// Returns a fresh tensor of such samples.
template <distribution Law, class T, class G, class... P>
auto sample_fresh(const char* op, const axis_list& shape, G& gen, const P&... given) {
  return detail::sample_continuous<Law>(
      detail::of_shape<real_result<T, P...>, device_among<G, P...>>(op, shape), gen, given...);
}

/// Returns samples in the shape that the parameters broadcast to. `Real` is void for the working
/// type of the result.
template <distribution Law, class T, class Real = void, class G, class... P>
auto sample_like_parameters(const char* op, G& gen, const P&... given) {
  using result = real_result<T, P...>;
  return detail::sample<Law, std::conditional_t<std::is_void_v<Real>, real_of<result>, Real>,
                        shape_from::parameters>(
      detail::of_shape<result, device_among<G, P...>>(op, {}), gen, given...);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
