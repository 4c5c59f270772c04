# A project that was written against release 0.1. It must keep building, so never change it.

cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES CXX)

find_package(strew 0.1 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE strew::strew)
