# Compares the random stream with a second implementation of docs/stream.md.

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(CMAKE_CROSSCOMPILING OR NOT Python3_FOUND)
  return()
endif()

strew_program(print_samples print_samples.cpp)
target_compile_options(print_samples PRIVATE -O0) # it runs for less time than it takes to compile
foreach(test stream_reference stream_reference_scalar)
  add_test(NAME ${test} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE:print_samples>)
endforeach()
set_tests_properties(stream_reference_scalar PROPERTIES ENVIRONMENT STREW_BACKEND=scalar)
