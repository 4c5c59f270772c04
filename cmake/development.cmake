# Settings for strew's own programs. None of them reaches a project that uses strew.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(TBB QUIET)

# Adds an executable that uses strew and builds without a warning.
function(strew_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE strew::strew)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
endfunction()
