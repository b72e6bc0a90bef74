add_library(clfilter_mpi_objects OBJECT alarm.cpp calls.cpp mpi_transport.cpp)
set_target_properties(clfilter_mpi_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(clfilter_mpi_objects PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clfilter_mpi_objects PUBLIC MPI::MPI_CXX OpenCL::OpenCL fmt::fmt)
clfilter_unit_per_folder(clfilter_mpi_objects)

clfilter_add_library(clfilter_mpi clfilter_mpi_objects)
add_library(clfilter::mpi ALIAS clfilter_mpi)
set_target_properties(clfilter_mpi PROPERTIES EXPORT_NAME mpi INSTALL_RPATH "$ORIGIN")
# An application finds its MPI by itself, for its own language or through the compiler's wrapper.
target_link_libraries(clfilter_mpi PUBLIC clfilter PRIVATE $<BUILD_INTERFACE:MPI::MPI_CXX> fmt::fmt)
