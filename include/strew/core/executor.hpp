#pragma once

#include "strew/platform/hide_macros.inl"

#include "strew/core/error.hpp"

#include <concepts>
#include <type_traits>
#include <utility>

#include "strew/core/function_ref.hpp"

namespace strew::inline STREW_RELEASE {

/// The work that an executor is given: call it once with each task number. It is cheap to copy and
/// does not throw.
using task_ref = detail::function_ref<void(std::size_t)>;

/// A thread pool that strew can use. `concurrency` says how many tasks can run at once, and `run`
/// returns when tasks 0 to `count - 1` are done. Neither may throw.
///
///     struct my_pool {
///       std::size_t concurrency() const;
///       void run(std::size_t count, strew::task_ref task);
///     };
template <class E>
concept executor = requires(E& pool, std::size_t count, task_ref task) {
  { pool.concurrency() } -> std::convertible_to<std::size_t>;
  pool.run(count, task);
};

namespace detail {

struct STREW_PROCESS_WIDE erased_executor : scope_link<erased_executor> {
  void* pool = nullptr;
  std::size_t (*concurrency)(void* pool) = nullptr;
  void (*run)(void* pool, std::size_t count, task_ref task) = nullptr;
};

STREW_PROCESS_WIDE inline constinit thread_local erased_executor* current_executor = nullptr;

} // namespace detail

/// While it lives, large ops called from this thread run on `pool`. Scopes nest. A temporary
/// executor is moved into the scope; any other must outlive it.
///
///     strew::executor_scope scope{strew::openmp_executor{4}};
class executor_scope {
public:
  template <executor E>
  STREW_INLINE explicit executor_scope(E&& pool) {
    using pool_type = std::remove_reference_t<E>;
    if constexpr (std::is_lvalue_reference_v<E>) {
      erased_.pool = const_cast<std::remove_const_t<pool_type>*>(__builtin_addressof(pool));
    } else {
      erased_.pool = new (std::nothrow) std::remove_const_t<pool_type>(std::forward<E>(pool));
      if (erased_.pool == nullptr) {
        detail::fail(error_kind::out_of_memory, "executor_scope",
                     "there is no memory for the executor");
        return;
      }
      destroy_ = [](void* erased) { delete static_cast<pool_type*>(erased); };
    }
    erased_.concurrency = [](void* erased) {
      return static_cast<std::size_t>(static_cast<pool_type*>(erased)->concurrency());
    };
    erased_.run = [](void* erased, std::size_t count, task_ref task) {
      static_cast<pool_type*>(erased)->run(count, task);
    };
    erased_.enter(detail::current_executor);
  }

  STREW_INLINE ~executor_scope() {
    erased_.leave(detail::current_executor);
    if (destroy_ != nullptr) {
      destroy_(erased_.pool);
    }
  }
  executor_scope(const executor_scope&) = delete;
  executor_scope& operator=(const executor_scope&) = delete;

private:
  void (*destroy_)(void* pool) = nullptr;
  detail::erased_executor erased_;
};

} // namespace strew::inline STREW_RELEASE

#include "strew/platform/restore_macros.inl"
