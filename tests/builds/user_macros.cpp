// The macros of Qt, <complex.h> and <windows.h> come first. Each public header must build, and
// leave them as they were. HEADER is the first, so that each is tried with nothing included before
// it.

// NOLINTBEGIN
#define slots
#define signals public
#define emit
#define foreach Q_FOREACH
#define forever for (;;)
#define I (__extension__ 1.0iF)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define IN
#define OUT
#define ERROR 0
#define interface struct
// NOLINTEND

#ifdef HEADER
#include HEADER
#endif
#include <strew/base.hpp>

#if !defined(slots) || !defined(I)
#error "a macro is lost"
#endif
static_assert(min(1, 2) == 1 && max(1, 2) == 2);

int main() {
  float x[] = {9, 9};
  strew::index_reduce_(x, {0}, 0, 1, {.reduce = strew::reduction::min});
  return x[0] == 1 && x[1] == 9 ? 0 : 1;
}
