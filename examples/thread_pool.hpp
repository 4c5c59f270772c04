#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

#include <strew/core/executor.hpp>

/// A pool with the two functions that `strew::executor` asks for. One thread at a time may call
/// `run`.
///
///     thread_pool pool{4};
///     strew::executor_scope scope{pool};
class thread_pool {
public:
  /// `threads` counts the thread that calls `run`, which works too.
  explicit thread_pool(std::size_t threads) {
    for (std::size_t started = 1; started < threads; ++started) {
      workers_.emplace_back([this] { serve(); });
    }
  }

  ~thread_pool() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& worker : workers_) {
      worker.join();
    }
  }

  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;

  std::size_t concurrency() const { return workers_.size() + 1; }

  /// Returns once task(0) to task(count - 1) have all finished.
  void run(std::size_t count, strew::task_ref task) {
    std::unique_lock lock(mutex_);
    task_ = &task;
    unclaimed_ = count;
    unfinished_ = count;
    work_arrived_.notify_all();
    run_unclaimed(lock);
    work_finished_.wait(lock, [this] { return unfinished_ == 0; });
    task_ = nullptr;
  }

private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      run_unclaimed(lock);
      work_arrived_.wait(lock, [this] { return stopping_ || unclaimed_ > 0; });
    }
  }

  // strew hands out about one task per thread, so a lock for each claim costs little.
  void run_unclaimed(std::unique_lock<std::mutex>& lock) {
    while (unclaimed_ > 0) {
      const std::size_t number = --unclaimed_;
      const strew::task_ref task = *task_;
      lock.unlock();
      task(number);
      lock.lock();
      if (--unfinished_ == 0) {
        work_finished_.notify_one();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable work_finished_;
  const strew::task_ref* task_ = nullptr;
  std::size_t unclaimed_ = 0;
  std::size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};
