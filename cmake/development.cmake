# Settings for strew's own programs. None of them reaches a project that uses strew.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(TBB QUIET)

option(STREW_TEST_COMPILED "Link strew's own programs to strew::compiled" OFF)
set(strew_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
target_compile_options(strew_compiled PRIVATE ${strew_warnings})

# Makes a target use strew and build without a warning.
function(strew_settings target)
  target_link_libraries(${target} PRIVATE strew::strew $<$<BOOL:${STREW_TEST_COMPILED}>:strew::compiled>)
  target_compile_options(${target} PRIVATE ${strew_warnings})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang
     AND CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\."
     AND xtensor_VERSION VERSION_LESS 0.26)
    target_compile_options(${target} PRIVATE -fno-relaxed-template-template-args -Wno-deprecated)
  endif()
endfunction()

function(strew_program name)
  add_executable(${name} ${ARGN})
  strew_settings(${name})
endfunction()
