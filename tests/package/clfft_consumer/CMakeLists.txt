cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

find_package(clFFT 2.12 REQUIRED)
add_executable(consumer main.c)
target_include_directories(consumer PRIVATE ${CLFFT_INCLUDE_DIRS})
target_link_libraries(consumer PRIVATE ${CLFFT_LIBRARIES})
