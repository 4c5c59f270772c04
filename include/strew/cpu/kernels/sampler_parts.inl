// The samplers of one backend.

#include "strew/cpu/kernels/parameters.inl"

#include "strew/cpu/kernels/bernoulli.inl"
#include "strew/cpu/kernels/continuous.inl"
