# One program for whichever libraries are installed, which tests/builds/run builds and runs.
# tests/package/run covers mdspan_test.cpp and misuse.cpp, which need other compilers and headers.

strew_program(interop_tests EXCLUDE_FROM_ALL main.cpp expression_test.cpp own_types_test.cpp xtensor_test.cpp)
target_link_libraries(interop_tests PRIVATE doctest::doctest)
target_compile_options(interop_tests PRIVATE -O0)
target_compile_definitions(interop_tests PRIVATE DOCTEST_CONFIG_VOID_CAST_EXPRESSIONS)

find_package(dlpack QUIET)
if(dlpack_FOUND)
  target_sources(interop_tests PRIVATE dlpack_test.cpp)
  target_link_libraries(interop_tests PRIVATE dlpack::dlpack)
endif()

# Asking for 3.4 would pass over Eigen 5.
find_package(Eigen3 QUIET NO_MODULE)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_GREATER_EQUAL 3.4)
  target_sources(interop_tests PRIVATE eigen_test.cpp)
  target_link_libraries(interop_tests PRIVATE Eigen3::Eigen)
endif()
