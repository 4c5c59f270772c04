// What a platform without exceptions must get right, beside the golden hashes.

#include "support/common.hpp"

TEST_CASE("the default generator is seeded by the system, and errors are values") {
  CHECK(strew::generator() != strew::generator());
  CHECK(strew::default_state().seed() != 0);
  std::array<float, 2> x{};
  const strew::error_scope errors;
  strew::bernoulli_(x, 1.1);
  CHECK(errors.message() == "bernoulli_: p must be in [0, 1], but is 1.1");
}
