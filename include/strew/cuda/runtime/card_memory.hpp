#pragma once

// Memory on a card, and the little that strew keeps between calls.

#include "strew/core/element.hpp"
#include "strew/cuda/runtime/allocation.hpp"
#include "strew/cuda/runtime/card_sharing.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace strew::inline STREW_RELEASE::detail {

struct kept_memory {
  std::mutex lock;
  std::map<int, cudaMemPool_t> pools; // by device
  std::vector<std::byte*> spare_pinned;
  /// What ended during a capture of its stream, in which it cannot be freed.
  std::vector<device_allocation> parked;
  std::atomic<bool> has_parked = false;
};

/// It never ends, as a tensor may end after `main`.
STREW_PROCESS_WIDE inline kept_memory& kept() {
  static auto* const all = new kept_memory;
  return *all;
}

} // namespace strew::inline STREW_RELEASE::detail

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime {

/// `succeeds` for a call of the stream-ordered allocator.
[[nodiscard]] inline bool allocates(const char* step, cudaError_t result) {
  return result != cudaErrorNotSupported || quietly(result)
             ? succeeds(step, result)
             : fail(error_kind::device, "CUDA",
                    "{} failed: {}; strew needs a GPU and a driver with memory pools "
                    "(cudaDevAttrMemoryPoolsSupported), which some virtual GPUs lack",
                    {step, cudaGetErrorString(result)});
}

/// A pool gives free memory back to the system at each wait, unless all that it holds is below its
/// threshold; and to get it again takes longer than most ops. So scratch has a pool to itself.
[[nodiscard]] inline bool find_pool(int device, cudaMemPool_t& pool) {
  const std::lock_guard locked(kept().lock);
  cudaMemPool_t& own = kept().pools[device];
  if (own == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    if (!allocates("cudaMemPoolCreate", cudaMemPoolCreate(&pool, &properties))) {
      return false;
    }
    std::uint64_t threshold = std::uint64_t{1} << 30;
    quietly(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    own = pool;
  }
  pool = own;
  return true;
}

[[nodiscard]] inline bool allocate(const char* /*op*/, stream queue, isize bytes, memory_use use,
                                   device_allocation& made) {
  const beside_captures relaxed;
  made = {nullptr, named(queue), current_device(), may_be_capturing(queue), false, thread_number()};
  const auto size = static_cast<std::size_t>(bytes);
  if (use == memory_use::scratch && !made.is_captured) { // a graph has no use for a pool
    cudaMemPool_t pool = nullptr;
    return find_pool(made.device, pool) &&
           allocates("cudaMallocFromPoolAsync",
                     cudaMallocFromPoolAsync(&made.data, size, pool, made.stream));
  }
  if (!allocates("cudaMallocAsync", cudaMallocAsync(&made.data, size, made.stream))) {
    return false;
  }
  if (!made.is_captured) {
    start_sharing(made, size, false);
  }
  return true;
}

inline void release(const device_allocation& memory) {
  at_home(memory, [&](stream queue) {
    if (!memory.is_captured && may_be_capturing(queue)) {
      const std::lock_guard locked(kept().lock);
      kept().parked.push_back(memory);
      kept().has_parked = true;
      return;
    }
    if (memory.is_shared) {
      stop_sharing(memory, queue);
    }
    quietly(cudaFreeAsync(memory.data, queue));
  });
}

/// Frees what ended during a capture. Of the user's streams, only `queue` is known to exist still.
inline void release_parked(stream queue) {
  if (!kept().has_parked) {
    return;
  }
  std::vector<device_allocation> due;
  {
    const std::lock_guard locked(kept().lock);
    std::erase_if(kept().parked, [&](const device_allocation& memory) {
      const bool is_due = memory.stream == queue || memory.stream == cudaStreamLegacy ||
                          memory.stream == cudaStreamPerThread;
      if (is_due) {
        due.push_back(memory);
      }
      return is_due;
    });
    kept().has_parked = !kept().parked.empty();
  }
  std::for_each(due.begin(), due.end(), release);
}

/// Any stream may use the memory at once, so it comes from an idle one, which is then waited for.
[[nodiscard]] inline bool allocate_lasting(const char* op, stream owner, const void* contents,
                                           std::size_t size, device_allocation& made) {
  const beside_captures relaxed;
  stream aside = nullptr;
  if (!succeeds("cudaStreamCreate", cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking))) {
    return false;
  }
  const std::unique_ptr<CUstream_st, void (*)(stream)> ending(
      aside, [](stream used) { quietly(cudaStreamDestroy(used)); });
  const bool has_memory = allocate(op, aside, static_cast<isize>(size), memory_use::scratch, made);
  made.stream = named(owner);
  if (has_memory) {
    start_sharing(made, size, true);
  }
  return has_memory &&
         succeeds("cudaMemcpyAsync",
                  cudaMemcpyAsync(made.data, contents, size, cudaMemcpyHostToDevice, aside)) &&
         succeeds("cudaStreamSynchronize", cudaStreamSynchronize(aside));
}

/// A few bytes of the host's memory that kernels can write, lent for one call.
class pinned_block {
public:
  static constexpr std::size_t capacity = 504;

  pinned_block() = default;
  pinned_block(const pinned_block&) = delete;
  pinned_block& operator=(const pinned_block&) = delete;

  ~pinned_block() {
    if (data_ != nullptr) {
      const std::lock_guard locked(kept().lock);
      kept().spare_pinned.push_back(data_);
    }
  }

  [[nodiscard]] bool take() {
    if (const std::lock_guard locked(kept().lock); !kept().spare_pinned.empty()) {
      data_ = kept().spare_pinned.back();
      kept().spare_pinned.pop_back();
    }
    if (data_ != nullptr && is_still_ours()) {
      return true;
    }
    const beside_captures relaxed;
    data_ = nullptr;
    if (!succeeds("cudaHostAlloc", cudaHostAlloc(&data_, capacity + 8,
                                                 cudaHostAllocPortable | cudaHostAllocMapped))) {
      return false;
    }
    store_element(data_ + capacity, seal());
    return true;
  }

  std::byte* data() const { return data_; }

private:
  std::uint64_t seal() const { return ~reinterpret_cast<std::uintptr_t>(data_); }

  /// `cudaDeviceReset` frees the block, and its address may then go to someone else.
  bool is_still_ours() const {
    cudaPointerAttributes attributes{};
    return quietly(cudaPointerGetAttributes(&attributes, data_)) &&
           attributes.type == cudaMemoryTypeHost &&
           load_element<std::uint64_t>(data_ + capacity) == seal();
  }

  std::byte* data_ = nullptr;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu::runtime
