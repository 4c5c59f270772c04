cmake_minimum_required(VERSION 3.21)
project(llama_sampler LANGUAGES CXX)

find_package(strew 0.4 REQUIRED COMPONENTS base)
find_path(LLAMA_INCLUDE_DIR llama.h REQUIRED)
find_library(LLAMA_LIBRARY llama REQUIRED)

add_executable(llama_sampler main.cpp)
target_include_directories(llama_sampler SYSTEM PRIVATE ${LLAMA_INCLUDE_DIR})
target_link_libraries(llama_sampler PRIVATE strew::base ${LLAMA_LIBRARY})
# llama.cpp's own libraries may need a newer C++ runtime than the linker looks at.
target_link_options(llama_sampler PRIVATE -Wl,--allow-shlib-undefined)
