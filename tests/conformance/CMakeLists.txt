# The library that run.py loads. `./dev conformance` builds and runs both.

add_library(strew_conformance MODULE EXCLUDE_FROM_ALL bridge.cpp choices.cpp indexed.cpp moves.cpp samples.cpp)
strew_settings(strew_conformance)
# Every op is built for every element type, which takes much longer if it is optimised.
target_compile_options(strew_conformance PRIVATE -O0)
set_target_properties(strew_conformance PROPERTIES CXX_VISIBILITY_PRESET hidden)
