add_executable(clfilter-enqueue-cost enqueue_cost.cpp)
# The library's calls must reach this program's wrappers of two OpenCL functions.
set_target_properties(clfilter-enqueue-cost PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(clfilter-enqueue-cost PRIVATE clfilter::clfilter ${CMAKE_DL_LIBS})

# A peer of the benchmark. Its header takes long to compile, so it is built only when asked for.
find_path(VKFFT_INCLUDE_DIR vkFFT.h)
if(VKFFT_INCLUDE_DIR)
  add_library(clfilter-vkfft MODULE EXCLUDE_FROM_ALL peers/vkfft.c)
  target_include_directories(clfilter-vkfft SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
  target_compile_options(clfilter-vkfft PRIVATE -O0)
  target_link_libraries(clfilter-vkfft PRIVATE OpenCL::OpenCL m)
endif()

if(TARGET clfilter::mpi)
  add_executable(clfilter-mpi-scaling mpi_scaling.cpp)
  target_link_libraries(clfilter-mpi-scaling PRIVATE clfilter::mpi clfilter_client_support MPI::MPI_CXX)
  find_library(FFTW_MPI_LIBRARY fftw3f_mpi)
  find_library(FFTW_FLOAT_LIBRARY fftw3f)
  if(FFTW_MPI_LIBRARY AND FFTW_FLOAT_LIBRARY)
    target_compile_definitions(clfilter-mpi-scaling PRIVATE CLFILTER_HAVE_FFTW_MPI)
    target_link_libraries(clfilter-mpi-scaling PRIVATE ${FFTW_MPI_LIBRARY} ${FFTW_FLOAT_LIBRARY})
  endif()
endif()
