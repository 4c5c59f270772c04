#pragma once

#include "strew/arguments/forms.hpp"
#include "strew/cuda/tensor_view.hpp"

namespace strew::inline STREW_RELEASE {
namespace cuda {

/// A dense row-major tensor that owns device memory, as the ops return it. The memory belongs to
/// the stream that was current when it was made, which must outlive it. It can be moved, but not
/// copied.
///
///     strew::cuda::tensor<float> embeds = strew::index_select(table, token_ids);
template <class T>
class tensor {
public:
  /// An empty tensor of rank 1.
  STREW_INLINE tensor() = default;

  /// The elements are not initialised.
  ///
  ///     strew::cuda::tensor<float> noise({batch, width});
  STREW_INLINE explicit tensor(const detail::axis_list& extents) {
    resize("tensor", detail::dense_layout("tensor", extents, detail::size_of<T>));
  }
  STREW_INLINE explicit tensor(std::initializer_list<detail::integer> extents)
      : tensor(detail::axis_list(extents)) {}

  STREW_INLINE tensor(tensor&& other) noexcept { *this = std::move(other); }
  STREW_INLINE tensor& operator=(tensor&& other) noexcept {
    memory_ = std::move(other.memory_);
    view_ = std::exchange(other.view_, {});
    return *this;
  }

  /// The first element, in device memory.
  STREW_INLINE T* data() { return view_.data(); }
  STREW_INLINE const T* data() const { return view_.data(); }
  /// The length of each axis, as for a view.
  STREW_INLINE auto shape() const& { return view_.shape(); }
  STREW_INLINE auto shape() const&& { return detail::owning_span(view_.shape()); }
  /// The number of axes.
  STREW_INLINE std::size_t rank() const { return view_.rank(); }
  /// The number of elements.
  STREW_INLINE std::int64_t size() const { return view_.size(); }

private:
  friend struct tensor_traits<tensor>;
  friend struct detail::fresh_tensor<T, tensor_view<T>>;

  STREW_INLINE bool resize(const char* op, const detail::layout& axes) {
    *this = tensor();
    if (detail::has_failed() ||
        !memory_.allocate(op, axes.size(), detail::size_of<T>, detail::memory_use::result)) {
      return false;
    }
    view_ = detail::view_access::make<tensor_view<T>>(memory_.data<T>(), axes);
    return true;
  }

  detail::device_buffer memory_;
  tensor_view<T> view_;
};

/// A tensor of rank 0 that also converts to its element, by waiting for the current scope's stream.
///
///     float grad_value = strew::index_fill_grad(grad, {1, 2}, 0).value;
template <class T>
class scalar : public tensor<T> {
public:
  STREW_INLINE explicit scalar(tensor<T>&& held) : tensor<T>(std::move(held)) {}

  STREW_INLINE operator T() const {
    T value{};
    return this->size() == 1 && detail::gpu::fetch("scalar", value, this->data()) ? value : T{};
  }
};

} // namespace cuda

template <class T>
struct tensor_traits<cuda::tensor<T>> {
  STREW_INLINE static cuda::tensor_view<T> borrow(cuda::tensor<T>& x) { return x.view_; }
  STREW_INLINE static cuda::tensor_view<const T> borrow(const cuda::tensor<T>& x) {
    return x.view_;
  }
};

template <class T>
struct tensor_traits<cuda::scalar<T>> : tensor_traits<cuda::tensor<T>> {};

template <class T>
struct detail::fresh_tensor<T, cuda::tensor_view<T>> {
  using type = cuda::tensor<T>;
  STREW_INLINE static bool resize(const char* op, type& made, const layout& shape) {
    return made.resize(op, shape);
  }
};

} // namespace strew::inline STREW_RELEASE
