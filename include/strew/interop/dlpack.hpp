#pragma once

// Opt-in: views of DLPack tensors, as PyTorch, Paddle, NumPy and JAX export them.

#include "strew/platform/hide_macros.inl"

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <dlpack/dlpack.h>

#include "strew/core/element.hpp"
#include "strew/core/tensor_view.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail::inline STREW_BUILD {

/// kDLBool, which older DLPack headers do not name.
inline constexpr int dlpack_bool = 6;

inline constexpr std::uint32_t dlpack_major_version = 1;

template <class T>
constexpr bool has_dlpack_type() {
  if constexpr (complex_type<T>) {
    return std::floating_point<typename T::value_type> && has_dlpack_type<typename T::value_type>();
  } else {
    return real_type<T> && sizeof(T) <= 8; // the encoding of long double differs among CPUs
  }
}

template <class T>
constexpr int dlpack_code() {
  if constexpr (std::same_as<T, bool>) {
    return dlpack_bool;
  } else if constexpr (integer_element<T>) {
    return std::is_signed_v<T> ? kDLInt : kDLUInt;
  } else if constexpr (complex_type<T>) {
    return kDLComplex;
  } else {
    return element_traits<T>::format == float16_format::bfloat16 ? kDLBfloat : kDLFloat;
  }
}

inline const char* dlpack_code_name(int code) {
  switch (code) {
  case kDLInt: return "int";
  case kDLUInt: return "uint";
  case kDLFloat: return "float";
  case kDLBfloat: return "bfloat";
  case kDLComplex: return "complex";
  case dlpack_bool: return "bool";
  default: return "unknown";
  }
}

[[nodiscard]] inline bool check_host_device(const DLTensor& tensor) {
  const auto device = static_cast<int>(tensor.device.device_type);
  return device == kDLCPU || device == kDLCUDAHost || device == kDLROCMHost ||
         fail(error_kind::invalid_argument, "borrow",
              "the DLTensor is on device type {}, but only the CPU ({}) and pinned host memory are "
              "supported; copy it there{}",
              {device, static_cast<int>(kDLCPU),
               device == kDLCUDA ? ", or use strew::cuda::borrow" : ""});
}

/// `current` is the number of the GPU in use, or -1.
[[nodiscard]] inline bool check_cuda_device(const DLTensor& tensor, int current) {
  const auto device = static_cast<int>(tensor.device.device_type);
  if (device != kDLCUDA && device != kDLCUDAManaged && device != kDLCUDAHost) {
    return fail(error_kind::invalid_argument, "borrow",
                "the DLTensor is on device type {}, but cuda::borrow needs CUDA ({}), managed or "
                "pinned memory",
                {device, static_cast<int>(kDLCUDA)});
  }
  return device != kDLCUDA || current < 0 || tensor.device.device_id == current ||
         fail(error_kind::invalid_argument, "borrow",
              "the DLTensor is on GPU {}, but the current one is {}; call cudaSetDevice first",
              {tensor.device.device_id, current});
}

[[nodiscard]] inline bool check_dlpack(const DLTensor& tensor, int code, int bits) {
  const DLDataType held = tensor.dtype;
  if (held.code != code || held.bits != bits) {
    return fail(error_kind::invalid_argument, "borrow",
                "the DLTensor holds {}{} (type code {}), but {}{} was asked for",
                {dlpack_code_name(held.code), held.bits, held.code, dlpack_code_name(code), bits});
  }
  if (held.lanes != 1) {
    return fail(error_kind::invalid_argument, "borrow",
                "the DLTensor has {} lanes in each element, but only 1 is supported", {held.lanes});
  }
  if (tensor.ndim < 0 || (tensor.ndim > 0 && tensor.shape == nullptr)) {
    return fail(error_kind::invalid_argument, "borrow",
                "the DLTensor has no valid shape for its ndim of {}", {tensor.ndim});
  }
  return check_rank("borrow", tensor.ndim);
}

template <class T>
T* first_element(const DLTensor& tensor) {
  if (tensor.data == nullptr) {
    return nullptr;
  }
  void* first = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  if (reinterpret_cast<std::uintptr_t>(first) % alignof(T) != 0) {
    fail(error_kind::invalid_argument, "borrow",
         "the DLTensor's data, at byte_offset {}, is not aligned to {} bytes",
         {tensor.byte_offset, alignof(T)});
    return nullptr;
  }
  return static_cast<T*>(first);
}

/// The tensor's elements, wherever they are.
template <class T>
tensor_view<T> dlpack_view(const DLTensor& tensor) {
  using element = std::remove_const_t<T>;
  static_assert(has_dlpack_type<element>(),
                "strew: DLPack has no code for this element type; use bool, an integer, a float of "
                "up to 64 bits, or a std::complex of float or double");
  if (has_failed() ||
      !check_dlpack(tensor, dlpack_code<element>(), 8 * static_cast<int>(sizeof(T)))) {
    return {};
  }
  T* data = first_element<T>(tensor);
  const std::span shape(tensor.shape, static_cast<std::size_t>(tensor.ndim));
  if (tensor.strides == nullptr) {
    return strew::borrow(data, shape);
  }
  return strew::borrow(data, shape, std::span(tensor.strides, shape.size()));
}

#ifdef DLPACK_FLAG_BITMASK_READ_ONLY // since DLPack 1.0

[[nodiscard]] inline bool check_versioned(const DLManagedTensorVersioned& managed, bool writes) {
  // Another major version may lay out the other fields differently.
  if (managed.version.major != dlpack_major_version) {
    return fail(error_kind::invalid_argument, "borrow",
                "the DLPack tensor has major version {}, but only {} is supported",
                {managed.version.major, dlpack_major_version});
  }
  return !writes || (managed.flags & DLPACK_FLAG_BITMASK_READ_ONLY) == 0 ||
         fail(error_kind::invalid_argument, "borrow",
              "the DLPack tensor is read-only; ask for a const element type, or export a writable "
              "tensor");
}

/// A write to a copy would never reach the producer.
template <class View>
View with_flags(const DLManagedTensorVersioned& managed, View view) {
  constexpr std::uint64_t is_copied = 2; // DLPACK_FLAG_BITMASK_IS_COPIED
  if ((managed.flags & is_copied) != 0) {
    view_access::why_read_only(view) =
        "a copy that DLPack's producer made, which it never sees again; export with copy=False, or "
        "borrow its .dl_tensor to write to the copy";
  }
  return view;
}

#endif

} // namespace detail::inline STREW_BUILD

inline namespace STREW_BUILD {

/// Views a DLPack tensor of `T` in CPU or pinned host memory, without a copy. `T` may be const.
///
///     auto logits = strew::borrow<float>(managed->dl_tensor);
template <class T>
[[nodiscard]] tensor_view<T> borrow(const DLTensor& tensor) {
  return detail::check_host_device(tensor) ? detail::dlpack_view<T>(tensor) : tensor_view<T>();
}

#ifdef DLPACK_FLAG_BITMASK_READ_ONLY

/// Views a versioned DLPack tensor of `T`, which must be const if the tensor is marked read-only.
///
///     auto weights = strew::borrow<const float>(*versioned);
template <class T>
[[nodiscard]] tensor_view<T> borrow(const DLManagedTensorVersioned& managed) {
  return detail::check_versioned(managed, !std::is_const_v<T>)
             ? detail::with_flags(managed, strew::borrow<T>(managed.dl_tensor))
             : tensor_view<T>();
}

#endif

} // namespace STREW_BUILD

// These need <strew/cuda.hpp> too, before or after this header.
namespace cuda::inline STREW_BUILD {

/// Views a DLPack tensor of `T` that the current GPU holds, without a copy.
///
///     auto logits = strew::cuda::borrow<__half>(managed->dl_tensor);
template <class T>
[[nodiscard]] auto borrow(const DLTensor& tensor) {
  using memory = detail::device_memory<T>;
  return memory::view(detail::check_cuda_device(tensor, memory::current_device())
                          ? detail::dlpack_view<T>(tensor)
                          : strew::tensor_view<T>());
}

#ifdef DLPACK_FLAG_BITMASK_READ_ONLY

/// The same for a versioned tensor.
///
///     auto weights = strew::cuda::borrow<const __half>(*versioned);
template <class T>
[[nodiscard]] auto borrow(const DLManagedTensorVersioned& managed) {
  return detail::check_versioned(managed, !std::is_const_v<T>)
             ? detail::with_flags(managed, cuda::borrow<T>(managed.dl_tensor))
             : detail::device_memory<T>::view({});
}

#endif

} // namespace cuda::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
