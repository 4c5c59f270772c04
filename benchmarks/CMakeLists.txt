# Built on request only: ./dev bench, or --target strew_benchmarks.

# Unfused, so that their results are strew's.
file(GLOB hand_loops CONFIGURE_DEPENDS hand/*.cpp)
set_source_files_properties(${hand_loops} PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=off")
set_source_files_properties(hand/logits.cpp hand/tuned_samples.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffast-math")

add_library(workloads OBJECT EXCLUDE_FROM_ALL catalogue.cpp indexed_workloads.cpp loader_workloads.cpp main_workloads.cpp
  out_of_place_workloads.cpp random_workloads.cpp real_jobs.cpp token_workloads.cpp user_calls.cpp ${hand_loops})
strew_settings(workloads)
set_target_properties(workloads PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

strew_program(strew_small_calls EXCLUDE_FROM_ALL small_calls.cpp)

strew_program(strew_cliffs EXCLUDE_FROM_ALL cliffs/ops.cpp cliffs/search.cpp)

find_package(benchmark QUIET)
if(benchmark_FOUND)
  strew_program(strew_benchmarks EXCLUDE_FROM_ALL google_benchmark.cpp)
  target_link_libraries(strew_benchmarks PRIVATE workloads benchmark::benchmark)
endif()

if(OpenMP_FOUND)
  add_library(strew_workloads MODULE EXCLUDE_FROM_ALL python_bridge.cpp)
  strew_settings(strew_workloads)
  target_link_libraries(strew_workloads PRIVATE workloads OpenMP::OpenMP_CXX)
endif()
