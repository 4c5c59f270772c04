#pragma once

#include <algorithm>
#include <numeric>

#include "strew/core/broadcast.hpp"
#include "strew/loop/operand.hpp"

namespace strew::detail::inline STREW_BUILD {

/// Whether two indices might name one element. It passes a layout if each stride steps over all
/// that the smaller ones reach, as in any slice, permutation, flip or diagonal of a dense tensor.
[[gnu::noinline]] inline bool may_overlap_itself(const layout& axes) {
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

/// The addresses of the first and last bytes of a tensor. An empty one has `first > last`.
struct address_range {
  explicit address_range(const operand& tensor) {
    isize below = 0;
    isize above = 0;
    for (int a = 0; a < tensor.axes.rank; ++a) {
      if (tensor.axes.shape[a] == 0) {
        return;
      }
      const isize reach = (tensor.axes.shape[a] - 1) * tensor.axes.strides[a];
      (reach < 0 ? below : above) += reach;
    }
    const auto origin = reinterpret_cast<std::uintptr_t>(tensor.data);
    first = origin + static_cast<std::uintptr_t>(below * tensor.item_size);
    last = origin + static_cast<std::uintptr_t>((above + 1) * tensor.item_size - 1);
  }

  std::uintptr_t first = UINTPTR_MAX;
  std::uintptr_t last = 0;
};

/// Decides whether interleaved tensors, such as two halves of each row, share a byte. Counting up
/// from the first byte of one and down from the last byte of the other, they do if some whole
/// numbers of their steps add up to the distance between those bytes. NumPy's `shares_memory` poses
/// the same problem.
class meeting_search {
public:
  [[gnu::cold]] meeting_search(const operand& left, const operand& right)
      : slack_(static_cast<std::uint64_t>(left.item_size + right.item_size - 2)) {
    add_steps(left);
    add_steps(right);
    for (int t = count_ - 1; t >= 0; --t) {
      terms_[t].reach = terms_[t + 1].reach + terms_[t].step * terms_[t].most;
      terms_[t].divisor = std::gcd(terms_[t + 1].divisor, terms_[t].step);
    }
  }

  /// Also true when the search runs out of tries: the problem is NP-hard.
  [[gnu::cold]] bool may_cover(std::uint64_t distance, int first_term = 0) {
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
  [[gnu::cold]] void add_steps(const operand& tensor) {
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

/// False only if the two tensors share no byte.
[[gnu::noinline]] inline bool may_meet(const operand& left, const operand& right) {
  const address_range l(left);
  const address_range r(right);
  return l.first <= r.last && r.first <= l.last &&
         meeting_search(left, right).may_cover(r.last - l.first);
}

/// Whether `src`, broadcast to `dst`, is `dst` itself.
inline bool same_elements(const operand& dst, const operand& src) {
  bool same = dst.data == src.data;
  for (int a = 0; same && a < dst.axes.rank; ++a) {
    same = dst.axes.shape[a] == 1 ||
           dst.axes.strides[a] == broadcast_stride(src.axes, a, dst.axes.rank);
  }
  return same;
}

} // namespace strew::detail::inline STREW_BUILD
