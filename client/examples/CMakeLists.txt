add_executable(clfilter_example_c blur.c)
target_link_libraries(clfilter_example_c PRIVATE clfilter::clfilter m)

add_executable(clfilter_example_boost_compute boost_compute.cpp)
target_link_libraries(clfilter_example_boost_compute PRIVATE clfilter::clfilter Boost::headers)
set_target_properties(clfilter_example_boost_compute PROPERTIES CXX_STANDARD 17)

if(TARGET clfilter::mpi)
  add_executable(clfilter_example_mpi mpi_npy.cpp)
  target_link_libraries(clfilter_example_mpi PRIVATE clfilter::mpi clfilter_client_files clfilter_client_support MPI::MPI_CXX)
endif()
