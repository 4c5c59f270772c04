#pragma once

// Draws categories from a row of weights, on any device. Each node of a tree holds the mean of 16
// children, so no sum overflows, none is long enough to stall, and a draw looks at a few nodes.
//
// Children come in blocks of 256, and a node has every 16th of its block: node 1 has 1, 17, 33 and
// so on. Then vectors of any width, and a GPU's threads, add in the same order.
//
// The mean of tiny doubles would underflow. Such a node is lifted: it holds the mean times 2^900,
// with a minus sign to say so.

#include "strew/core/element.hpp"
#include "strew/platform/arithmetic.hpp"
#include "strew/platform/device_loops.hpp"
#include "strew/random/laws.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct tree_shape {
  STREW_INLINE explicit tree_shape(isize weights) : length(weights) {
    for (isize count = weights; levels == 0 || count > 16; ++levels) {
      count = count / 256 * 16 + (count % 256 < 16 ? count % 256 : 16);
      starts[levels + 1] = starts[levels] + count;
    }
  }

  STREW_INLINE STREW_ANYWHERE isize nodes() const { return starts[levels]; }

  /// Level 0 is the nodes just above the weights, and level `levels` is the root.
  STREW_INLINE STREW_ANYWHERE isize nodes_on(int level) const {
    return starts[level + 1] - starts[level];
  }
  STREW_INLINE STREW_ANYWHERE isize children_of(int level) const {
    return level == 0 ? length : nodes_on(level - 1);
  }

  isize length;
  int levels = 0;
  isize starts[18] = {};
};

inline namespace STREW_BUILD {

inline constexpr double least_unlifted = 0x1p-800;

/// What each child of a node adds to it.
struct child_shares {
  /// Sets each to `share(k)`, or to 0 if it has a bit in `left_out`, and returns their sum.
  template <class Share>
  STREW_INLINE STREW_ANYWHERE double set(const Share& share, unsigned left_out = 0) {
    double sum = 0;
    const auto take = [&](int k) {
      const double own = share(k);
      of[k] = (left_out >> k & 1U) != 0 ? 0 : own;
      sum = ieee::add(sum, of[k]);
    };
    if (count == 16) { // as most nodes are, which then need no test for each child
      STREW_UNROLL(16)
      for (int k = 0; k < 16; ++k) {
        take(k);
      }
      return sum;
    }
    STREW_OVER_REGISTERS
    for (int k = 0; k < 15; ++k) {
      if (k == count) {
        break;
      }
      take(k);
    }
    return sum;
  }

  /// If rounding leaves `rest` beyond all the children, the last that has a share is chosen.
  STREW_INLINE STREW_ANYWHERE isize choose(double& rest) const {
    int chosen = 0;
    STREW_OVER_REGISTERS
    for (int k = 0; k < 16; ++k) {
      if (k == count) {
        break;
      }
      chosen = of[k] > 0 ? k : chosen;
      if (rest < of[k]) {
        break;
      }
      rest = ieee::add(rest, -of[k]);
    }
    return chosen;
  }

  double of[16];
  int count;
};

template <class Weight>
STREW_INLINE STREW_ANYWHERE auto weight_at(const void* address) {
  return rounded_to<real_of<weighed_as<Weight>>>(load_element<Weight>(address));
}

/// `Weight` is canonical. An integer has passed the check, and so has no sign.
template <class Weight>
struct weight_tree {
  STREW_INLINE STREW_ANYWHERE auto weight(isize i) const {
    return weight_at<Weight>(
        __builtin_assume_aligned(first + i * step, sizeof(Weight) < 4 ? sizeof(Weight) : 4));
  }

  STREW_ANYWHERE void settle(int level, isize node) const {
    nodes[shape.starts[level] + node] = total(level, first_child(node), 16);
  }

  /// How many weights are above 0, counted no further than `enough`.
  STREW_ANYWHERE isize count_drawable(isize enough) const {
    isize count = 0;
    if (enough == 1) {
      return total(shape.levels, 0, 1) != 0 ? 1 : 0;
    }
    for (isize node = 0; node < shape.nodes_on(0) && count < enough; ++node) {
      for (isize i = first_child(node), k = 0; nodes[node] != 0 && k < 16 && i < shape.length;
           i += 16, ++k) {
        count += value(0, i) > 0 ? 1 : 0;
      }
    }
    return count;
  }

  /// The category for a random word. Without replacement, it then weighs 0.
  STREW_ANYWHERE isize draw(std::uint64_t random) const {
    const double unit = static_cast<double>(static_cast<std::int64_t>(random >> 11)) * 0x1p-53;
    child_shares shares;
    double parent = total(shape.levels, 0, 1, shares);
    double rest = ieee::multiply(unit, is_lifted(parent) ? -parent : parent);
    isize chosen = shares.choose(rest);
    STREW_KEEP_LOOP
    for (int level = shape.levels - 1; level >= 0; --level) {
      const double own = value(level + 1, chosen);
      rest = ieee::multiply(rest, 1 / scale(is_lifted(parent), is_lifted(own)));
      read_shares(level, first_child(chosen), 16, is_lifted(own), shares);
      chosen = first_child(chosen) + 16 * shares.choose(rest);
      parent = own;
    }
    if (taken != nullptr) {
      isize node = parent_of(chosen);
      const unsigned bit = 1U << (chosen >> 4 & 15);
      taken[node] = static_cast<std::uint16_t>(taken[node] | bit);
      int level = 0;
      if constexpr (sizeof(Weight) < 8) { // no node is ever lifted, so the shares at hand serve
        nodes[node] = shares.set([&](int k) { return shares.of[k]; }, bit);
        node = parent_of(node);
        ++level;
      }
      STREW_KEEP_LOOP
      for (; level < shape.levels; ++level, node = parent_of(node)) {
        settle(level, node);
      }
    }
    return chosen;
  }

  /// Calls `visit(category, end)` in the order in which `draw` lays the categories out over
  /// [0, 1), each with the end of its part. Parts that are empty may be left out.
  void for_each_end(auto&& visit) const {
    visit_children(shape.levels, 0, 1, total(shape.levels, 0, 1), 0, 1, visit);
  }

  const tree_shape& shape;
  const std::byte* first;
  isize step;
  double* nodes;
  /// Without replacement: for each node of level 0, a bit for each child that has been drawn.
  std::uint16_t* taken;

private:
  STREW_ANYWHERE static isize first_child(isize node) { return (node >> 4 << 8) + (node & 15); }
  STREW_ANYWHERE static isize parent_of(isize child) { return (child >> 8 << 4) + (child & 15); }

  STREW_INLINE STREW_ANYWHERE static bool is_lifted(double node) {
    return sizeof(Weight) == 8 && node < 0;
  }

  /// From a child's value to its share of its parent.
  STREW_INLINE STREW_ANYWHERE static double scale(bool parent_is_lifted, bool child_is_lifted) {
    const double across = parent_is_lifted ? 0x1p896 : 0x1p-904;
    return parent_is_lifted == child_is_lifted ? 0x1p-4 : across;
  }

  STREW_INLINE STREW_ANYWHERE double value(int level, isize child) const {
    if (level > 0) {
      return nodes[shape.starts[level - 1] + child];
    }
    return taken != nullptr && (taken[parent_of(child)] >> (child >> 4 & 15) & 1) != 0
               ? 0
               : weight(child);
  }

  /// A child's share of its parent.
  STREW_INLINE STREW_ANYWHERE static double scaled(double own, bool lifted) {
    return ieee::multiply(is_lifted(own) ? -own : own, scale(lifted, is_lifted(own)));
  }

  isize end_of(int level, isize child, isize spacing) const {
    return child + 16 * spacing < shape.children_of(level) ? child + 16 * spacing
                                                           : shape.children_of(level);
  }

  /// Reads all of a node's children, and returns their sum. No load waits for another.
  STREW_INLINE STREW_ANYWHERE double read_shares(int level, isize child, isize spacing, bool lifted,
                                                 child_shares& shares) const {
    const isize left = shape.children_of(level) - child;
    const isize count = spacing == 1 ? left : (left + 15) >> 4;
    shares.count = count < 16 ? static_cast<int>(count) : 16;
    if (level > 0) {
      const double* own = nodes + (shape.starts[level - 1] + child);
      return shares.set([&](int k) { return scaled(own[k * spacing], lifted); });
    }
    const unsigned drawn = taken != nullptr ? taken[parent_of(child)] : 0U;
    const auto share = [&](int k) { return scaled(weight(child + k * spacing), lifted); };
    return drawn == 0 ? shares.set(share) : shares.set(share, drawn);
  }

  /// A node's value. `shares` are left as those that it is the sum of.
  STREW_INLINE STREW_ANYWHERE double total(int level, isize child, isize spacing,
                                           child_shares& shares) const {
    STREW_KEEP_LOOP
    for (bool lifted = false;; lifted = true) {
      const double sum = read_shares(level, child, spacing, lifted, shares);
      if (sizeof(Weight) < 8 || lifted || sum >= least_unlifted) {
        return lifted ? -sum : sum;
      }
    }
  }

  STREW_INLINE STREW_ANYWHERE double total(int level, isize child, isize spacing) const {
    child_shares shares;
    return total(level, child, spacing, shares);
  }

  /// The children of a node of this `sum`, whose part has this start and length.
  void visit_children(int level, isize child, isize spacing, double sum, double start,
                      double length, auto& visit) const {
    const double whole = is_lifted(sum) ? -sum : sum;
    // Scaled, so that the ratio cannot underflow, and in an order that -ffast-math must keep.
    const double shrink = whole > 1 ? 0x1p-200 : 1;
    const double ratio = ieee::unfused(length / ieee::unfused(whole * shrink));
    for (const isize end = end_of(level, child, spacing); child < end; child += spacing) {
      const double own = ieee::unfused(scaled(value(level, child), is_lifted(sum)));
      const double part = ieee::unfused(own * shrink) * ratio;
      if (level == 0) {
        visit(child, start + part);
      } else if (part > 0) {
        visit_children(level - 1, first_child(child), 16, value(level, child), start, part, visit);
      }
      start += part;
    }
  }
};

} // namespace STREW_BUILD

} // namespace strew::inline STREW_RELEASE::detail
