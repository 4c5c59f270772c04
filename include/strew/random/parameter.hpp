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

  /// Reads an element in its own type, for a message.
  using describer = message_part (*)(const std::byte* element);

  template <std::floating_point Real>
  parameter(Real value, message_part given) : real_size_(size_of<Real>), given_(given) {
    for (std::size_t at = 0; at < sizeof repeated_; at += sizeof value) {
      detail::store_element(repeated_ + at, value);
    }
  }

  template <std::floating_point Real>
  explicit parameter(Real value) : parameter(value, value) {}

  /// `convert` is null if the tensor already holds the working type.
  parameter(const operand& tensor, converter convert, describer describe, isize real_size)
      : real_size_(real_size), tensor_(tensor), convert_(convert), describe_(describe) {}

  /// How many elements `read` can take at once.
  isize capacity() const {
    return staging::capacity / std::max(real_size_, tensor_ ? tensor_->item_size : 0);
  }

  /// The checks that need no scan.
  void check_shape_or_scalar(const char* op, const char* name, const layout& target,
                             const allowed_values& allowed) const {
    if (tensor_) {
      check_broadcast(op, name, tensor_->axes, target);
    } else if (!allowed.contain(repeated_, 1)) {
      refuse(op, name, allowed, given_, repeated_);
    }
  }

  [[gnu::noinline]] void check_elements(const char* op, const char* name,
                                        const allowed_values& allowed) {
    if (!tensor_) {
      return;
    }
    const traps_off quiet;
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
            if (!allowed.contain(values + i * real_size_, 1)) {
              refuse(op, name, allowed, describe_(values_->address(begin + i)),
                     values + i * real_size_);
            }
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
  /// `given` may be allowed as it stands, and have become 0 or infinite in the working type.
  [[noreturn, gnu::cold]] void refuse(const char* op, const char* name,
                                      const allowed_values& allowed, message_part given,
                                      const std::byte* converted) const {
    const message_part working = real_size_ == 4 ? message_part(load_element<float>(converted))
                                                 : message_part(load_element<double>(converted));
    const std::string text = working.text();
    const bool lost = text != given.text() && (text == "0" || text.ends_with("inf"));
    fail(error::invalid_argument, op,
         lost ? "{} must be {}, but {} {}, which is {} as a {}" : "{} must be {}, but {} {}",
         {name, allowed.description, tensor_ ? "holds" : "is", given, working,
          real_size_ == 4 ? "float" : "double"});
  }

  isize real_size_;
  std::byte repeated_[64]; // a scalar, as the widest vector
  message_part given_ = "";
  std::optional<operand> tensor_;
  converter convert_ = nullptr;
  describer describe_ = nullptr;
  scratch copy_;
  std::optional<sequence> values_;
};

} // namespace strew::detail::inline STREW_BUILD
