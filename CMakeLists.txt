cmake_minimum_required(VERSION 3.21)

file(STRINGS include/strew/version.hpp version_lines REGEX "^#define STREW_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(strew VERSION ${version} LANGUAGES CXX DESCRIPTION "Fast, checked writes into strided tensors")

include(cmake/library.cmake)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build strew's tests and examples" ON)
  include(cmake/development.cmake)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    add_subdirectory(benchmarks)
  endif()
endif()
