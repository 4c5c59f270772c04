cmake_minimum_required(VERSION 3.21)
project(in_place LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
find_package(strew 0.4 REQUIRED COMPONENTS base)

nanobind_add_module(in_place NOMINSIZE in_place.cpp) # by default, nanobind builds with -Os
target_link_libraries(in_place PRIVATE strew::base)
