#include "support/common.hpp"
#include "support/guarded_memory.hpp"

namespace testing {
namespace {

/// Tensors of 3 rows, each row between unreadable pages, and touching the one before or after it. A
/// stray access past either end of any row crashes the test.
class fenced_rows {
public:
  template <class T>
  strew::tensor_view<T> next(std::int64_t length, bool at_end) {
    const guarded_memory& memory = zones_.at(used_++ % zones_.size());
    T* first =
        at_end ? reinterpret_cast<T*>(memory.end()) - length : reinterpret_cast<T*>(memory.begin());
    return strew::borrow(first, {3, length}, {memory.pitch() / std::int64_t{sizeof(T)}, 1});
  }

private:
  static guarded_memory zone() {
    return guarded_memory(2 * sysconf(_SC_PAGESIZE), 3);
  } // a pitch that 3 divides
  std::array<guarded_memory, 4> zones_{zone(), zone(), zone(), zone()};
  std::size_t used_ = 0;
};

/// Every length up to a few vectors, which also gives the far end of a row every alignment.
void for_each_edge(const std::function<void(fenced_rows&, std::int64_t, bool)>& body) {
  fenced_rows memory;
  for (std::int64_t length = 1; length <= 200; ++length) {
    CAPTURE(length);
    body(memory, length, false);
    body(memory, length, true);
  }
}

TEST_CASE_TEMPLATE("moves stay inside rows that touch unreadable pages", T, std::uint8_t,
                   std::uint16_t, pixel, std::uint32_t, std::uint64_t, quad) {
  for_each_edge([](fenced_rows& memory, std::int64_t length, bool at_end) {
    const auto x = memory.next<T>(length, at_end);
    const auto value = memory.next<T>(length, at_end);
    const auto mask = memory.next<std::uint8_t>(length, at_end);
    const auto index = strew::select(memory.next<std::int32_t>(length, at_end), 0, 0);
    std::iota(index.data(), index.data() + length, 0);
    strew::bernoulli_(mask, 0.6, strew::generator{length});
    T marker{};
    std::memset(&marker, static_cast<int>(length), sizeof marker);
    strew::slice_scatter_(value, marker, {.axis = 0});
    strew::masked_scatter_(x, mask, value);
    strew::masked_fill_(x, mask, value);
    // One row, with a packed side of exactly the selected length.
    const auto row = strew::select(x, 0, 0);
    const auto row_mask = strew::select(mask, 0, 0);
    const std::int64_t selected = std::count(mask.data(), mask.data() + length, 1);
    const auto packed = strew::borrow(value.data() + (at_end ? length - selected : 0), {selected});
    strew::masked_select(strew::into(packed), row, row_mask);
    strew::masked_scatter_(row, row_mask, packed, strew::exact);
    strew::masked_fill_(row, row_mask, marker);
    strew::index_fill_(x, {0, 2}, 0, marker);
    strew::index_select(strew::into(x), value, index, 1);
    strew::index_copy_(x, index, 1, value);
    strew::diagonal_scatter(strew::into(x), value, marker);
    CHECK(read(x).items == std::vector(static_cast<std::size_t>(3 * length), marker));
  });
}

TEST_CASE_TEMPLATE("draws and sums stay inside rows that touch unreadable pages", T, bfloat16,
                   float, double) {
  for_each_edge([](fenced_rows& memory, std::int64_t length, bool at_end) {
    const auto x = memory.next<T>(length, at_end);
    const auto p = memory.next<T>(length, at_end);
    strew::uniform_(p, 0.25, 0.75);
    strew::log_normal_(x, p, p);
    strew::uniform_(strew::select(p, 0, 0), 1, 1);
    strew::normal_(strew::select(x, 0, 0), strew::select(p, 0, 0), 1);
    strew::bernoulli_(strew::select(x, 0, 0), strew::select(p, 0, 0));
    strew::index_add_(x, {0}, 0, strew::select(p, 0, 0));
    CHECK(values(strew::select(x, 0, 0)) == reals(static_cast<std::size_t>(length), 2));
  });
}

} // namespace
} // namespace testing
