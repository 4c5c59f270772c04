#pragma once

// The floating-point mode belongs to a thread: rounding, flush-to-zero, and which exceptions trap.

#include "strew/platform/config.hpp"

#include <cfenv>

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

/// The mode of the thread that makes it, for other threads to work in.
class float_mode {
public:
  float_mode() { std::fegetenv(&environment_); }

  void run(const auto& work) const {
    const float_mode own;
    std::fesetenv(&environment_);
    work();
    std::fesetenv(&own.environment_);
  }

private:
  std::fenv_t environment_;
};

/// Reads the control register, as <cfenv> takes a hundred times as long to answer.
struct float_control {
  float_control() {
#if defined(__x86_64__)
    unsigned control = 0;
    asm volatile("stmxcsr %0" : "=m"(control));
    may_trap = (~control & 0x1F80U) != 0;
    may_flush_operands = (control & 0x40U) != 0;
#elif defined(__aarch64__)
    std::uint64_t control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    may_trap = (control & 0x9F00U) != 0;
#endif
  }

  bool may_trap = true;
  bool may_flush_operands = true;
};

inline bool traps_may_be_on() { return float_control().may_trap; }

/// Whether the CPU compares floats as their bits do, and without a trap.
inline bool comparisons_are_exact() {
  const float_control control;
  return !control.may_trap && !control.may_flush_operands;
}

/// While it lives, no arithmetic raises SIGFPE. It is for strew's own steps that overflow or meet a
/// NaN on purpose, such as a range check or the unused side of a vector select.
class traps_off {
public:
  traps_off() : held_(traps_may_be_on() && std::feholdexcept(&before_) == 0) {}
  ~traps_off() {
    if (held_) {
      std::fesetenv(&before_);
    }
  }
  traps_off(const traps_off&) = delete;
  traps_off& operator=(const traps_off&) = delete;

  /// Keeps the compiler from starting on `value` before the traps are off.
  template <class T>
  T admit(T value) const {
    asm volatile("" : "+m"(value) : : "memory");
    return value;
  }

private:
  std::fenv_t before_;
  bool held_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
