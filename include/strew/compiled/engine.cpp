// The engine and the CPU's loops.

#include "strew/compiled/library.hpp"

#include "strew/cpu/loops/loops.hpp"
#include "strew/engine/definitions.hpp"

namespace strew::inline STREW_RELEASE::detail {

struct compiled_loops : cpu_loops {};
template struct engine<cpu_kernels, compiled_loops>;

const char* compiled_backend_name() { return backend_name(); }

} // namespace strew::inline STREW_RELEASE::detail
