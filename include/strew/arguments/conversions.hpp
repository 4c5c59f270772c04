#pragma once

// The steps of each conversion, and the kernels that go with one.

#include "strew/core/conversion.hpp"
#include "strew/core/error.hpp"
#include "strew/engine/job.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// What the elements are converted for.
enum class converted_for {
  values,     // which must fit
  arithmetic, // a mask or a parameter
};

template <class Device>
using conversion_on = conversion_steps<typename Device::kernels>;

template <class To, class From>
STREW_COLD bool refuse_misfit(const char* op, const std::byte* element) {
  return fail(error_kind::invalid_argument, op,
              "the element {} is outside the destination type's range, {} to {}",
              {load_element<From>(element), std::numeric_limits<To>::min(),
               std::numeric_limits<To>::max()});
}

template <class T>
constexpr int float_size_of() {
  if constexpr (complex_type<T>) {
    return float_size_of<typename T::value_type>();
  } else {
    return floating_type<T> ? static_cast<int>(sizeof(T)) : 0;
  }
}

template <class Device, class To, class From, converted_for Use>
inline constexpr conversion_on<Device> conversion_record = [] {
  using K = typename Device::kernels;
  conversion_on<Device> made{
      size_of<To>, nullptr, element_traits<From>::format, float_size_of<From>(), nullptr,
      nullptr,     nullptr};
  if constexpr (Use == converted_for::values) {
    made.copy = [] { return Device::kernel(converts<canonical<To>, From>()); };
  } else {
    made.copy = Device::template argument_kernel<To, From>;
  }
  if constexpr (Use == converted_for::values && narrows_to<From, To>) {
    made.check_fit = [](const char* op, const typed_operand<K>& value,
                        const used_elements<K>& used) {
      return Device::engine(checks_fit())(op, value, used);
    };
    made.find_misfit = [] { return Device::kernel(finds_misfit<To, From>()); };
    made.refuse = refuse_misfit<To, From>;
  }
  return made;
}();

/// Null if the bits can stay as they are.
template <class Device, class To, class From, converted_for Use = converted_for::values>
constexpr const conversion_on<Device>* conversion_to() {
  if constexpr (same_bits<From, To>) {
    return nullptr;
  } else {
    return &conversion_record<Device, signed_canonical<To>, signed_canonical<From>, Use>;
  }
}

/// The kernel for `key`, which writes a `To`, when what it reads is a `From`.
template <class Device, class To, class From, class Key>
kernel_for<typename Device::kernels, Key> kernel_reading(Key key) {
  if constexpr (same_bits<From, To> || !converts_to<From, To>) {
    return Device::kernel(key);
  } else {
    return Device::template kernel_reading<canonical<To>, signed_canonical<From>>(key);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
