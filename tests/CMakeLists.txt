find_package(doctest REQUIRED)

# Each folder's files are compiled as one, because xtensor's headers take seconds for each unit.
add_library(test_support OBJECT support/main.cpp support/allocations.cpp support/trial.cpp)
strew_settings(test_support)
target_include_directories(test_support PUBLIC .)
set(tuning -iquote${CMAKE_CURRENT_SOURCE_DIR}/support/overrides/tuning)
target_compile_options(test_support PUBLIC ${tuning})
if(STREW_TEST_COMPILED)
  target_compile_options(strew_compiled PRIVATE ${tuning})
endif()
target_link_libraries(test_support PUBLIC doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_VOID_CAST_EXPRESSIONS)
# Under these, doctest would name its cases by line number, which joined files share.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_options(test_support PUBLIC -DDOCTEST_COUNTER=__COUNTER__ -Wno-c2y-extensions)
endif()

add_library(large_tests OBJECT)
strew_settings(large_tests)
target_link_libraries(large_tests PUBLIC test_support)

# The program's own sources only call many ops with many types, and optimising them would take longer
# than all the rest. They are linked after the object libraries, whose copy of each kernel is kept.
strew_program(strew_tests)
target_link_libraries(strew_tests PRIVATE test_support large_tests)
option(STREW_OPTIMISE_ALL_TESTS "Optimise the tests of small cases too" OFF)
target_compile_options(strew_tests PRIVATE $<$<NOT:$<BOOL:${STREW_OPTIMISE_ALL_TESTS}>>:-O0>)

# The other tests show that all backends draw the same bits, so one is enough for their statistics.
set(same_bits --source-file-exclude=*/statistics_test.cpp)

set(may_lack_memory ASAN_OPTIONS=allocator_may_return_null=1)

foreach(group "large_tests;properties" "large_tests;random;kernels;guarantees;parallel" "strew_tests;ops;core;platform;plan")
  list(POP_FRONT group target)
  list(GET group 0 name)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS group)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
    add_test(NAME ${folder}.best COMMAND strew_tests --source-file=*/${folder}/*_test.cpp)
    add_test(NAME ${folder}.scalar COMMAND strew_tests --source-file=*/${folder}/*_test.cpp ${same_bits})
    set_tests_properties(${folder}.best PROPERTIES ENVIRONMENT ${may_lack_memory})
    set_tests_properties(${folder}.scalar PROPERTIES ENVIRONMENT "${may_lack_memory};STREW_BACKEND=scalar")
  endforeach()
endforeach()

# These need the same kernels as the second group, which are then compiled only once.
set_source_files_properties(properties/conversion_test.cpp properties/draw_test.cpp properties/per_row_test.cpp
  PROPERTIES UNITY_GROUP random)

# Where AVX-512 is the best backend, the samplers still have AVX2's to test.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME samplers.avx2 COMMAND strew_tests --source-file=*/random/*,*/kernels/*,*/draw_test.cpp ${same_bits})
  set_tests_properties(samplers.avx2 PROPERTIES ENVIRONMENT "STREW_BACKEND=avx2"
    SKIP_REGULAR_EXPRESSION "is not a backend that this CPU runs")
endif()

if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(large_tests PUBLIC OpenMP::OpenMP_CXX)
endif()
if(TARGET TBB::tbb)
  target_link_libraries(large_tests PUBLIC TBB::tbb)
  target_compile_definitions(large_tests PRIVATE STREW_TEST_TBB)
endif()

add_subdirectory(conformance)
add_subdirectory(docs)
add_subdirectory(interop)
