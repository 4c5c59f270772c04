# A user's project that has no xtensor. With COMPILED, it has a second program, which mixes headers
# and flags over strew::compiled.

cmake_minimum_required(VERSION 3.21)
project(base_consumer LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  set(STREW_WITH_XTENSOR OFF)
  FetchContent_Declare(strew GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(strew)
else()
  find_package(strew REQUIRED COMPONENTS base)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE strew::base)
target_include_directories(consumer SYSTEM PRIVATE ${OTHER_INCLUDES})

if(COMPILED)
  add_executable(mixed without_exceptions.cpp with_xtensor.cpp)
  set_source_files_properties(without_exceptions.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-ffinite-math-only")
  target_link_libraries(mixed PRIVATE strew::strew strew::compiled)
endif()
