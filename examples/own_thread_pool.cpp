// strew starts no threads. An application lends it the pool that it already has.

#include <vector>

#include <strew/strew.hpp>

#include "check.hpp"
#include "thread_pool.hpp"

namespace {

std::vector<float> initial_weights() {
  std::vector<float> weights(1 << 20); // small ops stay on the calling thread
  strew::normal_(weights, 0.0, 0.02, strew::generator{42});
  return weights;
}

} // namespace

int main() {
  const std::vector<float> on_one_thread = initial_weights();

  thread_pool pool{4};
  const strew::executor_scope scope{pool};
  check(initial_weights() == on_one_thread, "four threads give the same bits as one");
}
