# Read by find_package(strew). It defines the target strew::strew.

include("${CMAKE_CURRENT_LIST_DIR}/strewDependencies.cmake")
if(strew_NOT_FOUND_MESSAGE)
  set(strew_FOUND FALSE)
else()
  include("${CMAKE_CURRENT_LIST_DIR}/strewTargets.cmake")
endif()
