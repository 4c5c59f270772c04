#include <set>

#include <strew/plan/overlap.hpp>

#include "support/trial.hpp"

namespace testing {
namespace {

struct small_tensor {
  small_tensor(trial& t, std::byte* memory)
      : tensor{memory + t.between(0, 60), t.between(1, 4), {}} {
    for (std::int64_t rank = t.between(0, 3); rank > 0; --rank) {
      tensor.axes.push(t.between(0, 4), t.between(-12, 12));
    }
    const ints shape(tensor.axes.shape, tensor.axes.shape + tensor.axes.rank);
    naive::for_each_index(shape, [&](const ints& index) {
      const std::int64_t offset =
          std::inner_product(index.begin(), index.end(), tensor.axes.strides, std::int64_t{0});
      for (std::int64_t byte = 0; byte < tensor.item_size; ++byte) {
        repeats |= !covered.insert(tensor.data + offset * tensor.item_size + byte).second;
      }
    });
  }

  strew::detail::operand tensor;
  std::set<const std::byte*> covered;
  bool repeats = false;
};

TEST_CASE("the overlap analysis agrees with brute force") {
  std::vector<std::byte> memory(4096);
  for_all([&](trial& t) {
    for (int round = 0; round < 10; ++round) {
      const small_tensor left(t, &memory[2048]);
      const small_tensor right(t, &memory[2048]);
      const bool meet = std::ranges::any_of(
          left.covered, [&](const std::byte* byte) { return right.covered.contains(byte); });
      REQUIRE(strew::detail::may_meet(left.tensor, right.tensor) == meet);
      REQUIRE((strew::detail::may_overlap_itself(left.tensor.axes) || !left.repeats));
    }
  });
}

TEST_CASE("every slice, permutation, flip and diagonal of a dense tensor is a destination") {
  std::vector<float> memory(7 * 7 * 7 * 7 * 7);
  for_all([&](trial& t) {
    auto view = strew::borrow(memory.data(), {t.between(1, 7), t.between(1, 7), t.between(1, 7),
                                              t.between(1, 7), t.between(1, 7)});
    for (int round = 0; round < 8; ++round) {
      const auto rank = static_cast<std::int64_t>(view.rank());
      const std::int64_t axis = t.between(0, rank - 1);
      if (rank > 1 && t.one_in(3)) {
        view =
            strew::diagonal(view, t.between(-1, 1), axis, (axis + t.between(1, rank - 1)) % rank);
      } else if (t.one_in(3)) {
        ints order(view.rank());
        std::iota(order.begin(), order.end(), 0);
        std::swap(order.front(), *(order.begin() + axis));
        view = strew::permute(view, order);
      } else {
        view = strew::slice(view, {.axis = axis, .step = t.between(1, 3) * (t.one_in(2) ? 1 : -1)});
      }
      REQUIRE_NOTHROW(strew::slice_scatter_(view, 0, {.stop = 0}));
    }
  });
}

} // namespace
} // namespace testing
