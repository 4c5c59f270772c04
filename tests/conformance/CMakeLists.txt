# The library that run.py loads. `./dev conformance` builds and runs both.

add_library(strew_conformance MODULE EXCLUDE_FROM_ALL logits.cpp bridge.cpp choices.cpp indexed.cpp moves.cpp samples.cpp)
strew_settings(strew_conformance)
# Every op is built for every element type, which takes much longer if it is optimised.
target_compile_options(strew_conformance PRIVATE -O0)
set_target_properties(strew_conformance PROPERTIES CXX_VISIBILITY_PRESET hidden)
# This one draws from many long rows. It is linked first, so that its copy of each kernel is kept.
set_source_files_properties(logits.cpp PROPERTIES COMPILE_OPTIONS -O1)
