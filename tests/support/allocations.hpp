#pragma once

// The test program replaces operator new, to count this thread's allocations and to make one fail.

namespace testing {

struct allocation_log {
  long count = 0;
  long failing = -1; // the allocation with this number fails
};

allocation_log& allocations();

long count_allocations(const auto& action) {
  const long before = allocations().count;
  action();
  return allocations().count - before;
}

} // namespace testing
