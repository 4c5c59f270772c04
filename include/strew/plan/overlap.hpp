#pragma once

#include <algorithm>
#include <numeric>

#include "strew/plan/broadcast.hpp"
#include "strew/plan/operand.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The number of elements if the strides are those of a row-major tensor, as most are; else -1.
STREW_INLINE isize dense_size(const layout& axes) {
  isize size = 1;
  for (isize a = axes.rank - 1; a >= 0; size *= axes.shape[a--]) {
    if (axes.strides[a] != size && axes.shape[a] != 1) {
      return -1;
    }
  }
  return size;
}

/// Whether two indices might name one element. It passes a layout if each stride steps over all
/// that the smaller ones reach, as in any slice, permutation, flip or diagonal of a dense tensor.
STREW_NOINLINE inline bool may_overlap_itself(const layout& axes) {
  // Most tensors have their strides in falling order, which one pass proves.
  bool falling = true;
  isize reach = 0;
  for (int a = axes.rank - 1; a >= 0; --a) {
    if (axes.shape[a] > 1) {
      falling &= magnitude(axes.strides[a]) > reach;
      reach += (axes.shape[a] - 1) * magnitude(axes.strides[a]);
    }
  }
  if (falling || axes.size() == 0) {
    return false;
  }
  for (int a = 0; a < axes.rank; ++a) {
    if (axes.shape[a] > 1) {
      reach = 0;
      for (int b = 0; b < axes.rank; ++b) {
        if (b != a && axes.shape[b] > 1 &&
            magnitude(axes.strides[b]) <= magnitude(axes.strides[a])) {
          reach += (axes.shape[b] - 1) * magnitude(axes.strides[b]);
        }
      }
      if (magnitude(axes.strides[a]) <= reach) {
        return true;
      }
    }
  }
  return false;
}

/// The addresses of the first and last bytes of a tensor. For an empty one they mean nothing.
struct address_range {
  /// `size` is the tensor's `dense_size`.
  STREW_INLINE address_range(const operand& tensor, isize size)
      : first(reinterpret_cast<std::uintptr_t>(tensor.data)),
        last(first + static_cast<std::uint64_t>(size * tensor.item_size - 1)) {
    if (size < 0) {
      *this = address_range(tensor);
    }
  }

  STREW_NOINLINE explicit address_range(const operand& tensor) {
    std::uint64_t below = 0;
    std::uint64_t total = 0;
    for (int a = 0; a < tensor.axes.rank; ++a) {
      // Unsigned, as the stride of an empty axis is not checked.
      const std::uint64_t reach = static_cast<std::uint64_t>(tensor.axes.shape[a] - 1) *
                                  static_cast<std::uint64_t>(tensor.axes.strides[a]);
      below += reach & (0 - (reach >> 63));
      total += reach;
    }
    const auto item_size = static_cast<std::uint64_t>(tensor.item_size);
    first = reinterpret_cast<std::uintptr_t>(tensor.data) + below * item_size;
    last = first + (total - 2 * below + 1) * item_size - 1;
  }

  std::uint64_t first;
  std::uint64_t last;
};

/// Decides whether interleaved tensors, such as two halves of each row, share a byte. Counting up
/// from the first byte of one and down from the last byte of the other, they do if some whole
/// numbers of their steps add up to the distance between those bytes. NumPy's `shares_memory` poses
/// the same problem.
class meeting_search {
public:
  STREW_COLD meeting_search(const operand& left, const operand& right)
      : slack_(static_cast<std::uint64_t>(left.item_size + right.item_size - 2)) {
    add_steps(left);
    add_steps(right);
    for (int t = count_ - 1; t >= 0; --t) {
      terms_[t].reach = terms_[t + 1].reach + terms_[t].step * terms_[t].most;
      terms_[t].divisor = std::gcd(terms_[t + 1].divisor, terms_[t].step);
    }
  }

  /// Also true when the search runs out of tries: the problem is NP-hard.
  STREW_COLD bool may_cover(std::uint64_t distance, int first_term = 0) {
    const term& next = terms_[first_term];
    if (first_term == count_ || distance % next.divisor > slack_) {
      return distance <= slack_;
    }
    const std::uint64_t later = terms_[first_term + 1].reach + slack_;
    const std::uint64_t fewest = distance > later ? (distance - later - 1) / next.step + 1 : 0;
    for (std::uint64_t n = fewest; n <= std::min(next.most, distance / next.step); ++n) {
      if (--tries_ < 0 || may_cover(distance - n * next.step, first_term + 1)) {
        return true;
      }
    }
    return false;
  }

private:
  struct term {
    std::uint64_t step;
    std::uint64_t most;
    // Of this term and all later ones together:
    std::uint64_t reach;
    std::uint64_t divisor;
  };

  /// Keeps the terms in falling order, with equal steps merged.
  STREW_COLD void add_steps(const operand& tensor) {
    for (int a = 0; a < tensor.axes.rank; ++a) {
      if (tensor.axes.shape[a] > 1 && tensor.axes.strides[a] != 0) {
        const auto step =
            static_cast<std::uint64_t>(magnitude(tensor.axes.strides[a]) * tensor.item_size);
        int at = 0;
        while (terms_[at].step > step) {
          ++at;
        }
        if (terms_[at].step != step) {
          std::copy_backward(terms_ + at, terms_ + count_, terms_ + count_ + 1);
          terms_[at] = {step, 0, 0, 0};
          ++count_;
        }
        terms_[at].most += static_cast<std::uint64_t>(tensor.axes.shape[a] - 1);
      }
    }
  }

  term terms_[2 * max_rank + 1] = {};
  int count_ = 0;
  int tries_ = 1000;
  std::uint64_t slack_; // the bytes within the two elements
};

STREW_COLD inline bool may_interleave(const operand& left, const operand& right,
                                      std::uint64_t distance) {
  return left.axes.size() != 0 && right.axes.size() != 0 &&
         meeting_search(left, right).may_cover(distance);
}

/// False only if the two tensors share no byte.
STREW_NOINLINE inline bool may_meet(const operand& left, const operand& right) {
  const address_range l(left);
  const address_range r(right);
  return l.first <= r.last && r.first <= l.last && may_interleave(left, right, r.last - l.first);
}

/// Whether `src`, broadcast to `dst`, is `dst` moved to another address.
inline bool same_steps(const operand& dst, const operand& src) {
  bool same = dst.item_size == src.item_size;
  for (int a = 0; same && a < dst.axes.rank; ++a) {
    same = dst.axes.shape[a] == 1 ||
           dst.axes.strides[a] == broadcast_stride(src.axes, a, dst.axes.rank);
  }
  return same;
}

inline bool same_places(const operand& dst, const operand& src) {
  return dst.data == src.data && same_steps(dst, src);
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
