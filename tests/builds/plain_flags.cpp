#include <cstdio>
#include <tuple>

#include "six_ops.hpp"

/// With an argument, it makes a bad call instead.
int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::ignore = strew::bernoulli(2, {1});
  }
  std::puts(std::string(strew::active_backend()).c_str());
  return six_ops_work() ? 0 : 1;
}
