// All of strew::compiled in one file. CMake builds the parts by themselves, in parallel.

#include "strew/platform/hide_macros.inl"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "strew/compiled/bernoulli.cpp"
#include "strew/compiled/bernoulli_tensors.cpp"
#include "strew/compiled/binomial.cpp"
#include "strew/compiled/categories.cpp"
#include "strew/compiled/conversions.cpp"
#include "strew/compiled/copies.cpp"
#include "strew/compiled/dropout.cpp"
#include "strew/compiled/exponential.cpp"
#include "strew/compiled/expressions.cpp"
#include "strew/compiled/gamma.cpp"
#include "strew/compiled/gradients.cpp"
#include "strew/compiled/indexed.cpp"
#include "strew/compiled/log_normal.cpp"
#include "strew/compiled/masked.cpp"
#include "strew/compiled/normal.cpp"
#include "strew/compiled/parameters.cpp"
#include "strew/compiled/permutation.cpp"
#include "strew/compiled/poisson.cpp"
#include "strew/compiled/randint.cpp"
#include "strew/compiled/reductions.cpp"
#include "strew/compiled/replays.cpp"
#include "strew/compiled/shards.cpp"
#include "strew/compiled/top_k.cpp"
#include "strew/compiled/truncated_normal.cpp"
#include "strew/compiled/uniform.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include "strew/platform/restore_macros.inl"
