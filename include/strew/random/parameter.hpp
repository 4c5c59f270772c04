#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "strew/kernels/sampling.hpp"
#include "strew/loop/assign.hpp"
#include "strew/loop/sequence.hpp"

namespace strew::detail::inline STREW_BUILD {

/// The values that a parameter may have, and the words for them in an error.
template <class Real>
struct allowed_values {
  Real least;
  Real greatest;
  const char* description;
};

/// A parameter of a distribution: a scalar, or a tensor of any floating type. It is read as `Real`.
template <class Real>
class parameter {
public:
  using converter = void (*)(std::byte* to, const std::byte* from, isize count);

  explicit parameter(Real value) { std::fill(std::begin(repeated_), std::end(repeated_), value); }

  /// `convert` is null if the tensor already holds `Real`s.
  parameter(const operand& tensor, converter convert) : tensor_(tensor), convert_(convert) {}

  /// How many elements `read` can take at once.
  isize capacity() const {
    return staging::capacity / std::max(size_of<Real>, tensor_ ? tensor_->item_size : 0);
  }

  void check(const char* op, const char* name, const layout& target,
             const allowed_values<Real>& allowed) {
    if (!tensor_) {
      check_values(op, name, repeated(), 1, allowed);
      return;
    }
    check_broadcast(op, name, tensor_->axes, target);
    values_.emplace(tensor_->with(without_repeats(tensor_->axes)));
    const auto all_between = STREW_KERNEL(all_between<Real>);
    // Threads only look for a bad value. Should there be one, a second pass reports the first.
    std::atomic<bool> valid = true;
    split(values_->size(), size_of<Real>)
        .run([&](isize /*task*/, isize begin, isize end) {
          for_each_chunk(begin, end, [&](parameter_span part, isize count) {
            if (!all_between(part.data, count, allowed.least, allowed.greatest)) {
              valid = false;
            }
          });
        });
    if (!valid) {
      for_each_chunk(0, values_->size(), [&](parameter_span part, isize count) {
        check_values(op, name, part, count, allowed);
      });
    }
  }

  /// Prepares to be read beside `out`, while that is written.
  void bind(const operand& out) {
    if (tensor_) {
      copy_ = detach(*tensor_, out);
      values_.emplace(tensor_->with(broadcast(tensor_->axes, out.axes)));
    }
  }

  /// The result may lie in `buffer`. `spare` is free again when this returns.
  [[gnu::noinline]] parameter_span read(isize begin, isize count, staging& buffer,
                                        staging& spare) const {
    if (!values_) {
      return repeated();
    }
    if (convert_ == nullptr) {
      return {values_->read(begin, count, buffer), size_of<Real>};
    }
    convert_(buffer.bytes, values_->read(begin, count, spare), count);
    return {buffer.bytes, size_of<Real>};
  }

private:
  parameter_span repeated() const { return {reinterpret_cast<const std::byte*>(repeated_), 0}; }

  [[gnu::noinline]] void for_each_chunk(isize begin, isize end,
                                        function_ref<parameter_span, isize> visit) const {
    staging buffer;
    staging spare;
    for (; begin < end; begin += capacity()) {
      const isize count = std::min(end - begin, capacity());
      visit(read(begin, count, buffer, spare), count);
    }
  }

  static void check_values(const char* op, const char* name, parameter_span values, isize count,
                           const allowed_values<Real>& allowed) {
    for (isize i = 0; i < count; ++i) {
      const std::byte* value = values.data + i * values.step;
      if (!scalar::all_between<Real>(value, 1, allowed.least, allowed.greatest)) {
        fail(error::invalid_argument, op, "{} must be {}, but {} {}",
             {name, allowed.description, values.step == 0 ? "is" : "holds",
              load_element<Real>(value)});
      }
    }
  }

  Real repeated_[64 / sizeof(Real)]; // a scalar, as the widest vector
  std::optional<operand> tensor_;
  converter convert_ = nullptr;
  scratch copy_;
  std::optional<sequence> values_;
};

} // namespace strew::detail::inline STREW_BUILD
