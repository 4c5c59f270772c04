#pragma once

// Memory belongs to the stream that it was made on, and is freed there. A call on another stream
// waits for the allocation, and leaves an event that the free waits for. It cannot wait until then
// to record one, as its stream may be gone.

#include "strew/cuda/runtime/allocation.hpp"
#include "strew/cuda/runtime/card_calls.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace strew::inline STREW_RELEASE::detail {

struct shared_allocation {
  device_allocation memory;
  std::size_t bytes;
  /// Whether every stream is known to come after the allocation, with no need of `made`.
  bool is_ready;
  cudaEvent_t made = nullptr;
  std::deque<cudaEvent_t> uses = {};
};

struct shared_allocations {
  std::mutex lock;
  std::map<std::uintptr_t, shared_allocation, std::greater<>> by_address;
  std::atomic<std::uint64_t> threads = 0;
};

/// It never ends, as a tensor may end after `main`.
STREW_PROCESS_WIDE inline shared_allocations& shared() {
  static auto* const all = new shared_allocations;
  return *all;
}

/// Unlike an address or an id, it does not pass to a later thread.
STREW_PROCESS_WIDE inline std::uint64_t thread_number() {
  static thread_local const std::uint64_t own = ++shared().threads;
  return own;
}

inline namespace STREW_BUILD {
namespace gpu::runtime {

/// Calls `work(stream)` on the memory's own device, with a stream that comes after its own. Another
/// device gets a thread to itself: to switch this one back would make a context on a GPU that it
/// may never have used.
void at_home(const device_allocation& memory, const auto& work) {
  const auto run = [&] {
    const beside_captures relaxed;
    // The legacy stream waits for the default stream of every thread.
    const bool is_foreign =
        memory.stream == cudaStreamPerThread && memory.thread != thread_number();
    work(is_foreign ? cudaStreamLegacy : memory.stream);
  };
  if (current_device() == memory.device) {
    run();
  } else {
    std::thread([&] {
      if (quietly(cudaSetDevice(memory.device))) {
        run();
      }
    }).join();
  }
}

/// An event after all the work of `queue`, or null.
inline cudaEvent_t mark(stream queue) {
  cudaEvent_t event = nullptr;
  if (quietly(cudaEventCreateWithFlags(&event, cudaEventDisableTiming)) &&
      !quietly(cudaEventRecord(event, queue))) {
    quietly(cudaEventDestroy(std::exchange(event, nullptr)));
  }
  return event;
}

inline void start_sharing(device_allocation& memory, std::size_t bytes, bool is_ready) {
  memory.is_shared = true;
  const std::lock_guard locked(shared().lock);
  shared().by_address.insert_or_assign(reinterpret_cast<std::uintptr_t>(memory.data),
                                       shared_allocation{memory, bytes, is_ready});
}

/// Makes `queue` wait for all that other streams do with the memory.
inline void stop_sharing(const device_allocation& memory, stream queue) {
  const std::lock_guard locked(shared().lock);
  if (auto found = shared().by_address.extract(reinterpret_cast<std::uintptr_t>(memory.data))) {
    for (cudaEvent_t use : found.mapped().uses) {
      quietly(cudaStreamWaitEvent(queue, use, 0));
      quietly(cudaEventDestroy(use));
    }
    if (found.mapped().made != nullptr) {
      quietly(cudaEventDestroy(found.mapped().made));
    }
  }
}

/// Lives while one call queues its work.
class stream_use {
public:
  stream_use() = default;
  stream_use(const stream_use&) = delete;
  stream_use& operator=(const stream_use&) = delete;

  ~stream_use() {
    for (const std::uintptr_t address : borrowed_) {
      const beside_captures relaxed;
      const std::lock_guard locked(shared().lock);
      if (const auto found = shared().by_address.find(address);
          found != shared().by_address.end()) {
        leave_event(found->second.uses);
      }
    }
  }

  /// Call it before any work of `queue` touches this address. A graph runs at a time that only its
  /// user knows, so nothing is ordered during a capture.
  void add(stream queue, const void* data) {
    queue_ = named(queue);
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const std::lock_guard locked(shared().lock);
    const auto found = shared().by_address.lower_bound(address);
    if (found == shared().by_address.end() || address - found->first >= found->second.bytes ||
        is_home(found->second.memory) || std::ranges::count(borrowed_, found->first) != 0 ||
        may_be_capturing(queue_)) {
      return;
    }
    borrowed_.push_back(found->first);
    shared_allocation& used = found->second;
    if (!used.is_ready && used.made == nullptr) {
      at_home(used.memory,
              [&](stream own) { used.made = may_be_capturing(own) ? nullptr : mark(own); });
    }
    if (used.made != nullptr) {
      quietly(cudaStreamWaitEvent(queue_, used.made, 0));
    }
  }

private:
  bool is_home(const device_allocation& memory) const {
    return memory.stream == queue_ && memory.device == current_device() &&
           (queue_ != cudaStreamPerThread || memory.thread == thread_number());
  }

  void leave_event(std::deque<cudaEvent_t>& uses) const {
    for (; !uses.empty() && cudaEventQuery(uses.front()) == cudaSuccess; uses.pop_front()) {
      quietly(cudaEventDestroy(uses.front()));
    }
    if (cudaEvent_t event = mark(queue_)) {
      uses.push_back(event);
    } else {
      quietly(cudaStreamSynchronize(queue_));
    }
  }

  stream queue_ = nullptr;
  std::vector<std::uintptr_t> borrowed_;
};

} // namespace gpu::runtime
} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
