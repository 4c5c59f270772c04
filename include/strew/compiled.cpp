// The library behind strew::compiled: the engine, the CPU's loops and the usual kernels.

#undef STREW_COMPILED

#include "strew/cpu/compiled.hpp"
#include "strew/cpu/kernel_choice.hpp"
#include "strew/cpu/loops/loops.hpp"
#include "strew/engine/definitions.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct compiled_loops : cpu_loops {};
template struct engine<compiled_loops>;

#define STREW_DEFINE_KERNEL(...)                                                                   \
  any_kernel compiled_kernel(__VA_ARGS__ key) { return choose_kernel(key); }
STREW_COMPILED_KEYS(STREW_DEFINE_KERNEL)

const char* compiled_backend_name() { return backend_name(); }

} // namespace strew::inline STREW_RELEASE::detail
