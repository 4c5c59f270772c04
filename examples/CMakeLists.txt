foreach(name covariance_jitter decode_loop diffusion_noise epidemic graph_messages merge_image_tokens
             mlm_collator option_price own_thread_pool route_to_experts train_step)
  strew_program(${name} ${name}.cpp)
  target_compile_options(${name} PRIVATE -O0) # they run for less time than they take to compile
  if(name STREQUAL covariance_jitter)
    target_precompile_headers(${name} PRIVATE <strew/strew.hpp>)
  else()
    target_precompile_headers(${name} REUSE_FROM covariance_jitter)
  endif()
  add_test(NAME example_${name} COMMAND ${name})
endforeach()

strew_program(demo demo.cpp)
add_test(NAME example_demo COMMAND demo)

# Built only when asked for by name. tests/package/run starts it with mpirun.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  strew_program(mpi_shards EXCLUDE_FROM_ALL mpi_shards.cpp)
  target_link_libraries(mpi_shards PRIVATE MPI::MPI_CXX)
endif()
