#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE("index_copy refuses a value of the right size but the wrong shape") {
  auto x = make({2, 2, 3});
  CHECK(message_of<std::invalid_argument>([&] {
          strew::index_copy_(x, {1}, 0, make({1, 3, 2}));
        }) == "index_copy_: value (1, 3, 2) does not broadcast to (1, 2, 3)");
}

} // namespace
} // namespace testing
