# The targets that users link: strew::strew, strew::base, strew::cuda and strew::compiled.

include(${CMAKE_CURRENT_LIST_DIR}/strewTargets.cmake)

option(STREW_WITH_XTENSOR "Provide strew::strew, which needs xtensor" ON)

set(options "")
if(STREW_WITH_XTENSOR)
  strew_find_xtensor()
  if(NOT TARGET xtensor)
    message(FATAL_ERROR "${strew_xtensor_advice} For strew::base alone, set STREW_WITH_XTENSOR=OFF.")
  endif()
  list(APPEND options XTENSOR)
endif()
# As system headers, like installed ones, they stay clear of another project's warning flags.
if(NOT PROJECT_IS_TOP_LEVEL)
  list(APPEND options SYSTEM)
endif()
strew_add_targets(${PROJECT_SOURCE_DIR}/include ${options})
