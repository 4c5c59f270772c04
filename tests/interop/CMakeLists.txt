# One program for whichever libraries are installed. tests/package/run covers mdspan_test.cpp and
# misuse.cpp, which need other compilers and headers.

strew_program(interop_tests main.cpp own_types_test.cpp)
target_link_libraries(interop_tests PRIVATE doctest::doctest)
target_compile_options(interop_tests PRIVATE -O0)
add_test(NAME interop COMMAND interop_tests)

find_package(dlpack QUIET)
if(dlpack_FOUND)
  target_sources(interop_tests PRIVATE dlpack_test.cpp)
  target_link_libraries(interop_tests PRIVATE dlpack::dlpack)
endif()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  target_sources(interop_tests PRIVATE eigen_test.cpp)
  target_link_libraries(interop_tests PRIVATE Eigen3::Eigen)
endif()
