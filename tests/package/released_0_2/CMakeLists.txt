# A project that was written against release 0.2. It must keep building, so never change it.

cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES CXX)

find_package(strew 0.2 REQUIRED COMPONENTS base)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE strew::base strew::strew)
