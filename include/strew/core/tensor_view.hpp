#pragma once

#include <concepts>
#include <span>

#include "strew/core/layout.hpp"
#include "strew/core/owning_span.hpp"

namespace strew::inline STREW_RELEASE {
namespace detail {

struct view_access;

namespace no_adl {

/// What the views of every device have.
template <class T>
class view_base {
public:
  using element_type = T;

  /// The address of element (0, ..., 0).
  STREW_INLINE T* data() const { return data_; }
  /// The number of axes.
  STREW_INLINE std::size_t rank() const { return static_cast<std::size_t>(axes_.rank); }
  /// The length of each axis. The span lives as long as this view object.
  STREW_INLINE std::span<const std::int64_t> shape() const& { return axes_.extents(); }
  /// Of a temporary view, the span carries its numbers with it.
  STREW_INLINE detail::owning_span shape() const&& { return detail::owning_span(shape()); }
  /// The step of each axis, in elements. The span lives as long as this view object.
  STREW_INLINE std::span<const std::int64_t> strides() const& { return {axes_.strides, rank()}; }
  STREW_INLINE detail::owning_span strides() const&& { return detail::owning_span(strides()); }
  /// The number of elements.
  STREW_INLINE std::int64_t size() const { return axes_.size(); }

protected:
  STREW_INLINE view_base() { axes_.push(0, 1); }
  STREW_INLINE explicit view_base(T* first) : data_(first) {}
  template <class U>
  STREW_INLINE explicit view_base(const view_base<U>& other)
      : data_(other.data_), why_read_only_(other.why_read_only_), axes_(other.axes_) {}
  STREW_INLINE view_base(const view_base&) = default;
  STREW_INLINE view_base& operator=(const view_base&) = default;

private:
  template <class>
  friend class view_base;
  friend struct detail::view_access;

  T* data_ = nullptr;
  /// Set if only the run time knows that the elements must not be written.
  const char* why_read_only_ = nullptr;
  layout axes_;
};

} // namespace no_adl
} // namespace detail

/// A non-owning view of a tensor: a pointer, a shape, and signed strides in elements.
/// `tensor_view<const T>` is read-only.
///
///     strew::tensor_view<float> image = strew::borrow(pixels, {480, 640});
///     image(0, 639) = 1.0F;
template <class T>
class tensor_view : public detail::view_base<T> {
public:
  /// An empty view of rank 1.
  STREW_INLINE tensor_view() {} // NOLINT(modernize-use-equals-default): "= default" would zero it

  /// A writable view converts to a read-only one.
  template <class U>
    requires std::same_as<const U, T>
  STREW_INLINE tensor_view(const tensor_view<U>& other) : detail::view_base<T>(other) {}

  STREW_INLINE tensor_view(const tensor_view&) = default;
  STREW_INLINE tensor_view& operator=(const tensor_view&) = default;

  /// The element at one index per axis. Like `std::vector`'s `[]`, it is not checked.
  template <class... Index>
    requires((std::integral<Index> || detail::plain_enum<Index>) && ...)
  STREW_INLINE T& operator()(Index... index) const {
    std::int64_t offset = 0;
    [[maybe_unused]] const std::int64_t* stride = this->strides().data();
    ((offset += static_cast<std::int64_t>(index) * *stride++), ...);
    return this->data()[offset];
  }

private:
  friend struct detail::view_access;
  STREW_INLINE explicit tensor_view(T* first) : detail::view_base<T>(first) {}
};

namespace detail {

/// The library's way into a view's layout.
struct view_access {
  template <class T>
  STREW_INLINE static tensor_view<T> rank_zero(T* data) {
    return tensor_view<T>(data);
  }
  /// A view with a layout that is already checked.
  template <class View, class T>
  STREW_INLINE static View make(T* data, const layout& axes) {
    View view(data);
    view.axes_ = axes;
    return view;
  }
  STREW_INLINE static auto& axes(auto& view) { return view.axes_; }
  STREW_INLINE static auto& data(auto& view) { return view.data_; }
  STREW_INLINE static auto& why_read_only(auto& view) { return view.why_read_only_; }
  STREW_INLINE static void advance(auto& view, isize offset) { view.data_ += offset; }
};

inline namespace STREW_BUILD {

/// Makes views for the GPU. cuda.hpp defines it.
template <class T>
struct device_memory;

/// The last check of any `borrow`, which also fails after an earlier error.
[[nodiscard]] inline bool check_memory(const void* data, const layout& axes) {
  return !has_failed() &&
         (data != nullptr || axes.size() == 0 ||
          fail(error_kind::invalid_argument, "borrow",
               "the pointer is null, but shape {} has elements", {axes.extents()}));
}

[[nodiscard]] STREW_NOINLINE inline bool fill_layout(layout& axes, const axis_list& shape,
                                                     const axis_list& strides, isize item_size) {
  const char* op = "borrow";
  if (!check_length(op, "shape", shape) || !check_length(op, "strides", strides)) {
    return false;
  }
  if (shape.size() != strides.size()) {
    return fail(error_kind::invalid_argument, op, "shape has {} entries, but strides has {}",
                {shape.size(), strides.size()});
  }
  for (int a = 0; a < shape.size(); ++a) {
    // The stride of a shorter axis is never used.
    if (!check_entry(op, "shape", shape, a) ||
        (shape[a] > 1 && !check_entry(op, "strides", strides, a))) {
      return false;
    }
    axes.push(shape[a], strides[a]);
  }
  return check_limits(op, axes, item_size);
}

[[nodiscard]] inline bool check_byte_stride(isize extent, isize bytes, isize axis,
                                            isize item_size) {
  return extent <= 1 || bytes % item_size == 0 ||
         fail(error_kind::invalid_argument, "borrow",
              "axis {} steps by {} bytes, which is no multiple of the element size of {}; use a "
              "contiguous copy",
              {axis, bytes, item_size});
}

[[nodiscard]] inline bool check_aligned(const void* data, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(data) % alignment == 0 ||
         fail(error_kind::invalid_argument, "borrow", "the pointer is not aligned to {} bytes",
              {alignment});
}

} // namespace STREW_BUILD
} // namespace detail

inline namespace STREW_BUILD {

/// Views dense row-major memory as a tensor, without a copy.
///
///     auto embeds = strew::borrow(ptr, {batch, tokens, hidden});
template <class T>
[[nodiscard]] tensor_view<T> borrow(T* data, const detail::axis_list& shape) {
  const detail::layout axes = detail::dense_layout("borrow", shape, detail::size_of<T>);
  return detail::check_memory(data, axes) ? detail::view_access::make<tensor_view<T>>(data, axes)
                                          : tensor_view<T>();
}

/// Nested arrays are viewed by their innermost elements.
///
///     float grid[4][6];
///     auto cells = strew::borrow(grid, {24});
template <class T, std::size_t Length>
[[nodiscard]] auto borrow(T (*data)[Length], const detail::axis_list& shape) {
  return strew::borrow(reinterpret_cast<std::remove_all_extents_t<T>*>(data), shape);
}

/// Views memory with any strides, given in elements; `data` is element (0, ..., 0).
///
///     auto column_major = strew::borrow(ptr, {rows, cols}, {1, rows});
template <class T>
[[nodiscard]] tensor_view<T> borrow(T* data, const detail::axis_list& shape,
                                    const detail::axis_list& strides) {
  tensor_view<T> view = detail::view_access::rank_zero(data);
  detail::layout& axes = detail::view_access::axes(view);
  if (!detail::fill_layout(axes, shape, strides, detail::size_of<T>) ||
      !detail::check_memory(data, axes)) {
    view = {};
  }
  return view;
}

/// The same with any strides.
///
///     auto columns = strew::borrow(grid, {6, 4}, {1, 6});
template <class T, std::size_t Length>
[[nodiscard]] auto borrow(T (*data)[Length], const detail::axis_list& shape,
                          const detail::axis_list& strides) {
  return strew::borrow(reinterpret_cast<std::remove_all_extents_t<T>*>(data), shape, strides);
}

/// Views untyped memory whose strides are given in bytes, as NumPy's, OpenCV's and ggml's are.
///
///     auto image = strew::borrow_bytes<float>(pixels, {rows, cols}, {pitch, sizeof(float)});
template <class T>
[[nodiscard]] tensor_view<T>
borrow_bytes(std::conditional_t<std::is_const_v<T>, const void, void>* data,
             const detail::axis_list& shape, const detail::axis_list& byte_strides) {
  detail::layout axes;
  bool is_valid = detail::fill_layout(axes, shape, byte_strides, 1) &&
                  detail::check_memory(data, axes) &&
                  (axes.size() == 0 || detail::check_aligned(data, alignof(T)));
  for (int a = 0; is_valid && a < axes.rank; ++a) {
    is_valid = axes.size() == 0 ||
               detail::check_byte_stride(axes.shape[a], axes.strides[a], a, detail::size_of<T>);
    axes.strides[a] /= detail::size_of<T>;
  }
  return is_valid && detail::check_limits("borrow", axes, detail::size_of<T>)
             ? detail::view_access::make<tensor_view<T>>(static_cast<T*>(data), axes)
             : tensor_view<T>();
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE
