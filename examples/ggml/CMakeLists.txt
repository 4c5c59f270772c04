cmake_minimum_required(VERSION 3.21)
project(ggml_adapter LANGUAGES CXX)

find_package(strew 0.4 REQUIRED COMPONENTS base)
find_path(GGML_INCLUDE_DIR ggml.h REQUIRED)
find_library(GGML_LIBRARY ggml-base REQUIRED)

add_executable(ggml_adapter main.cpp)
target_compile_options(ggml_adapter PRIVATE -fno-exceptions)
target_include_directories(ggml_adapter SYSTEM PRIVATE ${GGML_INCLUDE_DIR})
target_link_libraries(ggml_adapter PRIVATE strew::base ${GGML_LIBRARY})
