#pragma once

#include "strew/core/float16.hpp"
#include "strew/core/tensor_traits.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/plan/overlap.hpp"

#ifdef __cpp_exceptions // Thrust's vectors need them
#include <thrust/device_vector.h>
#endif

THRUST_NAMESPACE_BEGIN
template <class T, class Allocator>
class device_vector; // NOLINT(readability-redundant-declaration)
THRUST_NAMESPACE_END

struct __half;        // NOLINT(bugprone-reserved-identifier,readability-redundant-declaration)
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier,readability-redundant-declaration)

namespace strew::inline STREW_RELEASE {

template <>
struct element_traits<__half> {
  static constexpr float16_format format = float16_format::binary16;
};

template <>
struct element_traits<__nv_bfloat16> {
  static constexpr float16_format format = float16_format::bfloat16;
};

namespace cuda {

/// A view of device memory. It has the members of `strew::tensor_view`, but gives no element.
///
///     strew::cuda::tensor_view<__half> keys = strew::cuda::borrow(device_ptr, {heads, width});
template <class T>
class tensor_view : public detail::view_base<T> {
public:
  /// An empty view of rank 1.
  STREW_INLINE tensor_view() = default;

  /// A writable view converts to a read-only one.
  template <class U>
    requires std::same_as<const U, T>
  STREW_INLINE tensor_view(const tensor_view<U>& other) : detail::view_base<T>(other) {}

private:
  friend struct detail::view_access;
  STREW_INLINE explicit tensor_view(T* first) : detail::view_base<T>(first) {}
};

} // namespace cuda

template <class T>
struct tensor_traits<cuda::tensor_view<T>> {
  static constexpr bool is_view = true;

  STREW_INLINE static const cuda::tensor_view<T>& borrow(const cuda::tensor_view<T>& view) {
    return view; // NOLINT(bugprone-return-const-ref-from-parameter): as for a host view
  }
};

template <class T, class Allocator>
struct tensor_traits<thrust::device_vector<T, Allocator>> {
  STREW_INLINE static auto borrow(auto& vector) {
    auto* data = vector.data().get();
    return detail::view_access::make<cuda::tensor_view<std::remove_pointer_t<decltype(data)>>>(
        data, detail::line_of(static_cast<detail::isize>(vector.size())));
  }
};

namespace detail::inline STREW_BUILD {

template <class T>
struct device_memory {
  static int current_device() { return gpu::runtime::current_device(); }

  /// The same elements as a device view, unless a kernel would fault on them.
  static cuda::tensor_view<T> view(const strew::tensor_view<T>& given) {
    if (given.size() != 0 && check_aligned(given.data(), alignof(T)) &&
        gpu::runtime::is_out_of_reach(gpu::queue().stream, given.data())) {
      fail(error_kind::invalid_argument, "borrow",
           "the pointer is to host memory that the GPU cannot reach; use strew::borrow, or copy it "
           "there");
    }
    return has_failed()
               ? cuda::tensor_view<T>()
               : view_access::make<cuda::tensor_view<T>>(given.data(), view_access::axes(given));
  }
};

template <class X>
concept device_container = has_memory<X> && requires(X& x) { x.data().get(); };

/// `view`, which starts at the first element of `vector`, if it lies within it.
template <class T>
cuda::tensor_view<T> within(std::size_t vector_size, const strew::tensor_view<T>& view) {
  const address_range bytes(operand{nullptr, 1, view_access::axes(view)});
  if (view.size() != 0 && (bytes.first != 0 || bytes.last >= vector_size)) {
    fail(error_kind::invalid_argument, "borrow",
         "shape {} with strides {} does not lie within a device_vector of {} elements",
         {view.shape(), view.strides(), vector_size});
  }
  return device_memory<T>::view(view);
}

} // namespace detail::inline STREW_BUILD

namespace cuda::inline STREW_BUILD {

/// Views dense row-major device memory as a tensor, without a copy.
///
///     auto embeds = strew::cuda::borrow(device_ptr, {batch, tokens, hidden});
template <class T>
[[nodiscard]] tensor_view<T> borrow(T* data, const detail::axis_list& shape) {
  return detail::device_memory<T>::view(strew::borrow(data, shape));
}

/// Views device memory with any strides, given in elements; `data` is element (0, ..., 0).
///
///     auto column_major = strew::cuda::borrow(device_ptr, {rows, cols}, {1, rows});
template <class T>
[[nodiscard]] tensor_view<T> borrow(T* data, const detail::axis_list& shape,
                                    const detail::axis_list& strides) {
  return detail::device_memory<T>::view(strew::borrow(data, shape, strides));
}

/// Views a `thrust::device_vector`, with rank 1, or a `cuda::tensor`.
///
///     auto ids = strew::cuda::borrow(device_vector);
template <detail::has_memory X>
[[nodiscard]] auto borrow(X&& x) {
  auto view = strew::borrow(std::forward<X>(x));
  static_assert(std::same_as<decltype(view), tensor_view<typename decltype(view)::element_type>>,
                "strew: this tensor is on the host; cuda::borrow copies nothing");
  return view;
}

/// Views a `thrust::device_vector` with a shape, which must fit in it.
///
///     auto table = strew::cuda::borrow(device_vector, {rows, cols});
template <detail::device_container Vector>
[[nodiscard]] auto borrow(Vector& vector, const detail::axis_list& shape) {
  return detail::within(vector.size(), strew::borrow(vector.data().get(), shape));
}

/// The same with any strides.
///
///     auto column_major = strew::cuda::borrow(device_vector, {rows, cols}, {1, rows});
template <detail::device_container Vector>
[[nodiscard]] auto borrow(Vector& vector, const detail::axis_list& shape,
                          const detail::axis_list& strides) {
  return detail::within(vector.size(), strew::borrow(vector.data().get(), shape, strides));
}

} // namespace cuda::inline STREW_BUILD
} // namespace strew::inline STREW_RELEASE
