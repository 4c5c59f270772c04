#pragma once

// The parameters of a random op, and the checks of each by itself.

#include "strew/engine/input.hpp"
#include "strew/random/allowed_values.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct range_slot {};

template <class Real>
struct checks_range : kernel_key<range_slot> {};

/// What a parameter was given as. A narrow float has 32 bits or fewer.
enum class number_kind : std::uint8_t {
  narrow_float,
  wide_float,
  signed_integer,
  unsigned_integer
};

/// One parameter of a distribution.
template <class K>
struct parameter {
  input<K>* tensor; // null for a scalar
  isize size;       // of the type that it is read in
  kernel_in<K, range_slot> check;
  std::byte scalar[8]; // a float leaves the rest 0
  /// An element, or `given` for a scalar, as the user wrote it.
  message_part (*as_given)(const std::byte* element);
  const std::byte* given;
  number_kind kind;
};

inline namespace STREW_BUILD {

/// Tells which row of a tensor one of its distinct elements is in. Plain data, for any device.
class row_finder {
public:
  row_finder() = default;
  explicit row_finder(const layout& axes) : rank_(axes.rank) {
    for (int a = 0; a < rank_; ++a) {
      extents_[a] = axes.strides[a] == 0 ? -axes.shape[a] : axes.shape[a];
    }
  }

  /// Rows are counted in row-major order over all axes but the last. Below rank 2, it is -1.
  isize row_of(isize distinct) const {
    isize place = 0;
    for (isize a = rank_ - 1, stride = 1; a >= 0; stride *= magnitude(extents_[a--])) {
      const isize extent = std::max<isize>(extents_[a], 1);
      place += distinct % extent * stride;
      distinct /= extent;
    }
    return rank_ < 2 ? -1 : place / magnitude(extents_[rank_ - 1]);
  }

private:
  int rank_ = 0;
  isize extents_[max_rank] = {}; // negative where it repeats
};

/// Reports a value of a parameter. `given` is the element as the user passed it, and `converted`
/// the same in the working type, where it may have become 0 or infinite.
template <class K>
STREW_COLD bool refuse_parameter(const char* op, const parameter_rule& rule,
                                 const parameter<K>& values, const std::byte* given,
                                 const std::byte* converted, isize row = -1) {
  const bool single = values.size == 4;
  message_text before;
  message_text after;
  values.as_given(given).append_to(before);
  (single ? append_bytes_as<float> : append_bytes_as<double>)(after, converted);
  const bool lost =
      std::strcmp(before.characters, after.characters) != 0 &&
      (std::strcmp(after.characters, "0") == 0 || std::strstr(after.characters, "inf") != nullptr);
  if (row >= 0) {
    append(before, " in row ");
    append(before, row);
  }
  return fail(error_kind::invalid_argument, op,
              lost ? "{} must be {}, but {} {}, which is {} as a {}" : "{} must be {}, but {} {}",
              {rule.name, allowed_values(rule.values, values.size).description,
               values.tensor != nullptr ? "holds" : "is", before.characters, after.characters,
               single ? "float" : "double"});
}

template <class K>
[[nodiscard]] bool check_scalar(const char* op, const parameter_rule& rule,
                                const parameter<K>& value) {
  return rule.values == allowed::anything ||
         allowed_values(rule.values, value.size).contain(value.scalar) ||
         refuse_parameter(op, rule, value, value.given, value.scalar);
}

/// Has the device check the values of each parameter that is a tensor.
template <class K>
[[nodiscard]] bool check_tensors(const char* op, std::span<const parameter_rule> rules,
                                 const parameter<K>* given) {
  for (std::size_t p = 0; p < rules.size(); ++p) {
    if (given[p].tensor != nullptr && rules[p].values != allowed::anything &&
        !check_range(op, rules[p], given[p])) {
      return false;
    }
  }
  return true;
}

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
