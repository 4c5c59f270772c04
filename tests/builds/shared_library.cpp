// Built twice with hidden visibility, with DRAW defined as two names.

#include <strew/strew.hpp>

extern "C" __attribute__((visibility("default"))) void DRAW(double* out, int count) {
  strew::normal_(strew::borrow(out, {count}));
}
