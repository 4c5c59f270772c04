#pragma once

// A stream that a test can capture and replay. On a card it is a real one. Elsewhere it is
// simulated: it holds all work back until something waits, so that a missing wait or a pointer to
// dead host memory shows, and it runs each kernel's threads, and each phase of a block, in a
// shuffled order.

#include <random>

#include "support/common.hpp"

namespace testing {

#ifdef __CUDACC__

class test_stream {
public:
  static constexpr bool is_real = true;

  explicit test_stream(std::int64_t /*seed*/ = 0) {}
  ~test_stream() {
    cudaStreamSynchronize(handle());
    forget_graph();
  }
  test_stream(const test_stream&) = delete;
  test_stream& operator=(const test_stream&) = delete;

  /// One for the process, as results may outlive this object.
  static cudaStream_t handle() {
    static const cudaStream_t stream = [] {
      cudaStream_t made = nullptr;
      require(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
      return made;
    }();
    return stream;
  }

  void capture(const std::function<void()>& calls) {
    forget_graph();
    require(cudaStreamBeginCapture(handle(), cudaStreamCaptureModeGlobal));
    try {
      calls();
    } catch (...) {
      require(cudaStreamEndCapture(handle(), &graph_));
      throw;
    }
    require(cudaStreamEndCapture(handle(), &graph_));
    require(cudaGraphInstantiate(&ready_, graph_, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  }

  void replay() { require(cudaGraphLaunch(ready_, handle())); }

  std::size_t captured_steps() const {
    std::size_t count = 0;
    require(cudaGraphGetNodes(graph_, nullptr, &count));
    return count;
  }

private:
  static void require(cudaError_t result) {
    REQUIRE(std::string(cudaGetErrorName(result)) == "cudaSuccess");
  }

  void forget_graph() {
    if (ready_ != nullptr) {
      cudaGraphExecDestroy(std::exchange(ready_, nullptr));
    }
    if (graph_ != nullptr) {
      cudaGraphDestroy(std::exchange(graph_, nullptr));
    }
  }

  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t ready_ = nullptr;
};

#else

class test_stream : simulated_stream {
public:
  static constexpr bool is_real = false;

  explicit test_stream(std::int64_t seed = 0) : random_(static_cast<std::uint64_t>(seed)) {
    simulation = this;
  }
  ~test_stream() override {
    test_stream::wait();
    for (void* data : graph_memory_) {
      ::operator delete(data);
    }
    simulation = nullptr;
  }
  test_stream(const test_stream&) = delete;
  test_stream& operator=(const test_stream&) = delete;

  static CUstream_st* handle() { return nullptr; }

  void capture(const std::function<void()>& calls) {
    graph_.clear();
    const std::unique_ptr<bool, void (*)(bool*)> ending(&is_capturing_,
                                                        [](bool* flag) { *flag = false; });
    is_capturing_ = true;
    calls();
  }

  void replay() { pending_.insert(pending_.end(), graph_.begin(), graph_.end()); }
  std::size_t captured_steps() const { return graph_.size(); }

private:
  void launch(std::int64_t threads, std::function<void(std::int64_t)> kernel) override {
    (is_capturing_ ? graph_ : pending_).emplace_back([this, threads, kernel = std::move(kernel)] {
      run_phase(threads, kernel);
    });
  }

  void run_phase(std::int64_t count, const std::function<void(std::int64_t)>& function) override {
    ints order(static_cast<std::size_t>(count));
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    std::for_each(order.begin(), order.end(), std::cref(function));
  }

  void release(void* data) override {
    if (is_capturing_) {
      graph_memory_.push_back(data);
    } else {
      pending_.emplace_back([data] { ::operator delete(data); });
    }
  }

  void wait() override {
    CHECK_FALSE(is_capturing_);
    for (const auto& work : std::exchange(pending_, {})) {
      work();
    }
  }

  bool is_capturing() const override { return is_capturing_; }

  std::mt19937_64 random_;
  bool is_capturing_ = false;
  std::vector<std::function<void()>> pending_;
  std::vector<std::function<void()>> graph_;
  std::vector<void*> graph_memory_;
};

#endif

} // namespace testing
