#pragma once

// The random shapes, layouts and data of one call.

#include <strew/strew.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>

namespace cliffs {

using ints = std::vector<std::int64_t>;

template <class T>
using view = strew::tensor_view<T>;

inline constexpr std::size_t max_rank = 4;

enum class form { in_place, into, fresh };

ints list_of(const auto& numbers) { return {numbers.begin(), numbers.end()}; }

inline std::int64_t product(const ints& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

class random_call {
public:
  explicit random_call(std::uint64_t seed)
      : random_(seed), style_(static_cast<style>(one_in(3) ? between(1, 2) : 0)) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool one_in(std::int64_t n) { return between(1, n) == 1; }

  std::size_t axis_of(const ints& shape) {
    return static_cast<std::size_t>(between(0, std::ssize(shape) - 1));
  }

  /// Short and long axes, with 2^12 to 2^19 elements in all.
  ints shape(std::int64_t least_rank = 1) {
    const std::int64_t size = between(1 << 12, 1 << 13) << between(0, 6);
    ints extents(static_cast<std::size_t>(between(least_rank, max_rank)), 1);
    for (std::size_t a = 1; a < extents.size(); ++a) {
      extents[a] = std::min(one_in(2) ? between(1, 4) : between(5, 2 << between(3, 9)),
                            size / product(extents));
    }
    extents[0] = (size - 1) / product(extents) + 1;
    std::shuffle(extents.begin(), extents.end(), random_);
    return extents;
  }

  /// `shape`, sometimes with axes of length 1 to broadcast.
  ints thinned(ints shape) {
    const bool thins = one_in(3);
    for (std::int64_t& extent : shape) {
      extent = thins && one_in(2) ? 1 : extent;
    }
    return shape;
  }

  /// A tensor in a random layout, whose elements are `make()`. If `may_alias`, it sometimes lies in
  /// the memory of the first one.
  template <class T>
  view<T> tensor(const char* name, const ints& shape, const auto& make, bool may_alias = false) {
    std::vector<std::size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const bool has_gaps = style_ == style::any;
    if (has_gaps ? one_in(3) : style_ == style::permuted) {
      std::shuffle(order.begin(), order.end(), random_);
    }
    ints strides(shape.size());
    std::int64_t span = has_gaps && one_in(8) ? 2 : 1;
    std::int64_t origin = 0;
    for (const std::size_t a : order) {
      strides[a] = has_gaps && one_in(12) ? -span : span;
      origin += strides[a] < 0 ? (shape[a] - 1) * span : 0;
      span *= shape[a] + (has_gaps && one_in(8) ? between(1, 3) : 0);
    }
    const std::int64_t room =
        memory.empty() ? 0 : std::ssize(memory[0]) / std::int64_t{sizeof(T)} - span;
    const bool aliases = may_alias && room >= 0 && one_in(8);
    T* data = nullptr;
    if (aliases) {
      data = reinterpret_cast<T*>(memory[0].data()) + between(0, room);
      is_aliased = true;
    } else {
      data = reinterpret_cast<T*>(
          memory.emplace_back(static_cast<std::size_t>(span + 64) * sizeof(T)).data());
      std::generate_n(data, span, make);
    }
    text << ' ' << name << (aliases ? " in x " : " ");
    for (std::size_t a = 0; a < shape.size(); ++a) {
      text << (a == 0 ? "(" : ", ") << shape[a] << ':' << strides[a];
    }
    text << ')';
    return strew::borrow(data + origin, shape, strides);
  }

  template <class T>
  view<T> numbers(const char* name, const ints& shape, bool may_alias = false) {
    return tensor<T>(
        name, shape,
        [next = 0]() mutable {
          return static_cast<T>(static_cast<std::uint8_t>(next = (next * 5 + 1) % 127));
        },
        may_alias);
  }

  /// Room for the plain way's own use.
  template <class T>
  view<T> dense(const ints& shape) {
    const std::size_t bytes = static_cast<std::size_t>(product(shape)) * sizeof(T);
    return strew::borrow(reinterpret_cast<T*>(memory.emplace_back(bytes).data()), shape);
  }

  view<bool> mask(const ints& shape) {
    const std::int64_t percent =
        ints{0, 1, 10, 50, 90, 99, 100}.at(static_cast<std::size_t>(between(0, 6)));
    text << ' ' << percent << '%';
    return tensor<bool>("mask", shape, [&] { return between(0, 99) < percent; });
  }

  view<std::int64_t> indices(const ints& shape, std::int64_t length, bool is_padded = false) {
    text << (is_padded ? " padded" : "");
    return tensor<std::int64_t>(
        "index", shape, [&] { return is_padded && one_in(3) ? -100 : between(0, length - 1); });
  }

  form how = form::in_place;
  bool is_aliased = false;
  std::int64_t elements = 0; // that the call visits
  std::ostringstream text;
  std::vector<std::vector<std::byte>> memory;

  // The two ways. With `keeps_result`, a fresh result goes to `result`.
  std::function<void()> with_strew;
  std::function<void()> plain;
  bool keeps_result = false;
  std::vector<std::byte> result;

private:
  /// Loaders have dense tensors, all in one order or each in its own.
  enum class style { any, row_major, permuted };

  std::mt19937_64 random_;
  style style_;
};

/// Draws an op, and sets up both of its ways.
void choose_op(random_call& call);

} // namespace cliffs
