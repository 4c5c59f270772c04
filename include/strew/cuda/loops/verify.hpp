#pragma once

// Checks device data without a device-side assert. A check has:
//
//   is_bad(i)              whether element i is wrong;
//   record(i, found)       copies what is wrong to 32 bytes or fewer;
//   facts                  plain data, whose `report(found)` makes the CPU's message on the host.
//
// The first bad element goes to a status in device memory. A deferred scope has its own, which
// stops all later kernels. Otherwise the call waits for a flag in the host's memory, and needs a
// status only if that is raised.

#include "strew/core/element.hpp"
#include "strew/cuda/queue.hpp"
#include "strew/platform/device_code.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <class Check>
struct find_first_bad {
  /// Each thread takes several elements, so that their loads overlap.
  static constexpr int per_thread = 4;

  STREW_ANYWHERE void operator()(isize thread) const {
    isize first = count;
    STREW_OVER_REGISTERS
    for (int round = per_thread - 1; round >= 0; --round) {
      const isize at = thread + round * threads;
      first = at < count && check.is_bad(at) ? at : first;
    }
    if (first < count) {
      status != nullptr
          ? keep_extreme<true>(&status->first_bad_inverted, ~static_cast<unsigned long long>(first))
          : poke(flag, 1U);
    }
  }

  device_status* status;
  unsigned* flag; // without a status
  isize count;
  isize threads;
  Check check;
};

/// After a search, one thread records what that found. Without one, each thread has an element, and
/// records it if it is bad and no earlier one is.
template <class Check>
struct record_first_bad {
  STREW_ANYWHERE void operator()(isize thread) const {
    const isize at = follows_search ? static_cast<isize>(~status->first_bad_inverted) : thread;
    if (at < 0 || !check.is_bad(at)) {
      return;
    }
    STREW_KEEP_LOOP
    for (isize earlier = thread - 1; earlier >= 0; --earlier) {
      if (check.is_bad(earlier)) {
        return;
      }
    }
    status->first.facts = blank.facts;
    check.record(at, status->first.found);
    // The other threads may be reading this word.
    replace(reinterpret_cast<std::uintptr_t*>(&status->first.report), std::uintptr_t{0},
            reinterpret_cast<std::uintptr_t>(blank.report));
  }

  device_status* status;
  bool follows_search;
  fault blank;
  Check check;
};

template <class Check, class Facts>
[[nodiscard]] bool verify(const char* op, isize count, const Check& check, const Facts& facts) {
  static_assert(std::is_trivially_copyable_v<Facts> && sizeof facts <= sizeof(fault::facts));
  constexpr isize most_without_search = 512;
  if (count == 0) {
    return true;
  }
  fault blank{
      [](const fault& self) { load_element<Facts>(&self.facts).report(self.found); }, {}, {}};
  store_element(&blank.facts, facts);
  const bool searches = count > most_without_search;
  const isize threads = searches ? (count - 1) / find_first_bad<Check>::per_thread + 1 : count;
  device_buffer own_status;
  device_status* status = queue().status;
  if (status == nullptr) {
    runtime::pinned_block block;
    if (!check_may_wait(op) || !block.take()) {
      return false;
    }
    auto* flag = new (block.data()) unsigned(0);
    if (!launch(threads, find_first_bad<Check>{nullptr, flag, count, threads, check}) ||
        !runtime::wait(queue().stream) || *flag == 0 ||
        !own_status.allocate(op, 1, size_of<device_status>)) {
      return !has_failed();
    }
    status = own_status.data<device_status>();
    launch(1, set_object<device_status>{status, {}});
  }
  if (searches) {
    launch(threads, find_first_bad<Check>{status, nullptr, count, threads, check});
  }
  if (!launch(searches ? 1 : count, record_first_bad<Check>{status, searches, blank, check})) {
    return false;
  }
  device_status found{};
  if (!queue().is_deferred && runtime::read_back(queue().stream, &found, status, sizeof found) &&
      found.first.report != nullptr) {
    found.first.report(found.first);
  }
  return !has_failed();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
