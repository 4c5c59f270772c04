# strew's targets, for both this project and the installed package.

string(CONCAT strew_xtensor_advice
  "strew needs xtensor 0.24 or later. Install libxtensor-dev (Debian, Ubuntu) or xtensor=0.27.1 "
  "(conda-forge). If it is installed elsewhere, add its prefix to CMAKE_PREFIX_PATH.")

macro(strew_find_xtensor)
  if(NOT TARGET xtensor)
    find_package(xtensor 0.24 QUIET)
  endif()
endmacro()

# Adds the interface target strew::NAME, and sets `target` to the name under which it can be changed.
function(strew_add_interface name)
  if(strew_is_installed)
    add_library(strew::${name} INTERFACE IMPORTED)
    set(target strew::${name} PARENT_SCOPE)
  else()
    string(REPLACE strew_strew_interface strew own_name strew_${name}_interface)
    add_library(${own_name} INTERFACE)
    add_library(strew::${name} ALIAS ${own_name})
    set(target ${own_name} PARENT_SCOPE)
  endif()
endfunction()

# strew_add_targets(INCLUDE_DIR [INSTALLED] [SYSTEM] [XTENSOR]) adds those that do not exist yet.
function(strew_add_targets include_dir)
  cmake_parse_arguments(strew_is "INSTALLED;SYSTEM;XTENSOR" "" "" ${ARGN})
  set(strew_is_installed ${strew_is_INSTALLED})

  if(NOT TARGET strew::base)
    find_package(Threads QUIET REQUIRED)
    strew_add_interface(base)
    if(strew_is_SYSTEM)
      target_include_directories(${target} SYSTEM INTERFACE ${include_dir})
    else()
      target_include_directories(${target} INTERFACE ${include_dir})
    endif()
    target_compile_features(${target} INTERFACE cxx_std_20)
    target_link_libraries(${target} INTERFACE Threads::Threads)
  endif()

  if(strew_is_XTENSOR AND NOT TARGET strew::strew)
    strew_add_interface(strew)
    target_link_libraries(${target} INTERFACE strew::base xtensor)
  endif()

  # nvcc brings Thrust and CUB by itself.
  if(NOT TARGET strew::cuda)
    strew_add_interface(cuda)
    target_link_libraries(${target} INTERFACE strew::base)
    if(CMAKE_VERSION VERSION_LESS 3.25.2) # it does not know that nvcc has C++20
      target_compile_options(${target} INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    else()
      target_compile_features(${target} INTERFACE $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>)
    endif()
  endif()

  # Built by the user's compiler, and only if it is linked.
  if(NOT TARGET strew_compiled)
    file(GLOB parts ${include_dir}/strew/compiled/*.cpp)
    add_library(strew_compiled STATIC EXCLUDE_FROM_ALL ${parts})
    target_link_libraries(strew_compiled PRIVATE strew::base)
    set_target_properties(strew_compiled PROPERTIES
      POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF CXX_SCAN_FOR_MODULES OFF UNITY_BUILD OFF)
    # So that it serves programs with exceptions and without.
    target_compile_options(strew_compiled PRIVATE -fexceptions)
  endif()
  if(NOT TARGET strew::compiled)
    strew_add_interface(compiled)
    target_compile_definitions(${target} INTERFACE STREW_COMPILED)
    target_link_libraries(${target} INTERFACE strew_compiled strew::base)
  endif()
endfunction()
