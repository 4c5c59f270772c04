# The target that users link: strew::strew.

if(NOT TARGET xtensor)
  find_package(xtensor REQUIRED)
endif()
find_package(Threads REQUIRED)

add_library(strew INTERFACE)
add_library(strew::strew ALIAS strew)
target_include_directories(strew INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(strew INTERFACE cxx_std_20)
target_link_libraries(strew INTERFACE xtensor Threads::Threads)
