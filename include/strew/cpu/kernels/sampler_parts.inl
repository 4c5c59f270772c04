// The samplers of one backend.

#include "strew/cpu/kernels/parameters.inl"
#include "strew/cpu/kernels/scattered_counters.inl"
#include "strew/cpu/kernels/word_windows.inl"

#include "strew/cpu/kernels/bernoulli.inl"
#include "strew/cpu/kernels/retries.inl"

#include "strew/cpu/kernels/continuous.inl"
#include "strew/cpu/kernels/counts.inl"
