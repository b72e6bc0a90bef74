cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C Fortran)

find_package(clfilter REQUIRED COMPONENTS fortran)
add_executable(consumer main.f90)
target_link_libraries(consumer PRIVATE clfilter::fortran)
