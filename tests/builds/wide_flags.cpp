// Built for AVX-512 and linked first, but never called: none of its code may serve the rest.

#include "six_ops.hpp"

bool never_called() { return six_ops_work(); }
