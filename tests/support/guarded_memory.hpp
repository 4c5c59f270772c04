#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "support/device.hpp"

namespace testing {

#if defined(STREW_TEST_GPU) && defined(__CUDACC__)

/// A card has no guard pages. There, the margins and compute-sanitizer show a stray access.
class guarded_memory {
public:
  explicit guarded_memory(std::int64_t least_bytes)
      : bytes_(static_cast<std::size_t>(least_bytes)) {}

  std::byte* begin() const { return bytes_.data(); }
  std::byte* end() const { return begin() + bytes_.size(); }

private:
  mutable shared_vector<std::byte> bytes_;
};

/// Zeros that only the device touches. Managed memory would move there a page at a time.
class large_memory {
public:
  explicit large_memory(std::int64_t size) : bytes_(static_cast<std::size_t>(size)) {}

  std::byte* begin() const { return reinterpret_cast<std::byte*>(bytes_.data().get()); }

private:
  mutable thrust::device_vector<std::uint8_t> bytes_;
};

#else

/// `islands` stretches of zeroed memory, each with an unreadable page before and after it.
class guarded_memory {
public:
  explicit guarded_memory(std::int64_t least_bytes, std::int64_t islands = 1)
      : size_((least_bytes + page_ - 1) / page_ * page_),
        total_(static_cast<std::size_t>(pitch() * islands + page_)),
        mapping_(mmap(nullptr, total_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    for (std::int64_t i = 0; i < islands; ++i) {
      if (mapping_ == MAP_FAILED || mprotect(begin() + i * pitch(), static_cast<std::size_t>(size_),
                                             PROT_READ | PROT_WRITE) != 0) {
        std::abort();
      }
    }
  }
  ~guarded_memory() { munmap(mapping_, total_); }
  guarded_memory(const guarded_memory&) = delete;
  guarded_memory& operator=(const guarded_memory&) = delete;

  std::byte* begin() const { return static_cast<std::byte*>(mapping_) + page_; }
  std::byte* end() const { return begin() + size_; }
  /// The bytes from one island to the next.
  std::int64_t pitch() const { return size_ + page_; }

private:
  std::int64_t page_ = sysconf(_SC_PAGESIZE);
  std::int64_t size_;
  std::size_t total_;
  void* mapping_;
};

using large_memory = guarded_memory;

#endif

} // namespace testing
