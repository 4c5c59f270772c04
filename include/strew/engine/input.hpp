#pragma once

// What an op reads and writes. `K` names a device's kernels, as `cpu_kernels` does. An
// input carries the steps that only it needs, so a file compiles none that its calls cannot reach.

#include <utility>

#include "strew/core/float16.hpp"
#include "strew/engine/keys.hpp"
#include "strew/plan/broadcast.hpp"
#include "strew/plan/operand.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class K>
struct typed_operand;

template <class K>
struct used_elements;

/// How the elements of an input become those that an op needs, as they are read.
template <class K>
struct conversion_steps {
  isize size; // of the result
  kernel_in<K, copy_slot> (*copy)();

  // What the source is, beside its size:
  float16_format format;
  int float_size; // of a real number, or a part of a complex one; 0 for an integer

  // Only for integers that may not fit:
  bool (*check_fit)(const char* op, const typed_operand<K>& value, const used_elements<K>& used);
  kernel_in<K, fit_slot> (*find_misfit)();
  bool (*refuse)(const char* op, const std::byte* element);
  // Only for a mask of bits, whose strides and offsets count those:
  kernel_in<K, unpack_slot> (*unpack)() = nullptr;
  bool is_inverted = false;
};

/// An operand with the kernel that copies its elements. Inputs use the same record as destinations;
/// nothing writes through them.
template <class K>
struct typed_operand : operand {
  STREW_INLINE typed_operand with(const layout& other) const {
    return {{data, item_size, other}, copy, conversion, is_on_host};
  }

  /// The bytes of an element once it is read.
  STREW_INLINE isize value_size() const {
    return conversion != nullptr ? conversion->size : item_size;
  }

  STREW_INLINE kernel_in<K, copy_slot> reading_kernel() const {
    return conversion != nullptr ? conversion->copy() : copy;
  }

  STREW_INLINE bool is_packed() const {
    return conversion != nullptr && conversion->unpack != nullptr;
  }

  STREW_INLINE bool may_not_fit() const {
    return conversion != nullptr && conversion->check_fit != nullptr;
  }

  kernel_in<K, copy_slot> copy;
  const conversion_steps<K>* conversion = nullptr;
  /// For a GPU: a scalar or a list of indices, which must travel in a kernel's arguments.
  bool is_on_host = false;
};

/// A loop's offer to take an expression a buffer at a time, while it writes.
struct fusion_offer {
  /// Null if it is fresh.
  const operand* destination;
  /// The part of it, if any, whose elements are each read before they are written.
  const operand* in_step;
  /// If false, there is no offer, and this only tells of the destination.
  bool stands = true;
};

/// An operand that an op reads. An expression starts with a shape and no data, so that a call that
/// is refused for its shapes never evaluates it.
template <class K>
struct input : typed_operand<K> {
  /// Gives an expression its `data`; or if it takes the offer, `produce`.
  bool (*evaluate)(input& self, const fusion_offer* offer) = nullptr;
  /// Whether no write can change the elements before they are read.
  bool is_private = false;
  /// Whether its library takes it for a column, although it has rank 1.
  bool is_column = false;
  /// Whether an expression may still be given any dense layout.
  bool takes_any_order = false;
  /// Writes the elements that would lie from `data[first]` on.
  void (*produce)(const input& self, isize first, isize count, std::byte* out) = nullptr;
  /// A mask that has `produce`, or is packed, may also be able to write one value where those are
  /// true.
  void (*fill)(const input& self, isize first, isize count, std::byte* dst,
               const std::byte* value) = nullptr;
};

/// An op's first argument and the place for its result, in any of the three forms.
template <class K>
struct op_call {
  STREW_INLINE bool is_in_place() const { return &out == &x; }
  STREW_INLINE bool is_fresh() const { return allocate != nullptr; }

  const char* op;
  input<K>& x;
  /// In place, this is `x`. A fresh one starts as a dense layout of the shape of `x`.
  typed_operand<K>& out;
  /// Gives a fresh `out` the memory for its layout.
  bool (*allocate)(op_call& self) = nullptr;
  /// Set by the driver once the result is written.
  bool is_done = false;
};

inline namespace STREW_BUILD {

template <class K>
[[nodiscard]] bool evaluate(input<K>& tensor, const fusion_offer* offer = nullptr) {
  return tensor.evaluate == nullptr || std::exchange(tensor.evaluate, nullptr)(tensor, offer);
}

/// Checks that an input broadcasts to `shape`.
template <class K>
[[nodiscard]] STREW_INLINE bool check_input(const char* op, const char* name, input<K>& tensor,
                                            const layout& shape,
                                            surplus_axes surplus = surplus_axes::refuse) {
  return tensor.axes.rank == 0 ||
         ((!tensor.is_column || orient_column(op, name, tensor.axes, shape)) &&
          check_broadcast(op, name, tensor.axes, shape, surplus));
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
