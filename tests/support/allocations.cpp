#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

testing::allocation_log& testing::allocations() {
  thread_local allocation_log log;
  return log;
}

[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  testing::allocation_log& log = testing::allocations();
  return log.count++ == log.failing ? nullptr : std::malloc(bytes);
}

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }

// Sanitizers bring their own version of each form, so all that are used must be replaced together.
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
void operator delete[](void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
