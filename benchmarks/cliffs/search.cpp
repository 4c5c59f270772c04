// Times random calls beside a plain loop, and prints the worst. A tensor is shown as extent:stride.
//
// usage: strew_cliffs [first seed [calls]]. It fails if one call in 200 takes over twice the loop's
// time, or any over three times.

#include "random_call.hpp"

#include <chrono>
#include <cstdio>
#include <string>

namespace cliffs {
namespace {

constexpr double limit = 2;

struct finding {
  double ratio;
  double nanoseconds; // for each element
  std::uint64_t seed;
  std::string text;
};

double seconds_for(const std::function<void()>& way, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    way();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

bool ways_agree(random_call& call) {
  const auto before = call.memory;
  const auto outcome = [&](const std::function<void()>& way) {
    std::ranges::copy(before, call.memory.begin());
    call.result.clear();
    way();
    return std::tuple(call.memory[0], call.how == form::into ? call.memory : decltype(before)(),
                      call.result);
  };
  call.keeps_result = true;
  const bool agree = outcome(call.with_strew) == outcome(call.plain);
  call.keeps_result = false;
  return agree;
}

/// The best times of interleaved rounds. A call that looks slow gets more of them.
finding measure(random_call& call, std::uint64_t seed) {
  double own = seconds_for(call.with_strew, 1);
  double plain = seconds_for(call.plain, 1);
  const int calls = static_cast<int>(50e-6 / own) + 1;
  for (int round = 0; round < (own > 0.8 * limit * plain ? 20 : 2); ++round) {
    own = std::min(own, seconds_for(call.with_strew, calls));
    plain = std::min(plain, seconds_for(call.plain, calls));
  }
  return {own / plain, own * 1e9 / static_cast<double>(call.elements), seed, call.text.str()};
}

int search(std::uint64_t first_seed, std::size_t calls) {
  std::vector<finding> all;
  for (std::uint64_t seed = first_seed; all.size() < calls; ++seed) {
    random_call call(seed);
    choose_op(call);
    if (call.elements < 4096) {
      continue;
    }
    if (!ways_agree(call)) {
      std::printf("seed %s: the results differ: %s\n", std::to_string(seed).c_str(),
                  call.text.str().c_str());
      return 2;
    }
    all.push_back(measure(call, seed));
  }
  std::ranges::sort(all, std::greater(), &finding::ratio);
  const auto over =
      std::ranges::count_if(all, [](const finding& one) { return one.ratio > limit; });
  std::printf("Time over a plain loop's: median %.2f, and above %g in %td of %zu calls\n",
              all[all.size() / 2].ratio, limit, over, all.size());
  const bool is_good = static_cast<std::size_t>(over) * 200 < all.size() && all[0].ratio <= 3;
  all.resize(std::min(all.size(), std::max<std::size_t>(5, static_cast<std::size_t>(over))));
  for (const finding& one : all) {
    std::printf("%5.2f (%.2f ns) seed %s: %s\n", one.ratio, one.nanoseconds,
                std::to_string(one.seed).c_str(), one.text.c_str());
  }
  return is_good ? 0 : 1;
}

} // namespace
} // namespace cliffs

int main(int argc, char** argv) {
  const std::size_t calls = argc > 2 ? std::stoul(argv[2]) : 3000;
  return cliffs::search(argc > 1 ? std::stoull(argv[1]) : 1, std::max<std::size_t>(calls, 1));
}
