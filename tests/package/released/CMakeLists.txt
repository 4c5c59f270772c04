# A project that follows the manual of release 0.3.

cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES CXX)

find_package(strew 0.3 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE strew::strew)
