// Runs each way of each workload under Google Benchmark.

#include <benchmark/benchmark.h>

#include "workload.hpp"

namespace {

/// Sets up one workload at a time, for all of its ways.
bench::workload& prepared(const bench::catalogue_entry& entry) {
  static std::unique_ptr<bench::workload> current;
  static const bench::catalogue_entry* current_entry = nullptr;
  if (std::exchange(current_entry, &entry) != &entry) {
    current = std::make_unique<bench::workload>();
    entry.set_up(*current);
  }
  return *current;
}

} // namespace

int main(int argc, char** argv) {
  benchmark::SetBenchmarkFilter("^[0-9]+ "); // the main workloads; --benchmark_filter=. runs all
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("strew backend", std::string(strew::active_backend()));
  for (const bench::catalogue_entry& entry : bench::catalogue()) {
    if (entry.name.starts_with("2^28")) { // gigabytes each; compare.py times them
      continue;
    }
    for (const auto& way : prepared(entry).ways) {
      benchmark::RegisterBenchmark((entry.name + "/" + way.first).c_str(),
                                   [&entry, name = way.first](benchmark::State& state) {
                                     const std::function<void()>& run =
                                         prepared(entry).ways.at(name);
                                     while (state.KeepRunning()) {
                                       run();
                                     }
                                   })
          ->Unit(benchmark::kMicrosecond);
    }
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
