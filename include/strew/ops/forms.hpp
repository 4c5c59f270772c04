#pragma once

#include <tuple>
#include <utility>

#include "strew/loop/assign.hpp"
#include "strew/ops/arguments.hpp"

// An op is written once, against `call`; the three forms differ only in where the result goes.
// Every op takes these steps in this order, which is what makes it all or nothing:
//   1. check its arguments;  2. open();  3. detach its inputs;  4. copy_x();  5. write.

namespace strew {
namespace detail {

namespace no_adl {

template <class T>
struct into_target {
  tensor_view<T> out;
};

} // namespace no_adl

inline namespace STREW_BUILD {

class call {
public:
  call(const call&) = delete;
  call& operator=(const call&) = delete;

  bool is_in_place() const { return out_ == &x; }

  /// Refuses a destination that cannot take a result of this shape, before any data is scanned.
  virtual void check_destination(const layout& /*shape*/) const { checked_destination(); }

  /// Returns the destination for a result of this shape: checked, or newly allocated.
  virtual const operand& open(const layout& shape) = 0;

  /// Starts the result as a copy of `x`. The first write, and the last step that may throw.
  void copy_x() {
    if (!is_in_place()) {
      assign(*out_, x);
    }
  }

  /// The result's shape with a mask: only out of place may it make the result grow.
  layout shape_with(const operand& mask) const {
    if (is_in_place()) {
      check_broadcast(op, "mask", mask.axes, x.axes);
      return x.axes;
    }
    return common_shape(op, "x", x.axes, "mask", mask.axes, x.item_size);
  }

  const char* op;
  operand x;

protected:
  /// `out` is null for a call in place.
  template <class X>
  call(const char* name, X&& input, operand* out)
      : op(name), x(detail::erase(input)), out_(out != nullptr ? out : &x) {}
  ~call() = default;

  const operand& checked_destination() const {
    if (may_overlap_itself(out_->axes)) {
      fail(error::invalid_argument, op,
           "the destination, with shape {} and strides {}, may have elements that share memory; "
           "write to a copy, or use the out-of-place form",
           {out_->axes.extents(), std::span(out_->axes.strides, out_->axes.extents().size())});
    }
    return *out_;
  }

  template <class T>
  tensor_view<T> view_of_destination() const {
    return detail::make_view(reinterpret_cast<T*>(out_->data), out_->axes);
  }

private:
  const operand* out_;
};

template <class T>
class in_place final : public call {
public:
  using element = T;

  template <class X>
  in_place(const char* name, X&& tensor)
      : call(name, detail::as_destination<X>(name, tensor), nullptr) {}

  const operand& open(const layout& /*shape*/) override { return checked_destination(); }
  tensor_view<T> result() const { return view_of_destination<T>(); }
};

template <class X>
in_place(const char*, X&&) -> in_place<element_of<X>>;

template <class T>
class fresh : public call {
public:
  using element = T;

  template <class X>
  fresh(const char* name, X&& input) : call(name, input, &out_), out_(x) {}

  void check_destination(const layout& /*shape*/) const override {}

  const operand& open(const layout& shape) override {
    detail::allocate(op, tensor_, shape);
    out_.data = detail::bytes_of(tensor_.data());
    out_.axes = dense(shape);
    return out_;
  }

  owning_tensor<T> result() { return std::move(tensor_); }

private:
  operand out_;
  owning_tensor<T> tensor_;
};

template <class T>
class into_given : public call {
public:
  using element = T;

  template <class X>
  into_given(const char* name, const into_target<T>& target, X&& input)
      : call(name, input, &out_), out_(detail::erase(target.out)) {}

  const operand& open(const layout& shape) override {
    check_destination(shape);
    return out_;
  }

  void check_destination(const layout& shape) const override {
    if (!same_shape(out_.axes, shape)) {
      fail(error::invalid_argument, op, "out has shape {}, but the result has shape {}",
           {out_.axes.extents(), shape.extents()});
    }
    checked_destination();
  }

  tensor_view<T> result() const { return view_of_destination<T>(); }

private:
  operand out_;
};

/// Keeps `x` alive beside its call, in case it is an expression that had to be evaluated.
template <class Form, class Held>
class with_input : private std::tuple<Held>, public Form {
public:
  with_input(const char* name, Held&& input, const auto&... target)
      : std::tuple<Held>(std::forward<Held>(input)),
        Form(name, target..., std::get<0>(static_cast<std::tuple<Held>&>(*this))) {}
};

template <class X>
auto out_of_place(const char* op, const X& x) {
  return with_input<fresh<element_of<const X>>, decltype(detail::materialize(op, x))>(
      op, detail::materialize(op, x));
}

template <class T, class X>
auto out_of_place(const char* op, const into_target<T>& target, const X& x) {
  static_assert(tensor_of<const X, T>, "strew: into(out) must have the element type of x");
  return with_input<into_given<T>, decltype(detail::materialize(op, x))>(
      op, detail::materialize(op, x), target);
}

/// The call of an op that makes a tensor from a shape alone.
template <class T>
fresh<T> of_shape(const char* op, const layout& shape) {
  return {op, detail::make_view<const T>(nullptr, shape)};
}

template <class T>
fresh<T> of_shape(const char* op, const axis_list& shape) {
  return of_shape<T>(op, dense_layout(op, shape, size_of<T>));
}

template <class Form>
using element_in = typename std::remove_reference_t<Form>::element;

} // namespace STREW_BUILD
} // namespace detail

inline namespace STREW_BUILD {

/// Sends an op's result to `out`, which has the result's shape and any strides.
///
///     strew::index_fill(strew::into(out), logits, {0, 2}, -1, -INFINITY);
template <detail::tensor_like X>
auto into(X&& out) {
  using T = detail::element_of<X>;
  auto&& tensor = detail::as_destination<X>("into", out);
  const auto view = strew::borrow(tensor);
  return detail::into_target<T>{
      detail::make_view(const_cast<T*>(view.data()), detail::view_access::axes(view))};
}

} // namespace STREW_BUILD
} // namespace strew
