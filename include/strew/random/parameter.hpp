#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "strew/kernels/sampling.hpp"
#include "strew/loop/assign.hpp"
#include "strew/loop/sequence.hpp"

namespace strew::detail::inline STREW_BUILD {

/// The floats or doubles that a parameter may be, and the words for them in an error.
struct allowed_values {
  template <std::floating_point Real>
  allowed_values(Real first, Real last, const char* words)
      : least(std::bit_cast<bits_of<Real>>(first)), greatest(std::bit_cast<bits_of<Real>>(last)),
        description(words), kernel(STREW_KERNEL(all_between<Real>)) {}

  bool contain(const std::byte* values, isize count) const {
    return kernel(values, count, least, greatest);
  }

  std::uint64_t least;
  std::uint64_t greatest;
  const char* description;
  bool (*kernel)(const std::byte* values, isize count, std::uint64_t least, std::uint64_t greatest);
};

/// A parameter of a distribution: a scalar, or a tensor of any floating type. It is read in the
/// working type, float or double.
class parameter {
public:
  using converter = void (*)(std::byte* to, const std::byte* from, isize count);

  template <std::floating_point Real>
  explicit parameter(Real value) : real_size_(size_of<Real>) {
    for (std::size_t at = 0; at < sizeof repeated_; at += sizeof value) {
      store_element(repeated_ + at, value);
    }
  }

  /// `convert` is null if the tensor already holds the working type.
  parameter(const operand& tensor, converter convert, isize real_size)
      : real_size_(real_size), tensor_(tensor), convert_(convert) {}

  /// How many elements `read` can take at once.
  isize capacity() const {
    return staging::capacity / std::max(real_size_, tensor_ ? tensor_->item_size : 0);
  }

  [[gnu::noinline]] void check(const char* op, const char* name, const layout& target,
                               const allowed_values& allowed) {
    if (!tensor_) {
      check_value(op, name, repeated_, allowed);
      return;
    }
    check_broadcast(op, name, tensor_->axes, target);
    values_.emplace(*tensor_, without_repeats(tensor_->axes));
    // Threads only look for a bad value. Should there be one, a second pass reports the first.
    std::atomic<bool> valid = true;
    const auto scan = [&](bool reports, isize begin, isize end) {
      staging buffer;
      staging spare;
      for (isize count = 0; begin < end; begin += count) {
        count = std::min(end - begin, capacity());
        const std::byte* values = read(begin, count, buffer, spare).data;
        if (!allowed.contain(values, count)) {
          valid = false;
          for (isize i = 0; reports && i < count; ++i) {
            check_value(op, name, values + i * real_size_, allowed);
          }
        }
      }
    };
    const function_ref<void(bool, isize, isize)> pass = scan;
    split(values_->size(), real_size_).run([&](isize /*task*/, isize begin, isize end) {
      pass(false, begin, end);
    });
    if (!valid) {
      pass(true, 0, values_->size());
    }
  }

  /// Prepares to be read beside `out`, while that is written.
  [[gnu::noinline]] void bind(const operand& out) {
    if (tensor_) {
      copy_ = detach(*tensor_, out);
      values_.emplace(*tensor_, broadcast(tensor_->axes, out.axes));
    }
  }

  /// The result may lie in `buffer`. `spare` is free again when this returns.
  [[gnu::noinline]] parameter_span read(isize begin, isize count, staging& buffer,
                                        staging& spare) const {
    if (!values_) {
      return {repeated_, 0};
    }
    if (convert_ == nullptr) {
      return {values_->read(begin, count, buffer), real_size_};
    }
    convert_(buffer.bytes, values_->read(begin, count, spare), count);
    return {buffer.bytes, real_size_};
  }

private:
  [[gnu::noinline]] void check_value(const char* op, const char* name, const std::byte* value,
                                     const allowed_values& allowed) const {
    if (!allowed.contain(value, 1)) {
      fail(error::invalid_argument, op, "{} must be {}, but {} {}",
           {name, allowed.description, tensor_ ? "holds" : "is",
            real_size_ == 4 ? load_element<float>(value) : load_element<double>(value)});
    }
  }

  isize real_size_;
  std::byte repeated_[64]; // a scalar, as the widest vector
  std::optional<operand> tensor_;
  converter convert_ = nullptr;
  scratch copy_;
  std::optional<sequence> values_;
};

} // namespace strew::detail::inline STREW_BUILD
