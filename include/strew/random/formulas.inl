// All that defines the random stream, for any number of lanes. Included in a backend's namespace.

#include "strew/random/interval.inl"
#include "strew/random/math.inl"
#include "strew/random/philox.inl"
#include "strew/random/standard.inl"

/// A distribution. All have `parameters`: their names and allowed values. Most then have:
///
///     standard   the source of one standard value for each element;
///     sample     an element of type T from that value and its parameters.
///
/// and may have:
///
///     prepare    makes, from parameters as doubles, the `prepared` numbers that `sample` gets in
///                their place, and returns where they go together; `refuse` says what was wrong;
///     retry      another try from two random words, if `sample` returns an `attempt`;
///     store      how a sample becomes an integer.
///
/// The others flip Bernoulli's coin. See dropout.inl.
template <distribution>
struct law;

#include "strew/random/laws/bernoulli.inl"
#include "strew/random/laws/dropout.inl"
#include "strew/random/laws/exponential.inl"
#include "strew/random/laws/log_normal.inl"
#include "strew/random/laws/normal.inl"
#include "strew/random/laws/randint.inl"
#include "strew/random/laws/truncated_normal.inl"
#include "strew/random/laws/uniform.inl"

/// Stores what `sample` or `retry` gave as elements of type `T`.
template <distribution Law, class T, class V, class... Parameters>
STREW_INLINE STREW_ANYWHERE void store_drawn(void* out, V samples,
                                             [[maybe_unused]] Parameters... parameters) {
  if constexpr (std::integral<T>) {
    law<Law>::template store<T>(out, samples, parameters...);
  } else {
    store_samples<T>(out, samples);
  }
}
