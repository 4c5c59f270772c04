cmake_minimum_required(VERSION 3.21)
project(strew_torch LANGUAGES CXX)

# Add `torch.utils.cmake_prefix_path` to CMAKE_PREFIX_PATH.
find_package(Torch REQUIRED)
find_package(OpenMP REQUIRED) # without it, at::parallel_for silently runs on one thread
find_package(strew 0.4 REQUIRED COMPONENTS base)

add_library(strew_torch MODULE ops.cpp)
target_link_libraries(strew_torch PRIVATE strew::base torch OpenMP::OpenMP_CXX)
