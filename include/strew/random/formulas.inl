// All that defines the random stream, for any number of lanes. Included in a backend's namespace.

#include "strew/random/interval.inl"
#include "strew/random/math.inl"
#include "strew/random/philox.inl"
#include "strew/random/standard.inl"

#include "strew/random/counting.inl"

/// A distribution. All have `parameters`: their names and allowed values. Most then have:
///
///     draws      the sources of its standard values, one of each for an element;
///     sample     an element of type T from those values and its parameters.
///
/// and may have:
///
///     prepare    makes, from parameters in `exact_type`, the `prepared` numbers that `sample` gets
///                in their place, and returns where they go together; `refuse` says what was wrong;
///     retry      another try from two random words, if `sample` returns an `attempt`;
///                it takes two more from the domain of a `second_retry`;
///     store      how a sample becomes an integer;
///     is_cheap   if a sample costs far less than the one word that its `of` takes.
///
/// The others flip Bernoulli's coin, as dropout.inl does, or only prepare the parameters of a
/// `delegate`, as randint_between.inl does.
template <distribution>
struct law;

#include "strew/random/laws/bernoulli.inl"
#include "strew/random/laws/binomial.inl"
#include "strew/random/laws/dropout.inl"
#include "strew/random/laws/exponential.inl"
#include "strew/random/laws/gamma.inl"
#include "strew/random/laws/log_normal.inl"
#include "strew/random/laws/normal.inl"
#include "strew/random/laws/poisson.inl"
#include "strew/random/laws/randint.inl"
#include "strew/random/laws/randint_between.inl"
#include "strew/random/laws/truncated_normal.inl"
#include "strew/random/laws/uniform.inl"

// These build on gamma.
#include "strew/random/dirichlet.inl"
#include "strew/random/laws/beta.inl"

template <distribution Law, class T, class Real, isize... Number, class... Parameters>
STREW_INLINE STREW_ANYWHERE auto sample_of(std::integer_sequence<isize, Number...> /*all*/,
                                           const Real* values, isize apart,
                                           Parameters... parameters) {
  return law<Law>::template sample<T, Real>(load<Real>(values + Number * apart)..., parameters...);
}

/// What a law makes of its standard values, which lie `apart` elements from each other.
template <distribution Law, class T, class Real, class... Parameters>
STREW_INLINE STREW_ANYWHERE auto first_try(const Real* values, isize apart,
                                           Parameters... parameters) {
  return sample_of<Law, T>(
      std::make_integer_sequence<isize, law<Law>::template draws<Real>::count>(), values, apart,
      parameters...);
}

/// Stores what `sample` or `retry` gave as elements of type `T`.
template <distribution Law, class T, class V, class... Parameters>
STREW_INLINE STREW_ANYWHERE void store_drawn(void* out, V samples,
                                             [[maybe_unused]] Parameters... parameters) {
  if constexpr (std::integral<T>) { // nvcc 13.0 may misjudge a `requires` with a pack in it
    law<Law>::template store<T>(out, samples, parameters...);
  } else {
    store_samples<T>(out, samples);
  }
}
