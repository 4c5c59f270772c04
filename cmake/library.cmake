# The target that users link: strew::strew.

include(${CMAKE_CURRENT_LIST_DIR}/strewDependencies.cmake)
if(strew_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${strew_NOT_FOUND_MESSAGE}")
endif()

add_library(strew INTERFACE)
add_library(strew::strew ALIAS strew)

# As system headers, like installed ones, they stay clear of another project's warning flags.
set(system SYSTEM)
if(PROJECT_IS_TOP_LEVEL)
  set(system "")
endif()
target_include_directories(strew ${system} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(strew INTERFACE cxx_std_20)
target_link_libraries(strew INTERFACE xtensor Threads::Threads)
