# A user's project. tests/package/run copies it out of the checkout and picks where strew comes from.

cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
enable_testing()

if(FROM_FOLDER)
  add_subdirectory(${FROM_FOLDER} strew)
elseif(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(strew GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(strew)
else()
  find_package(strew ${WANTED_VERSION} REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE strew::strew)
