# Finds what strew::strew links, for both this project and the installed package. If xtensor is
# missing, strew_NOT_FOUND_MESSAGE says what to do.

find_package(Threads QUIET REQUIRED)
if(NOT TARGET xtensor)
  find_package(xtensor 0.24 QUIET)
endif()

unset(strew_NOT_FOUND_MESSAGE)
if(NOT TARGET xtensor)
  string(CONCAT strew_NOT_FOUND_MESSAGE
    "strew needs xtensor 0.24 or later. Install libxtensor-dev (Debian, Ubuntu) or xtensor=0.27.1 "
    "(conda-forge). If it is installed elsewhere, add its prefix to CMAKE_PREFIX_PATH.")
endif()
