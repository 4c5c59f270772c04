// All that defines the random stream, for any number of lanes. Included in a backend's namespace.

#include "strew/random/math.inl"
#include "strew/random/philox.inl"
#include "strew/random/standard.inl"

/// A distribution. A continuous one has:
///   parameters   their names and allowed values;
///   standard     the source of one standard value for each element, from standard.inl;
///   sample       an element from that value and its parameters.
template <distribution>
struct law;

#include "strew/random/laws/bernoulli.inl"
#include "strew/random/laws/normal.inl"
#include "strew/random/laws/uniform.inl"

#include "strew/random/laws/log_normal.inl"
