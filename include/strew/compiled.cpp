// All of strew::compiled in one file. CMake builds the parts by themselves, in parallel.

#include "strew/platform/hide_macros.inl"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "strew/compiled/continuous.cpp"
#include "strew/compiled/conversions.cpp"
#include "strew/compiled/discrete.cpp"
#include "strew/compiled/engine.cpp"
#include "strew/compiled/moves.cpp"
#include "strew/compiled/reductions.cpp"
#include "strew/compiled/replays.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include "strew/platform/restore_macros.inl"
