// The functions that bridge.py calls.

#include "bridge.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

bridge::any_generator& current_generator() {
  static bridge::any_generator gen = strew::generator{0};
  return gen;
}

} // namespace

extern "C" [[gnu::visibility("default")]] void strew_seed(std::uint64_t seed, bool like_torch) {
  if (like_torch) {
    current_generator() = strew::torch_generator{seed};
  } else {
    current_generator() = strew::generator{seed};
  }
}

/// Returns null, or the message of the exception that strew threw.
extern "C" [[gnu::visibility("default")]] const char* strew_call(const char* op, bool in_place,
                                                                 const char* dtype,
                                                                 const bridge::argument* arguments,
                                                                 bridge::receiver receive) {
  static std::string message;
  const bridge::call c{op, in_place, dtype, arguments, receive};
  try {
    if (bridge::run_sample(c, current_generator()) || bridge::run_choice(c, current_generator()) ||
        bridge::run_decoding(c, current_generator()) || bridge::run_move(c) ||
        bridge::run_indexed(c)) {
      return nullptr;
    }
  } catch (const std::logic_error& error) {
    message = error.what();
    return message.c_str();
  }
  std::cerr << "the bridge has no " << op << " for " << dtype << '\n';
  std::abort();
}
