#pragma once

#include <cstdio>
#include <cstdlib>

/// Prints a claim, and ends the program if it is false. Unlike `assert`, it stays in release
/// builds.
inline void check(bool holds, const char* claim) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
  if (!holds) {
    std::exit(EXIT_FAILURE);
  }
}
