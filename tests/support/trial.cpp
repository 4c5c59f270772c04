#include "support/trial.hpp"

#include <cstdlib>
#include <deque>
#include <fstream>

#include <pthread.h>

#include "support/allocations.hpp"
#include "support/guarded_memory.hpp"
#include "support/schedule.hpp"

void naive::refuse(bool out_of_range) {
  if (out_of_range) {
    throw std::out_of_range("naive");
  }
  throw std::invalid_argument("naive");
}

namespace testing {
namespace {

// Whether the ops under test were built with exceptions.
#ifdef STREW_TEST_NO_EXCEPTIONS
constexpr bool ops_can_throw = false;
#else
constexpr bool ops_can_throw = true;
#endif

constexpr std::int64_t zone_bytes = 1 << 26;
constexpr std::int64_t margin = 256;

guarded_memory& zone(std::size_t number) {
  static std::deque<guarded_memory> zones;
  while (zones.size() <= number) {
    zones.emplace_back(zone_bytes);
  }
  return zones[number];
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

outcome scoped_outcome(callback<void()> action) {
  const strew::error_scope errors;
  const outcome thrown = catch_outcome(action);
  const std::array kinds{"", "invalid_argument", "out_of_range", "length_error", "bad_alloc"};
  return errors.failed() ? outcome{kinds.at(static_cast<std::size_t>(errors.kind())),
                                   std::string(errors.message())}
                         : thrown;
}

#if defined(__SANITIZE_ADDRESS__) || defined(STREW_CHECK_INVARIANTS) || defined(STREW_TEST_GPU) || \
    !defined(__OPTIMIZE__)
constexpr std::size_t stack_bytes = 8 << 20;
#else
constexpr std::size_t stack_bytes = 64 << 10;
#endif

/// Runs `work` on a thread of its own, with no more stack than the docs say that an op needs.
void on_small_stack(callback<void()> work) {
  std::exception_ptr thrown;
  const auto guarded = [&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  };
  callback<void()> task = guarded;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const auto start = [](void* erased) -> void* {
    (*static_cast<callback<void()>*>(erased))();
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, start, &task) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

/// Writes to the file that STREW_TEST_MESSAGES names, so that two builds can be compared.
void log_message(const std::string& message) {
  static const char* path = std::getenv("STREW_TEST_MESSAGES");
  if (path != nullptr) {
    static std::ofstream log(path);
    log << message << '\n';
  }
}

} // namespace

outcome catch_outcome(callback<void()> action) {
  const auto caught = [](const char* kind, const std::exception& error) {
    allocations().failing = -1;
    return outcome{kind, error.what()};
  };
  try {
    action();
    return {};
  } catch (const std::invalid_argument& error) {
    return caught("invalid_argument", error);
  } catch (const std::out_of_range& error) {
    return caught("out_of_range", error);
  } catch (const std::bad_alloc& error) {
    return caught("bad_alloc", error);
  }
}

bool is_refused(callback<void()> action) {
  return !(ops_can_throw ? catch_outcome(action) : scoped_outcome(action)).kind.empty();
}

trial::trial(std::uint64_t seed) : random_(seed) {
  how = static_cast<form>(between(0, 2));
  aliasing_ = one_in(3);
  at_end_ = one_in(2);
  may_spoil_ = one_in(5);
  style_ = static_cast<style>(one_in(3) ? between(1, 2) : 0);
}

std::int64_t trial::between(std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(high - low + 1));
}

bool trial::spoil() { return may_spoil_ && one_in(3) && std::exchange(may_spoil_, false); }

ints trial::shape(std::int64_t least_rank) {
  if (style_ != style::any && least_rank <= 3) {
    return style_ == style::dense_rows ? rows_shape(least_rank) : pixels_shape(least_rank);
  }
  const bool large = one_in(3);
  ints extents(static_cast<std::size_t>(
      between(std::max<std::int64_t>(least_rank, large ? 1 : 0), large ? 3 : 5)));
  std::int64_t budget = one_in(12) ? 24000 : 1500;
  for (std::int64_t& extent : extents) {
    const std::int64_t most = one_in(2) ? budget : std::min<std::int64_t>(budget, 70);
    extent = one_in(40) ? 0 : between(1, large ? most : 4);
    budget /= large ? std::max<std::int64_t>(extent, 1) : 1;
  }
  std::shuffle(extents.begin(), extents.end(), random_);
  return extents;
}

/// Rows that are short or long.
ints trial::rows_shape(std::int64_t least_rank) {
  const std::int64_t row = one_of(std::array{3, 40, 300, 1200});
  ints extents{between(2, 1000 / row + 3), between(row / 2, row)};
  if (least_rank == 3 || one_in(3)) {
    extents.insert(extents.begin(), between(1, 3));
  }
  return extents;
}

/// One long axis, and one or two of 2 to 4.
ints trial::pixels_shape(std::int64_t least_rank) {
  ints extents{between(60, one_in(8) ? 1200 : 200), between(2, 4)};
  if (least_rank == 3 || one_in(2)) {
    extents.push_back(between(2, 4));
  }
  std::shuffle(extents.begin(), extents.end(), random_);
  return extents;
}

ints trial::broadcastable(ints target, bool surplus_axes) {
  if (one_in(2)) {
    for (std::int64_t& extent : target) {
      extent = one_in(2) ? 1 : extent;
    }
    target.erase(target.begin(), target.begin() + (one_in(2) ? between(0, std::ssize(target)) : 0));
  }
  if (surplus_axes && one_in(6)) {
    target.insert(target.begin(), 2, 1);
  }
  if (spoil()) {
    if (target.empty() || one_in(2)) {
      target.insert(target.begin(), 2);
    } else {
      *(target.begin() + between(0, std::ssize(target) - 1)) += 2;
    }
  }
  return target;
}

std::int64_t trial::index_below(std::int64_t length) {
  if (spoil() || length == 0) {
    may_spoil_ = false;
    const std::array wrong{length, -length - 1, INT64_MAX, INT64_MIN};
    return wrong.at(static_cast<std::size_t>(between(0, 3)));
  }
  return between(-length, length - 1);
}

std::int64_t trial::around(std::int64_t length) {
  if (one_in(8)) {
    return one_in(2) ? INT64_MAX - between(0, 1) : INT64_MIN + between(0, 1);
  }
  return between(-length - 2, length + 2);
}

strew::scatter_options trial::options(bool reduces) {
  negative = static_cast<strew::negative>(one_in(2) ? 0 : between(1, 2));
  uses_scratch = reduces;
  has_options_ = true;
  return {static_cast<strew::reduction>(reduces ? between(0, 5) : 0), one_in(2),
          negative == negative_by_op && one_in(2) ? strew::negative::by_op : negative};
}

strew::tensor_view<std::uint8_t> trial::mask(const ints& extents) {
  const std::int64_t percent = one_of(std::array{0, 1, 10, 50, 50, 90, 99, 100});
  const std::int64_t run_length = one_in(3) ? 100 : 1;
  bool on = false;
  return tensor_of<std::uint8_t>(extents, [&](std::uint8_t& byte) {
    on = one_in(run_length) ? between(0, 99) < percent : on;
    byte = static_cast<std::uint8_t>(on ? 1 << between(0, 7) : 0);
  });
}

ints trial::strides(const ints& extents, bool may_overlap) {
  std::vector<std::size_t> order(extents.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (one_in(style_ == style::any ? 3 : 1) && (style_ != style::dense_rows || one_in(8))) {
    std::shuffle(order.begin(), order.end(), random_);
  }
  const bool irregular = one_in(style_ == style::any ? 2 : 8);
  ints steps(extents.size());
  std::int64_t span = 1;
  for (const std::size_t axis : order) {
    const std::int64_t gap =
        irregular && one_in(3) ? between(1, std::min<std::int64_t>(span, 3)) : 0;
    std::int64_t step = span + gap;
    span = step * std::max<std::int64_t>(extents[axis], 1);
    step = irregular && may_overlap && one_in(8) ? between(0, 2) : step;
    const bool is_reversed = irregular ? one_in(4) : style_ == style::pixels && one_in(8);
    steps[axis] = is_reversed ? -step : step;
  }
  return steps;
}

std::byte* trial::place(const ints& extents, const ints& steps, std::int64_t item_size,
                        std::int64_t alignment) {
  std::int64_t below = 0;
  std::int64_t span = item_size;
  for (std::size_t a = 0; a < extents.size(); ++a) {
    const std::int64_t reach = std::max<std::int64_t>(extents[a] - 1, 0) * steps[a] * item_size;
    below -= std::min<std::int64_t>(reach, 0);
    span += std::abs(reach);
  }
  const bool shares = aliasing_ && !used_.empty() && !one_in(3);
  aliased_ |= shares;
  if (!shares) {
    used_.push_back(0);
  }
  const std::size_t number = shares ? 0 : used_.size() - 1;
  const std::int64_t skip =
      one_in(2) ? 0 : between(0, shares && one_in(2) ? used_[0] / alignment : 40) * alignment;
  used_[number] = std::max(used_[number], skip + span);
  REQUIRE(used_[number] + margin <= zone_bytes);
  return (at_end_ ? zone(number).end() - skip - span : zone(number).begin() + skip) + below;
}

void* trial::predicted(const void* element) {
  const auto found = std::find_if(windows_.begin(), windows_.end(), [&](const window& w) {
    return std::less_equal<>()(w.begin, element) &&
           std::less<>()(element, w.begin + w.predicted.size());
  });
  return found->predicted.data() + (static_cast<const std::byte*>(element) - found->begin);
}

bool trial::run(const std::string& error, const std::function<void()>& predict,
                const std::function<void()>& op) {
  for (std::size_t number = 0; number < used_.size(); ++number) {
    const std::int64_t size = used_[number] + margin;
    std::byte* begin = at_end_ ? zone(number).end() - size : zone(number).begin();
    windows_.push_back({begin, {begin, begin + size}});
  }
  const schedule way(*this);
  const long failing =
      error.empty() && way.may_fail_allocations() && one_in(4) ? between(0, 2) : -1;
  long allocated = 0;
  const std::function<void()> counted = [&] {
    allocations().failing = failing < 0 ? -1 : allocations().count + failing;
    allocated = count_allocations(op);
    allocations().failing = -1;
  };
  const auto call = [&] { way.run(counted); };
  INFO("form ", static_cast<int>(how), ", ", way.name());
  const bool scoped = one_in(2) || !error.empty() || failing >= 0 || !ops_can_throw;

  const outcome found = scoped ? scoped_outcome(call) : catch_outcome(call);
  if (failing < 0 || found.kind != "bad_alloc") {
    REQUIRE(found.kind == error);
  }
  succeeded = found.kind.empty();
  if (!succeeded) {
    // Only xtensor's allocator may throw through a scope.
    REQUIRE((how == form::fresh || found.message != std::bad_alloc().what()));
    const outcome thrown = ops_can_throw ? catch_outcome(call) : found;
    REQUIRE(thrown.kind == found.kind);
    REQUIRE(thrown.message == found.message);
    log_message(thrown.message);
  }
  if (succeeded) {
    predict();
    REQUIRE((allocated == 0 || on_gpu || aliased_ || uses_scratch || how == form::fresh));
    REQUIRE((allocated <= 2 || on_gpu || has_expressions ||
             how == form::fresh)); // for the check, and for the write
  }
  for (const window& w : windows_) {
    REQUIRE(std::memcmp(w.begin, w.predicted.data(), w.predicted.size()) == 0);
  }
  return succeeded;
}

void for_all(const std::function<void(trial&)>& property, std::uint64_t rarity) {
  const std::uint64_t first = setting("STREW_TEST_SEED", 1);
  const std::uint64_t count = (setting("STREW_TEST_TRIALS", 1000) + rarity - 1) / rarity;
  on_small_stack([&] {
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
      INFO("rerun with STREW_TEST_SEED=", seed, " STREW_TEST_TRIALS=1");
      trial t(seed);
      property(t);
    }
  });
}

} // namespace testing
