cmake_minimum_required(VERSION 3.22)
project(consumer C)

find_package(clfilter ${WANTED} REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE clfilter::clfilter)
