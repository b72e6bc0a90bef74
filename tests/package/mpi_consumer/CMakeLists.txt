cmake_minimum_required(VERSION 3.22)
project(mpi_consumer C)
set(CMAKE_C_STANDARD 99)

find_package(MPI REQUIRED)
find_package(clfilter REQUIRED COMPONENTS mpi)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE clfilter::mpi MPI::MPI_C)
