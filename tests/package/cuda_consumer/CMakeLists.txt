cmake_minimum_required(VERSION 3.21)
project(cuda_consumer LANGUAGES CXX CUDA)

find_package(strew 0.1 REQUIRED COMPONENTS cuda)
add_executable(consumer main.cu)
target_link_libraries(consumer PRIVATE strew::cuda strew::compiled)
target_compile_options(consumer PRIVATE -Xcompiler=-fno-exceptions)
