// `categorical` and `softmax`.

#include "strew/compiled/library.hpp"

#include "strew/cpu/kernels/tokens.hpp"
#include "strew/cpu/loops/line_loop.hpp"

namespace strew::inline STREW_RELEASE::detail {

static_assert(floats.for_each([]<class Logit> {
  return provide<draws_token<Logit>>() &&
         floats.for_each([]<class To> { return provide<normalises<To, Logit>>(); });
}));

static_assert(provide_entries<draws_tokens, normalises_logits>());

} // namespace strew::inline STREW_RELEASE::detail
