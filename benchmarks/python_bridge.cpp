// The C interface through which compare.py sets up the workloads and times their C++ ways.

#include <chrono>
#include <iomanip>
#include <optional>
#include <sstream>

#include <strew/parallel/openmp.hpp>

#include "workload.hpp"

namespace {

std::unique_ptr<bench::workload> current;

/// Writes Python literals.
struct literal : std::ostringstream {
  void sequence(const auto& items, const auto& write_item) {
    *this << '[';
    for (const auto& item : items) {
      write_item(item);
      *this << ',';
    }
    *this << "],";
  }

  const char* text() const {
    static std::string kept;
    kept = str();
    return kept.c_str();
  }
};

} // namespace

extern "C" {

/// (names, backend)
const char* workload_names() {
  literal out;
  out.sequence(bench::catalogue(), [&](const auto& entry) { out << '"' << entry.name << '"'; });
  out << '"' << strew::active_backend() << '"';
  return out.text();
}

void set_up(int number) {
  current = std::make_unique<bench::workload>();
  bench::catalogue().at(static_cast<std::size_t>(number)).set_up(*current);
  if (strew::detail::uses_wide()) {
    current->ways["strew on AVX2"] = [own = current->ways.at("strew")] {
      strew::detail::chosen_backend() = strew::detail::backend::simd;
      own();
      strew::detail::chosen_backend() = strew::detail::backend::wide;
    };
  }
}

/// (op, ways, numbers, tensors)
const char* describe() {
  literal out;
  const auto write_integer = [&](std::int64_t item) { out << item; };
  out << '"' << current->op << "\",";
  out.sequence(current->ways, [&](const auto& way) { out << '"' << way.first << '"'; });
  out.sequence(current->numbers, [&](const auto& number) {
    out << "(\"" << number.first << "\"," << std::setprecision(15) << number.second << ')';
  });
  out.sequence(current->tensors, [&](const auto& named) {
    out << "(\"" << named.first << "\"," << named.second.data << ",\"" << named.second.dtype
        << "\",";
    out.sequence(named.second.shape, write_integer);
    out.sequence(named.second.strides, write_integer);
    out << ')';
  });
  return out.text();
}

/// Runs a way from its first step, and keeps an out-of-place result as the tensor "result".
void run_for_result(const char* way) {
  current->step = 0;
  current->keeps_result = true;
  current->ways.at(way)();
  current->keeps_result = false;
}

void fill_candidates(hand::candidate* out, const float* logits, std::int64_t count) {
  hand::list_candidates(out, logits, count);
}

double seconds_for(const char* way, int calls, int threads) {
  std::optional<strew::executor_scope> scope;
  if (threads > 1) {
    scope.emplace(strew::openmp_executor{threads});
  }
  const std::function<void()>& run = current->ways.at(way);
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    run();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
}
