# It needs no Fortran compiler.
add_test(NAME Fortran.coverage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/coverage.sh)
if(NOT TARGET clfilter_fortran)
  return()
endif()

set_directory_properties(PROPERTIES COMPILE_OPTIONS "$<$<Fortran_COMPILER_ID:GNU>:-O0;-fcheck=bounds>")
add_library(clfilter_fortran_checks OBJECT checks.f90)
set(caches ${PROJECT_BINARY_DIR}/tests/caches)
set(environment CLFILTER_CACHE=off CLFILTER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache POCL_CACHE_DIR=${caches}/pocl
  CUDA_CACHE_PATH=${caches}/nvidia)

function(add_fortran_test name)
  add_test(NAME Fortran.${name} COMMAND ${ARGN})
  set_tests_properties(Fortran.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

add_executable(clfilter_fortran_test module_test.f90)
target_link_libraries(clfilter_fortran_test PRIVATE clfilter_fortran_checks clfilter_fortran)
add_fortran_test(module clfilter_fortran_test)
add_fortran_test(stop clfilter_fortran_test stop)
set_tests_properties(Fortran.stop PROPERTIES PASS_REGULAR_EXPRESSION "CLFILTER_INVALID_PARAMETER: ")
if(TARGET clfilter_example_poisson)
  add_fortran_test(poisson clfilter_example_poisson)
endif()

# tests/mpi starts this, and the example, on several ranks.
if(TARGET clfilter_example_poisson_mpi)
  add_executable(clfilter_fortran_mpi_test ranks_test.f90)
  target_link_libraries(clfilter_fortran_mpi_test PRIVATE clfilter_fortran_checks clfilter_fortran_mpi MPI::MPI_Fortran)
endif()
